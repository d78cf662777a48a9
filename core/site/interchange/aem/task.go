package aem

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/wftui/wftui/core/workflow/model"
)

const administrators = "administrators"

func (c *converter) task(s *step, e *element) {
	switch {
	case e.calls == "" && waitsForAbsoluteTime(e):
		s.Participant = administrators
	case e.calls == "":
		s.Participant = administrators
		c.note(s.Title, "names no participant, so it goes to %s", administrators)
	case e.kind == participant:
		s.Participant = path.Base(e.calls) // older models name a user's home
	case stockName(e) == initiatorScript || isAdobes(e.calls, "InitiatorParticipantChooser"):
		s.Participant = model.Initiator
	default:
		s.Participant = c.chosenBy(e.calls)
		if s.Participant == "" {
			s.Chooser, s.Args = e.calls, arguments(e)
		}
	}
	s.Instructions, s.Notify = literal(e.description), flag(e.meta, "DO_NOTIFY")
	c.limit(s, e)
	if dialog := cmp.Or(e.get("DIALOG_PATH"), e.get("FORM_PATH")); dialog != "" {
		c.form(s, dialog)
	}
}

// The scripts that only name somebody, outright or by a variable.
var (
	onlyReturns   = regexp.MustCompile(`^function\s+getParticipant\s*\(\s*\)\s*\{\s*return\s+([^;{}]+?)\s*;?\s*\}\s*;?$`)
	setsAssignee  = regexp.MustCompile(`task\.setCurrentAssignee\(([^;\n]+)\)`)
	setsDueDate   = regexp.MustCompile(`task\.setProperty\("taskDueDate",\s*([^;\n]+)\)`)
	quotedName    = regexp.MustCompile(`^["']([\pL\pN][\pL\pN ._@+-]*)["']$`)
	readsVariable = regexp.MustCompile(`^[\w.()]+\.getMetaDataMap\(\)\.get\(\s*["']([^"']+)["']\s*(,\s*(""|[\w.]+)\s*)?\)$`)
)

// chosenBy returns the participant for a chooser's script, or "" if the script does more than name one.
func (c *converter) chosenBy(scriptPath string) string {
	script, _ := c.script(scriptPath)
	returned := firstGroup(onlyReturns, strings.TrimSpace(comment.ReplaceAllString(script, "")))
	if name := firstGroup(readsVariable, returned); name != "" {
		return "${" + variable(name) + "}"
	}
	if returned == "workItem.getWorkflow().getInitiator()" {
		return model.Initiator
	}
	return firstGroup(quotedName, returned)
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	if groups := pattern.FindStringSubmatch(text); groups != nil {
		return groups[1]
	}
	return ""
}

// projectTask offers a task's actions as routes, each of which records itself as AEM does.
func (c *converter) projectTask(s *step, e *element) []*step {
	s.Title, s.Notify = cmp.Or(s.Title, e.get("argTaskName")), flag(e.meta, "DO_NOTIFY")
	s.Instructions = literal(e.get("argTaskDescription"))
	file, _ := c.script(e.get("onCreateScript"))
	script := cmp.Or(e.get("script"), file)
	switch assignee := firstGroup(readsVariable, firstGroup(setsAssignee, script)); {
	case assignee != "":
		s.Participant = fmt.Sprintf("${%s ?? %q}", variable(assignee), administrators)
	case strings.Contains(script, ".getInitiator()"):
		s.Participant = model.Initiator
	default:
		s.Participant = administrators
	}
	if due := firstGroup(readsVariable, firstGroup(setsDueDate, script)); due != "" {
		s.Due = "${" + variable(due) + "}"
	}
	c.note(s.Title, "goes to %s: the script that sets up a project task is not run", s.Participant)
	c.limit(s, e)
	choice, routes := &step{}, names{}
	for _, action := range list(e.meta, "argActions") {
		record := &step{Process: "set-variables", Args: map[string]any{"lastTaskAction": literal(action)}}
		choice.Or = append(choice.Or, &branch{Route: routes.claim(action, " "), Steps: []*step{record}})
	}
	if choice.Or == nil {
		return []*step{s}
	}
	return []*step{s, choice}
}
