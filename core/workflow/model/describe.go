package model

import (
	"strings"

	"github.com/wftui/wftui/core/text"
)

// Summary says in a few words whom or what the step involves, to be shown beside its kind.
func (s *Step) Summary() string { return s.Kind.Info().summary(s) }

func summarizeParticipant(s *Step) string {
	if s.AssignedBy != nil {
		return oneLine(s.AssignedBy.Source)
	}
	return s.Assignee
}

// titleOfParticipant leaves an expression out, since a title is read in inboxes and in the subjects of emails.
func titleOfParticipant(s *Step) string {
	if s.AssignedBy != nil {
		return "Task"
	}
	return "Task for " + describePrincipal(s.Assignee)
}

func summarizeGoto(s *Step) string {
	if s.Condition != nil {
		return s.Target.ID + " if " + s.Condition.String()
	}
	return s.Target.ID
}

func summarizeWait(s *Step) string {
	if s.Until != nil {
		return "until " + oneLine(s.Until.Source)
	}
	return text.FormatDuration(s.Delay)
}

// String returns text such as "after 3d: reassign to legal-leads".
func (t Timeout) String() string {
	action := "fail"
	switch {
	case t.Reassign != "":
		action = "reassign to " + describePrincipal(t.Reassign)
	case t.Notify != "":
		action = "notify " + describePrincipal(t.Notify)
	case t.Route != "":
		action = "take the route " + t.Route
	}
	when := "after " + t.After.String()
	if t.After.AtDue {
		when = "when due"
	}
	if !t.Every.IsZero() {
		when += ", then every " + t.Every.String()
	}
	return when + ": " + action
}

// Provisions describes the step's due time, its timeouts and its `on_error`, each in a few words.
func (s *Step) Provisions() (provisions []string) {
	if s.Task.Due != (Deadline{}) {
		provisions = append(provisions, "due: "+s.Task.Due.String())
	}
	for _, timeout := range s.Timeouts {
		provisions = append(provisions, timeout.String())
	}
	if s.OnError != nil {
		provisions = append(provisions, s.OnError.String())
	}
	return provisions
}

func describePrincipal(principal string) string {
	if principal == Initiator {
		return "the initiator"
	}
	return principal
}

func oneLine(code string) string { return strings.Join(strings.Fields(code), " ") }
