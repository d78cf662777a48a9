package engine

import (
	"fmt"
	"iter"
	"slices"

	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// A healthy instance without a container has no key in either of these.
var (
	perProblem = Instances.Counter("trouble", func(i *flow.Instance, keys *storage.Keys) {
		if problem, ok := i.Problem(); ok {
			keys.Add(i.Model, problem.Step, problem.Cause)
		}
	})
	// dependent has the running instances whose own record does not show that they will go on.
	dependent = Instances.Index("dependent", func(i *flow.Instance, keys *storage.Keys) {
		if i.State == flow.Running && (len(i.Tokens) == 0 || i.First(flow.ForChild) != nil) {
			keys.Add(i.Model)
		}
	})
)

// ProblemGroup is the instances of a model that share a problem.
type ProblemGroup struct {
	Model string
	flow.Problem
	Count int
}

// Problems visits the groups of one model, or with "" of all. It reads counters, never instances.
func Problems(r storage.Reader, model string) iter.Seq[ProblemGroup] {
	var under []string
	if model != "" {
		under = []string{model}
	}
	return func(yield func(ProblemGroup) bool) {
		for fields, count := range perProblem.Scan(r, under...) {
			if !yield(ProblemGroup{fields[0], flow.Problem{Step: fields[1], Cause: fields[2]}, count}) {
				return
			}
		}
	}
}

// markLostStale makes stale the instances that nothing will ever move. No commit leaves one behind, so
// they come from damage to the store, and looking once after it is opened finds them.
func (e *Engine) markLostStale() error {
	const chunk = 256
	var ids []uint64
	err := e.DB.View(func(r storage.Reader) error {
		versionless := map[Tally]bool{}
		for t := range Tallies(r) {
			if state := t.Status.State(); state == flow.Running || state == flow.Suspended {
				t.Count = 0
				versionless[t] = !hasVersion(r, t.Model, t.Version)
			}
		}
		for _, instance := range List(r, func(t Tally) bool { t.Count = 0; return versionless[t] }, "") {
			ids = append(ids, instance.ID)
		}
		for _, instance := range dependent.Scan(r, storage.Range{}) {
			if lostWork(r, instance) != "" {
				ids = append(ids, instance.ID)
			}
		}
		return nil
	})
	for some := range slices.Chunk(ids, chunk) {
		if err == nil && !e.isClosing() {
			err = e.DoBehind(e.Unattended, func(c *Change) error { return c.markEachStale(some) })
		}
	}
	return err
}

// markEachStale looks at each instance again, since it may have changed since it was found.
func (c *Change) markEachStale(ids []uint64) error {
	for _, id := range ids {
		instance := Get(c.Tx, id)
		if instance == nil || !instance.Live() || instance.State == flow.Stale {
			continue
		}
		reason := lostWork(c.Tx, instance)
		if !hasVersion(c.Tx, instance.Model, instance.Version) {
			reason = fmt.Sprintf("version %d of its model is missing", instance.Version)
		}
		if reason == "" {
			continue
		}
		if _, err := c.Apply(id, flow.MarkStale{Reason: reason}); err != nil {
			return err
		}
	}
	return nil
}

func hasVersion(r storage.Reader, model string, version int) bool {
	return slices.Contains(catalog.Versions(r, model), version)
}

// lostWork says what an instance waits for in vain, or "". It names no id, so that equal losses group.
func lostWork(r storage.Reader, instance *flow.Instance) string {
	const lost = "its pending work is lost: "
	if len(instance.Tokens) == 0 {
		return lost + "it stands at no step"
	}
	for _, token := range instance.Tokens {
		if token.Wait != flow.ForChild {
			continue
		}
		if child := Get(r, token.Child); child == nil {
			return lost + "the child of step " + token.Step + " is gone"
		} else if !child.Live() {
			return lost + "the child of step " + token.Step + " ended unnoticed"
		}
	}
	return ""
}
