package notify

import (
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// tellTask tells those who can act on a task that still waits.
func (t *storyteller) tellTask(s *story) {
	token, requester := s.instance.Token(s.Token), s.instance.Initiator.User
	if token == nil {
		return
	}
	handover := t.handover(s.instance, token)
	switch assigned := token.Task != nil && token.Task.Assignee == s.addressee(); {
	case assigned && t.standsForNobody(s.addressee()):
		s.readers = t.People(access.Administrators) // whose inbox has it
	case assigned:
		s.readers = t.Actors(engine.Task{Instance: s.instance, Token: token}).Able
	case s.Overdue:
		s.escalates = s.addressee() != requester
	default:
		return // it has been passed on, and its new assignee has a notice of their own
	}
	if !s.Overdue {
		s.readers = without(s.readers, handover.By.User)
	}
	if !s.Overdue && s.addressee() == requester && t.rejections[t.requestOf(s.Instance)] != nil {
		if t.via == byWebhook {
			return
		}
		s.readers = without(s.readers, requester) // the rejection leads them to the task
	}
	s.words = func() words {
		w := words{item: t.Step(t.store, s.instance, token, token.Since, t.now)}
		w.lead = "New task: " + w.item.Step + " for "
		if s.Overdue {
			w.lead = "Overdue: " + w.item.Step + " for "
		} else if handover.By.User != "" {
			w.note = withComment("Handed over by "+handover.By.User, handover.Comment)
		}
		return w
	}
}

// standsForNobody holds for someone who is gone, and for an empty group without a list address.
func (t *storyteller) standsForNobody(name string) bool {
	if people := t.People(name); len(people) > 1 || people[0] != name {
		return false
	}
	p := access.Get(t.store, name)
	return p == nil || p.Disabled || p.Kind == access.Group && p.Email == "" && len(access.Members(t.store, name)) == 0
}

func without(names []string, name string) []string {
	if !slices.Contains(names, name) {
		return names
	}
	return slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
}

// handover returns the entry by which a person has given a task to its assignee, if one did.
func (t *storyteller) handover(instance *flow.Instance, token *flow.Token) flow.Entry {
	for _, entry := range slices.Backward(engine.History(t.store, instance)) {
		if entry.Token != token.ID || entry.To == "" {
			continue
		}
		if entry.Kind == flow.TaskDelegated && token.Task != nil && entry.To == token.Task.Assignee {
			return entry
		}
		break
	}
	return flow.Entry{}
}
