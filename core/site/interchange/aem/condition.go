package aem

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/workflow/model"
)

var (
	scriptPath   = regexp.MustCompile(`^[^\n(){};]+\.(ecma|js)$`)
	alwaysTrue   = regexp.MustCompile(`^function\s+check\s*\(\s*\)\s*\{\s*return\s+true\s*;?\s*\}\s*;?$`)
	lineEnd      = regexp.MustCompile(`[ \t]*(\r\n?|\n)`)
	comment      = regexp.MustCompile(`(?s:/\*.*?\*/)|(?m:^\s*//.*$)`)
	replacesText = regexp.MustCompile(`\.replace\s*\(\s*["']`)
	beyondScript = regexp.MustCompile(
		`\.(put|remove|save|setProperty|setValue|addNode)\s*\(|\b(new\s+)?(Packages|java)\.[\w.]+\s*\(|\b(sling\.\w+|importPackage|importClass)\s*\(`)
)

// condition converts the rule of a branch or a jump. One that cannot be converted becomes a plugin's
// rule, so that the model is refused until somebody supplies it.
func (c *converter) condition(title, rule string) condition {
	name := c.file.ID + "/" + model.Slug(title)
	if scriptPath.MatchString(rule) {
		source, found := c.script(rule)
		if !found && slices.Contains(spellings(rule), falseScript) {
			return condition{When: "false"}
		} else if !found {
			return condition{Rule: rule}
		}
		name, rule = rule, source
	}
	script := strings.TrimSpace(lineEnd.ReplaceAllString(rule, "\n"))
	code := strings.TrimSpace(comment.ReplaceAllString(script, ""))
	if code == "" || alwaysTrue.MatchString(code) {
		return condition{}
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
		return condition{Rule: name}
	}
	if call := beyondScript.FindString(code); call != "" && converted.Script != "" {
		c.scriptFails = true
		c.note(title, "has a script that writes or calls Java, and fails if it gets to %s)", call)
	}
	if replacesText.MatchString(code) && converted.Script != "" {
		c.note(title, "has a script that calls replace with text, and fails if that occurs twice, since Java and JavaScript then differ; use replaceAll or a /pattern/")
	}
	return converted
}
