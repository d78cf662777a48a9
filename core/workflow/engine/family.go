package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// tendFamily keeps a container's parent and child in step.
func (c *Change) tendFamily(before, after *flow.Instance, effects flow.Effects) error {
	for _, id := range effects.Orphans {
		reason := fmt.Sprintf("its parent, instance %d, no longer waits for it", after.ID)
		if err := c.control(id, flow.Terminate{Reason: reason}); err != nil {
			return err
		}
	}
	if err := c.shareSuspension(before, after); err != nil {
		return err
	}
	if err := c.startChildren(after.ID, effects.Children); err != nil {
		return err
	}
	if after.Live() || before != nil && !before.Live() {
		return nil
	}
	if c.ended != nil && after.Parent != 0 {
		*c.ended = append(*c.ended, after.ID)
		return nil
	}
	return c.reportToParent(after)
}

// reportEnded tells parents of the children that proposals' moves have ended, each parent of all its
// children at once. So an `and` of many containers is not copied once for each.
func (c *Change) reportEnded(at time.Time) error {
	for len(*c.ended) > 0 {
		children := GetAll(c.Tx, *c.ended) // an end that was rolled back is sorted out below
		*c.ended = nil
		slices.SortFunc(children, func(a, b *flow.Instance) int {
			return cmp.Or(cmp.Compare(a.Parent, b.Parent), cmp.Compare(a.ID, b.ID))
		})
		children = slices.Compact(children)
		for len(children) > 0 {
			siblings := 1
			for siblings < len(children) && children[siblings].Parent == children[0].Parent {
				siblings++
			}
			if err := c.reportSiblings(at, children[:siblings]); err != nil {
				return err
			}
			children = children[siblings:]
		}
	}
	return nil
}

func (c *Change) reportSiblings(at time.Time, children []*flow.Instance) error {
	parent := Get(c.Tx, children[0].Parent)
	if parent == nil {
		return nil
	}
	index := flow.IndexTokens(parent)
	var ended flow.Batch
	for _, child := range children {
		if !child.Live() && index.WaitingFor(parent, child) != nil {
			ended = append(ended, flow.ChildEnded{Child: child})
		}
	}
	if len(ended) == 0 {
		return nil
	}
	return c.applyAt(at, parent.ID, ended)
}

// control applies an event unless the instance's state rules it out.
func (c *Change) control(id uint64, event flow.Control) (err error) {
	if instance := Get(c.Tx, id); instance != nil && event.Check(instance) == nil {
		_, err = c.Apply(id, event)
	}
	return err
}

func (c *Change) shareSuspension(before, after *flow.Instance) error {
	var event flow.Control
	switch {
	case before == nil || before.State == after.State:
		return nil
	case after.State == flow.Suspended:
		event = flow.Suspend{Comment: fmt.Sprintf("with its parent, instance %d", after.ID)}
	case after.State == flow.Stale: // the child would go on unchecked by its approvals
		event = flow.Suspend{Comment: fmt.Sprintf("its parent, instance %d, is stale", after.ID)}
	case after.State == flow.Running:
		event = flow.Resume{}
	default:
		return nil
	}
	for _, token := range after.Tokens {
		if token.Child == 0 {
			continue
		}
		if err := c.control(token.Child, event); err != nil {
			return err
		}
	}
	return nil
}

// startChildren starts the children of the container steps at some tokens, and tells the parent of all at once.
func (c *Change) startChildren(parentID uint64, tokens []int) error {
	if len(tokens) == 0 {
		return nil
	}
	parent := Get(c.Tx, parentID)
	index := flow.IndexTokens(parent)
	var started flow.Batch
	var ended []*flow.Instance
	for _, id := range tokens {
		token := index.Token(parent, id)
		if token == nil || token.Wait != flow.ForChild {
			continue // cancelled before it began
		}
		child, err := c.startChild(parent, token)
		switch {
		case fault.CodeOf(err) == fault.Internal:
			return err
		case err != nil:
			started = append(started, flow.ChildStarted{Token: id, Failure: err.Error()})
			continue
		case !child.Live():
			ended = append(ended, child)
		}
		started = append(started, flow.ChildStarted{Token: id, Child: child.ID})
	}
	_, err := c.Apply(parentID, started)
	for i := 0; err == nil && i < len(ended); i++ {
		err = c.reportToParent(ended[i])
	}
	return err
}

func (c *Change) startChild(parent *flow.Instance, token *flow.Token) (child *flow.Instance, err error) {
	if err := c.cascade.checkRoom(); err != nil {
		return nil, err
	}
	own, err := c.versionOf(parent)
	if err != nil {
		return nil, err
	}
	version, err := c.engine.Models.Version(c.Tx, own.Step(token.Step).Child, 0)
	if err != nil {
		return nil, err
	}
	for above := parent; above != nil; above = Get(c.Tx, above.Parent) {
		if above.Model == version.ID {
			return nil, fault.Invalid.New("the model %q cannot contain itself, even through other models", version.ID)
		}
	}
	origin := descendant(parent, parent.Payload)
	origin.Parent, origin.ParentToken, origin.Run, origin.Item = parent.ID, token.ID, parent.Run, parent.Item
	origin.Typed = slices.Clone(parent.Typed)
	origin.Launcher, origin.Remains, origin.Submission = parent.Launcher, parent.Remains, parent.Submission
	err = c.Tx.Try(func() error {
		child, err = c.Start(version, origin, flow.Start{Variables: parent.Variables})
		return err
	})
	return child, err
}

// descendant returns the origin of an instance that another one starts.
func descendant(of *flow.Instance, payload string) flow.Instance {
	return flow.Instance{
		Payload: payload, Initiator: of.Initiator, Origin: originOf(of), Depth: of.Depth + 1,
		Background: of.Background, NoLaunchers: of.NoLaunchers, Confined: of.Confined,
	}
}

func (c *Change) reportToParent(child *flow.Instance) (err error) {
	if parent := waitingParent(c.Tx, child); parent != nil {
		_, err = c.Apply(parent.ID, flow.ChildEnded{Child: child})
	}
	return err
}

func waitingParent(r storage.Reader, child *flow.Instance) *flow.Instance {
	if child.Parent == 0 {
		return nil
	}
	if parent := Get(r, child.Parent); parent != nil && parent.WaitsFor(child) {
		return parent
	}
	return nil
}

// Lineage returns an instance and, at any depth, the children that it waits for.
func Lineage(r storage.Reader, id uint64) []*flow.Instance {
	var lineage []*flow.Instance
	for ids := []uint64{id}; len(ids) > 0; ids = ids[1:] {
		instance := Get(r, ids[0])
		if instance == nil {
			continue
		}
		lineage = append(lineage, instance)
		for t := range instance.Tokens {
			if child := instance.Tokens[t].Child; child != 0 {
				ids = append(ids, child)
			}
		}
	}
	return lineage
}

// Kin returns an instance and all that containers join to it: the Lineage of its outermost parent.
func Kin(r storage.Reader, instance *flow.Instance) []*flow.Instance {
	if instance.Parent == 0 && len(instance.Children) == 0 {
		return []*flow.Instance{instance}
	}
	for parent := waitingParent(r, instance); parent != nil; parent = waitingParent(r, instance) {
		instance = parent
	}
	return Lineage(r, instance.ID)
}

// RetryLineage begins the failed steps of an instance and its children again.
func (c *Change) RetryLineage(id uint64, event flow.Retry) error {
	for _, instance := range Lineage(c.Tx, id) {
		if err := c.control(instance.ID, event); err != nil {
			return err
		}
	}
	return nil
}

// ExpireLineage fails the steps that an instance and its children have under way.
func (c *Change) ExpireLineage(id uint64, event flow.Expire) error {
	for _, instance := range Lineage(c.Tx, id) {
		if _, err := c.Apply(instance.ID, event); err != nil {
			return err
		}
	}
	return nil
}

// member is an instance, and the token through which it takes part in some step.
type member struct {
	*flow.Instance
	token int
}

// family returns an instance and the parents that wait for it, outermost last. They share their
// approvals: a child may not publish what its parent's reviewers have not seen.
func (c *Change) family(instance *flow.Instance, token int) []member {
	members := []member{{instance, token}}
	for parent := waitingParent(c.Tx, instance); parent != nil; parent = waitingParent(c.Tx, instance) {
		members, instance = append(members, member{parent, instance.ParentToken}), parent
	}
	return members
}
