package engine

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// Change is one atomic change of instances and content, with all that follows from it at once.
// After any method's error it must be given up, or the method wrapped in Tx.Try.
type Change struct {
	Tx        *storage.Tx
	Now       time.Time
	WorkGroup *WorkGroup
	// Launched lists the instances that launchers have started because of the change.
	Launched []uint64

	engine   *Engine
	hooks    *Hooks
	identify func(name string) (*access.Identity, error) // nil to read the transaction
	priority storage.Priority

	version *catalog.Version // the last one used
	journal *journal
	origin  uint64 // of the launches that no stored instance causes

	touched    []uint64           // the stored instances to dispatch once it is on disk
	ephemerals uint64             // how many ids of ephemeral instances are taken
	ended      *[]uint64          // while moves are made: the children whose parents have yet to hear of their end
	untracked  []uint64           // while moves are made: the parents of children whose moves the gate has yet to hear of
	followUps  int                // how often an instance's change has had effects beyond the instance
	cascade    cascade            // of the event that is being applied
	refusals   map[*outcome]error // the results that it could not carry out
}

// newDraftChange returns a change on a draft. No launcher fires there and nobody is told.
// Rights come from a cache, since a commit checks them again.
func (e *Engine) newDraftChange(draft *storage.Tx) *Change {
	return &Change{Tx: draft, Now: e.now(), engine: e, hooks: e.draftHooks(), identify: e.identify}
}

// execute makes a change in the commit loop, with the launches that it causes. The calls that its
// instances then wait for begin once it is on disk.
func (e *Engine) execute(tx *storage.Tx, priority storage.Priority, group *WorkGroup, change func(*Change) error) error {
	c := &Change{Tx: tx, Now: e.now(), WorkGroup: group, engine: e, hooks: &e.Hooks, priority: priority}
	if err := change(c); err != nil {
		return err
	}
	if err := c.launch(nil); err != nil {
		return err
	}
	slices.Sort(c.touched)
	touched := slices.Compact(c.touched)
	if e.Hooks.Stored != nil {
		e.Hooks.Stored(tx, touched)
	}
	for _, id := range touched {
		if instance := Get(tx, id); instance != nil {
			version, _ := c.versionOf(instance) // nil if it was deleted
			tx.After(func() {
				e.dispatch(version, instance, group)
				if !instance.Live() { // decoded pages are most of what the garbage collector has to go through
					e.documents.Forget(instance.Payload)
				}
			})
		}
	}
	return nil
}

func (e *Engine) now() time.Time { return Instant(e.Clock.Now()) }

// Instant makes a time as precise as the store's time indexes.
func Instant(t time.Time) time.Time { return t.UTC().Truncate(time.Millisecond) }

// NotFound is the error for an instance that does not exist.
func NotFound(id uint64) error { return fault.NotFound.New("there is no instance %d", id) }

// Apply has an event happen to an instance, and returns the instance as it then is.
func (c *Change) Apply(id uint64, event flow.Event) (*flow.Instance, error) {
	before := Get(c.Tx, id)
	if before == nil {
		return nil, NotFound(id)
	}
	version, err := c.versionOf(before)
	if err != nil && fault.CodeOf(err) != fault.NotFound {
		return nil, err
	}
	return c.run(version, before, before, event)
}

// Restart is Apply for flow.Restart, which moves the instance to its model's latest version.
func (c *Change) Restart(instance *flow.Instance, event flow.Restart) (*flow.Instance, error) {
	latest, err := c.engine.Models.Version(c.Tx, instance.Model, 0)
	if err != nil {
		return nil, err
	}
	event.Version = latest.Source.Number
	return c.run(latest, instance, instance, event)
}

func (c *Change) versionOf(instance *flow.Instance) (version *catalog.Version, err error) {
	if instance.Model == "" {
		return noModel, nil
	}
	if c.version == nil || c.version.ID != instance.Model || c.version.Source.Number != instance.Version {
		c.version, err = c.engine.Models.Version(c.Tx, instance.Model, instance.Version)
	}
	return c.version, err
}

// run applies an event to from, and stores the result over stored. Version is nil if it was deleted.
func (c *Change) run(version *catalog.Version, stored, from *flow.Instance, event flow.Event) (*flow.Instance, error) {
	var m *model.Model
	if version != nil {
		m = version.Model
	}
	after, effects, err := flow.Apply(m, from, event, c.Now, (*flowEnv)(c))
	if err != nil {
		return nil, err
	}
	c.cascade.enter(after.LastToken - from.LastToken)
	defer c.cascade.leave()
	return c.store(version, stored, after, effects)
}

// store puts an instance in the place of stored, with all that follows.
func (c *Change) store(version *catalog.Version, stored, after *flow.Instance, effects flow.Effects) (*flow.Instance, error) {
	if !isEphemeral(after.ID) {
		if version == nil || !version.Transient || after.Waited {
			after = archive(c.Tx, after)
		}
		after = c.place(version, after, stored == nil && after.Run != 0)
		c.touched = append(c.touched, after.ID)
	}
	if stored == nil {
		Instances.Insert(c.Tx, after)
	} else {
		Instances.Put(c.Tx, after)
	}
	if !effects.None() {
		c.followUps++
	}
	if err := c.track(version, stored, after, effects); err != nil {
		return nil, err
	}
	if err := c.follow(stored, after, effects); err != nil {
		return nil, err
	}
	if len(effects.Children) > 0 {
		after = Get(c.Tx, after.ID)
	}
	return after, c.Tx.Err()
}

// follow does what must commit together with a change of an instance.
func (c *Change) follow(before, after *flow.Instance, effects flow.Effects) error {
	if after.Remains == after.ID && !after.Live() {
		removedPayloads.Delete(c.Tx, Key(after.ID))
	}
	if err := c.tellHooks(before, after, effects.Notices); err != nil {
		return err
	}
	return c.tendFamily(before, after, effects)
}

func (c *Change) tellHooks(before, after *flow.Instance, notices []flow.Notice) error {
	hooks := c.hooks
	if isEphemeral(after.ID) {
		return nil
	}
	for _, changed := range hooks.Changed {
		if err := changed(c, before, after); err != nil {
			return err
		}
	}
	for i := 0; hooks.Notice != nil && i < len(notices); i++ {
		if err := hooks.Notice(c, after, notices[i]); err != nil {
			return err
		}
	}
	return nil
}

// resume has an instance's calls made once the change commits, unless they are under way.
func (c *Change) resume(instance *flow.Instance) {
	version, err := c.versionOf(instance)
	if err != nil {
		return
	}
	placed := c.place(version, instance, instance.Background)
	if placed != instance {
		Instances.Put(c.Tx, placed)
	}
	c.touched = append(c.touched, instance.ID)
}

// Resume takes up the calls that an instance, and the children that it waits for, have left to make.
func (c *Change) Resume(id uint64) {
	for _, instance := range Lineage(c.Tx, id) {
		c.resume(instance)
	}
}
