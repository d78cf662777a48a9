package aem

import (
	"cmp"
	"path"
	"strings"

	"github.com/wftui/wftui/core/workflow/model"
)

const (
	administrators   = "administrators"
	absoluteAdvancer = "AbsoluteTimeAutoAdvancer"
)

func (c *converter) task(s *step, e *element) {
	switch {
	case waitsForAbsoluteTime(e):
		c.awaitAbsoluteTime(s)
		return
	case e.calls == "":
		s.Participant = administrators
		c.note(s.Title, "names no participant, so it goes to %s", administrators)
	case e.kind == participant:
		s.Participant = path.Base(e.calls) // older models name a user's home
	case stockName(e) == initiatorScript || isAdobes(e.calls, "InitiatorParticipantChooser"):
		s.Participant = model.Initiator
	default:
		s.Chooser, s.Args = e.calls, arguments(e)
	}
	s.Notify = flag(e.meta, "DO_NOTIFY")
	if dialog := cmp.Or(e.get("DIALOG_PATH"), e.get("FORM_PATH")); dialog != "" {
		s.Form = c.form(s.Title, dialog)
	}
	c.limit(s, e)
}

// projectTask offers a task's actions as routes, each of which records itself as AEM does.
func (c *converter) projectTask(s *step, e *element) []*step {
	s.Title, s.Notify = cmp.Or(s.Title, e.get("argTaskName")), flag(e.meta, "DO_NOTIFY")
	script, _ := c.script(e.get("onCreateScript"))
	if strings.Contains(cmp.Or(e.get("script"), script), ".getInitiator()") {
		s.Participant = model.Initiator
	} else {
		s.Participant = administrators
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

func waitsForAbsoluteTime(e *element) bool {
	return isAdobes(e.get("timeoutHandler"), absoluteAdvancer) && !strings.EqualFold(e.get("timeoutMillis"), "off")
}

func (c *converter) awaitAbsoluteTime(s *step) {
	s.Wait, c.file.Inputs = wait{Until: "vars.absoluteTime ?? now()"}, []string{"absoluteTime"}
}
