package engine

import (
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/repository"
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

	engine    *Engine
	priority  storage.Priority
	draft     bool             // never committed, so hooks are not told
	version   *catalog.Version // the last one used
	payload   *repository.Payload
	lastID    *uint64        // numbers the instances of a Performance, in place of the store
	subject   *flow.Instance // whose expressions are being evaluated
	journal   *journal
	replaying uint64 // the instance that is passing through states whose calls have been made already
	origin    uint64 // of the launches that no stored instance causes
}

func (e *Engine) newChange(tx *storage.Tx, group *WorkGroup) *Change {
	return &Change{Tx: tx, Now: e.now(), WorkGroup: group, engine: e}
}

// now is as precise as the store's time indexes.
func (e *Engine) now() time.Time { return e.Clock.Now().UTC().Truncate(time.Millisecond) }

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
	c.subject = from
	after, effects, err := flow.Apply(m, from, event, c.Now, (*world)(c))
	if err != nil {
		return nil, err
	}
	return c.store(version, stored, after, effects)
}

// store puts an instance in the place of stored, with all that follows.
func (c *Change) store(version *catalog.Version, stored, after *flow.Instance, effects flow.Effects) (*flow.Instance, error) {
	if !c.draft && (version == nil || !version.Transient || after.Waited) {
		archive(c.Tx, after)
	}
	after = c.place(version, after, stored == nil && after.Run != 0)
	if stored == nil {
		Instances.Insert(c.Tx, after)
	} else {
		Instances.Put(c.Tx, after)
	}
	c.dispatch(version, after)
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
	c.keepShown(after, effects)
	if after.Remains == after.ID && !after.Live() {
		removedPayloads.Delete(c.Tx, Key(after.ID))
	}
	if err := c.tellHooks(before, after, effects.Notices); err != nil {
		return err
	}
	return c.tendFamily(before, after, effects)
}

func (c *Change) tellHooks(before, after *flow.Instance, notices []flow.Notice) error {
	hooks := &c.engine.Hooks
	if c.draft {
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
	c.dispatch(version, placed)
}

// Resume takes up the calls that an instance, and the children that it waits for, have left to make.
func (c *Change) Resume(id uint64) {
	for _, instance := range Lineage(c.Tx, id) {
		c.resume(instance)
	}
}

func (c *Change) dispatch(version *catalog.Version, instance *flow.Instance) {
	if !c.draft && instance.ID != c.replaying {
		c.Tx.After(func() { c.engine.align(version, instance, c.WorkGroup) })
	}
}
