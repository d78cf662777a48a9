package model

import (
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/text"
)

// Summary says in a few words whom or what the step involves, to be shown beside its kind.
func (s *Step) Summary() string {
	switch s.Kind {
	case Participant:
		return s.Assignee
	case Or, And:
		if len(s.Branches) == 1 {
			return "1 branch"
		}
		return strconv.Itoa(len(s.Branches)) + " branches"
	case Container:
		return s.Child
	case Goto:
		if s.Condition != nil {
			return s.Target.ID + " if " + s.Condition.String()
		}
		return s.Target.ID
	case Wait:
		if s.Until != nil {
			return "until " + oneLine(s.Until.Source)
		}
		return text.FormatDuration(s.Delay)
	default:
		return s.Handler
	}
}

func (s *Step) defaultTitle() string {
	switch s.Kind {
	case Participant:
		return "Task for " + spellOut(s.Assignee)
	case Chooser:
		return "Task for " + s.Handler
	case Or:
		return "Decision"
	case And:
		return "In parallel"
	case Goto:
		return "Go to " + s.Target.ID
	case Wait:
		return "Wait " + s.Summary()
	default:
		return s.Summary()
	}
}

// String returns text such as "after 3d: reassign to legal-leads".
func (t Timeout) String() string {
	action := "fail"
	switch {
	case t.Reassign != "":
		action = "reassign to " + spellOut(t.Reassign)
	case t.Notify != "":
		action = "notify " + spellOut(t.Notify)
	case t.Route != "":
		action = "take the route " + t.Route
	}
	return "after " + text.FormatDuration(t.After) + ": " + action
}

func spellOut(principal string) string {
	if principal == Initiator {
		return "the initiator"
	}
	return principal
}

func oneLine(code string) string { return strings.Join(strings.Fields(code), " ") }
