package aem

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/workflow/model"
)

var (
	scriptPath   = regexp.MustCompile(`^[^\n(){};]+\.(ecma|js)$`)
	alwaysTrue   = regexp.MustCompile(`^function\s+check\s*\(\s*\)\s*\{\s*return\s+\(?["']?true["']?\)?\s*;?\s*\}\s*;?$`)
	lineEnd      = regexp.MustCompile(`[ \t]*(\r\n?|\n)`)
	comment      = regexp.MustCompile(`(?s:/\*.*?\*/)|(?m:^\s*//.*$)`)
	replacesText = regexp.MustCompile(`\.replace\s*\(\s*["']`)
	javaCall     = regexp.MustCompile(`\.((?:get|is|has)[A-Z]\w*|adaptTo)\s*\(`)
	beyondScript = regexp.MustCompile(
		`\.(put|remove|save|setProperty|setValue|addNode)\s*\(|\b(new\s+)?(Packages|java|javax|com|org)\.[\w.]+\s*\(|\b(sling\.\w+|importPackage|importClass)\s*\(`)
)

// condition converts the rule of a branch or a jump. One that cannot be converted becomes a plugin's
// rule, so that the model is refused until somebody supplies it. It is zero for no rule, and for one that
// always holds.
func (c *converter) condition(title, rule string) (_ condition, always bool) {
	name := c.file.ID + "/" + model.Slug(title)
	if scriptPath.MatchString(rule) {
		source, found := c.script(rule)
		if !found && slices.Contains(spellings(rule), falseScript) {
			return condition{When: "false"}, false
		} else if !found {
			return condition{Rule: rule}, false
		}
		name, rule = rule, source
	}
	script := strings.TrimSpace(lineEnd.ReplaceAllString(rule, "\n"))
	code := strings.TrimSpace(comment.ReplaceAllString(script, ""))
	if code == "" || alwaysTrue.MatchString(code) {
		return condition{}, code != ""
	}
	converted, err := condition{Script: script}, error(nil)
	if strings.HasPrefix(script, "{") {
		converted = condition{}
		converted.When, err = translateRule(script)
	} else {
		err = model.CheckScript(script)
	}
	if err != nil {
		c.note(title, "needs the rule %s, since its own cannot be used: %v", name, err)
		return condition{Rule: name}, false
	}
	if converted.Script != "" {
		c.reviewScript(title, code)
	}
	return converted, false
}

// reviewScript notes the calls at which a script would fail its step.
func (c *converter) reviewScript(title, code string) {
	unoffered := func(call []string) bool { return !model.ScriptOffers(call[1]) }
	calls := javaCall.FindAllStringSubmatch(code, -1)
	if call := beyondScript.FindString(code); call != "" {
		c.shortfall(title, "has a script that writes or calls Java, and fails if it gets to %s)", call)
	} else if i := slices.IndexFunc(calls, unoffered); i >= 0 {
		c.shortfall(title, "has a script that fails if it gets to %s), which conditions are not offered", calls[i][0])
	}
	if replacesText.MatchString(code) {
		c.note(title, "has a script that calls replace with text, and fails if that occurs twice, since Java and JavaScript then differ; use replaceAll or a /pattern/")
	}
}
