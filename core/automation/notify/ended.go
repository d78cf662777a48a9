package notify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

// tellInitiator writes to someone whose request has waited for a person and is now over, unless they
// ended it themselves. It sees every change of every instance, so it first looks at fields only.
func (n *Notifier) tellInitiator(c *engine.Change, before, after *flow.Instance) error {
	if after.Live() || !after.Waited || after.Background || after.Parent != 0 || before == nil || !before.Live() {
		return nil
	}
	history := append(childrensTasks(c.Tx, after), engine.History(c.Tx, after)...)
	if !slices.ContainsFunc(history, func(entry flow.Entry) bool { return entry.Kind == flow.TaskOpened }) {
		return nil
	}
	slices.SortStableFunc(history, func(a, b flow.Entry) int { return a.Time.Compare(b.Time) })
	decision := lastDecision(history)
	if decision.Kind == flow.WasTerminated && decision.By.User == after.Initiator.User {
		return nil
	}
	item := concealed(c.Tx, n.Instance(c.Tx, after), after, after.Initiator.User)
	report := mail.Report{Heading: "Your request is complete: " + item.Title, Items: []mail.Item{item}}
	switch {
	case after.State == flow.Aborted:
		report.Heading, report.Note = "Your request was stopped: "+item.Title, after.Reason
	case decision.By.User != "":
		report.Note = fmt.Sprintf("Last decision: %s, by %s.", cmp.Or(decision.Route, "done"), decision.By.User)
		if decision.Comment != "" {
			report.Note += "\n" + decision.Comment
		}
	}
	n.queue(n.writer(c, after), mail.Ended, after.ID, report, after.Initiator.User)
	return nil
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
