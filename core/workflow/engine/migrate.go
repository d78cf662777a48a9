package engine

import (
	"slices"

	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
)

// Migrate is Apply for flow.Migrate, which moves the instance to another version of its model.
func (c *Change) Migrate(instance *flow.Instance, to *catalog.Version, event flow.Migrate) error {
	event.Suspended = instance.State == flow.Stale && endsSuspended(History(c.Tx, instance))
	after, err := c.run(to, instance, instance, event)
	if err != nil {
		return err
	}
	for _, token := range after.Tokens { // a stale parent is not told when a child ends
		if token.Child == 0 {
			continue
		}
		child := Get(c.Tx, token.Child)
		if child == nil {
			child = &flow.Instance{ID: token.Child, Parent: after.ID, ParentToken: token.ID, State: flow.Aborted, Reason: "it has been purged"}
		}
		if child.Live() {
			continue
		}
		if err := c.reportToParent(child); err != nil {
			return err
		}
	}
	return nil
}

func endsSuspended(history []flow.Entry) bool {
	for _, entry := range slices.Backward(history) {
		if entry.Kind == flow.WasSuspended || entry.Kind == flow.WasResumed || entry.Kind == flow.WasRestarted {
			return entry.Kind == flow.WasSuspended
		}
	}
	return false
}
