package notify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// tellEnding tells someone that a request of theirs which had a task is over, unless they ended it
// themselves, or the digest already says how it ended.
func (t *storyteller) tellEnding(s *story) {
	history := familyHistory(t.store, s.instance)
	decision, rejection := lastDecision(history), t.rejections[s.Instance]
	stopped := s.instance.State == flow.Aborted
	switch {
	case s.instance.Live(): // restarted since
	case !slices.ContainsFunc(history, func(entry flow.Entry) bool { return entry.Kind == flow.TaskOpened }):
	case decision.Kind == flow.WasTerminated && decision.By.User == s.instance.Initiator.User:
	case t.live[s.Instance] && !stopped:
	case rejection != nil && !stopped && !decision.Time.After(rejection.Time):
	default:
		s.words = func() words { return t.ending(s, decision) }
	}
}

func (t *storyteller) ending(s *story, decision flow.Entry) words {
	request := "Your request"
	if t.via == byWebhook {
		request = "The request of " + s.instance.Initiator.User
	}
	w := words{lead: request + " is complete: ", note: "It is complete.", item: t.Instance(t.store, s.instance)}
	switch {
	case s.instance.State == flow.Aborted:
		w.lead, w.note = request+" was stopped: ", withComment("It was stopped", s.instance.Reason)
	case decision.By.User != "":
		w.note = strings.TrimSpace(fmt.Sprintf("Last decision: %s, by %s.\n%s", cmp.Or(decision.Route, "done"), decision.By.User, decision.Comment))
	}
	return w
}

// familyHistory returns an instance's history with what its children's tasks add to it, oldest first.
func familyHistory(r storage.Reader, instance *flow.Instance) []flow.Entry {
	history := append(childrensTasks(r, instance), engine.History(r, instance)...)
	slices.SortStableFunc(history, func(a, b flow.Entry) int { return a.Time.Compare(b.Time) })
	return history
}

// childrensTasks returns the opening of tasks and the end of steps in an instance's children, at any depth.
func childrensTasks(r storage.Reader, parent *flow.Instance) (entries []flow.Entry) {
	for _, id := range parent.Children {
		child := engine.Get(r, id)
		if child == nil { // purged
			continue
		}
		entries = append(entries, childrensTasks(r, child)...)
		for _, entry := range engine.History(r, child) {
			if entry.Kind == flow.TaskOpened || entry.Kind == flow.StepCompleted {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

func lastDecision(history []flow.Entry) flow.Entry {
	for _, entry := range slices.Backward(history) {
		if entry.Kind == flow.WasTerminated || entry.Kind == flow.StepCompleted && entry.By.User != "" {
			return entry
		}
	}
	return flow.Entry{}
}
