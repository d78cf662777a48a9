package engine

import (
	"maps"
	"slices"

	"github.com/wftui/wftui/core/ops/cluster"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// followPeers keeps the work in memory in line with what other processes do to a shared store.
func (e *Engine) followPeers() {
	Instances.Observe(e.DB, func(changes []storage.Change[flow.Instance]) {
		if len(changes) == 0 {
			e.reviewAll()
		} else if changes[0].Foreign {
			e.dispatchForeign(changes)
		}
	})
	Pauses.Observe(e.DB, func(changes []storage.Change[Pause]) {
		// A new pause must release the requests that wait for other processes. A pause that is
		// lifted in this process needs nothing, since whoever lifts it calls TakeUp.
		if slices.ContainsFunc(changes, func(c storage.Change[Pause]) bool { return c.Foreign || c.New != nil }) {
			e.reviewAll()
		}
	})
	cluster.Servers.Observe(e.DB, func([]storage.Change[cluster.Server]) { e.adoptOrphans() })
	e.DB.ObserveDepartures(e.adoptOrphans)
}

// dispatchForeign begins the calls that another process has given to this one, and cancels those that
// it has ended or taken. A read that fails ends the session, and the next session reviews all work.
func (e *Engine) dispatchForeign(changes []storage.Change[flow.Instance]) {
	c := &Change{Tx: e.DB.Draft(), engine: e} // only to look versions up
	var unheld []uint64
	for _, change := range changes {
		instance := change.New
		if instance == nil {
			instance = &flow.Instance{ID: change.Old.ID}
		}
		if e.couldAdopt(c, instance) {
			unheld = append(unheld, instance.ID)
		}
		if !e.concerns(instance) {
			continue
		}
		var version *catalog.Version
		if StatusOf(instance).HasWork() {
			version, _ = c.versionOf(instance)
			if version == nil {
				continue
			}
		}
		e.dispatch(version, instance, e.Unattended)
	}
	if len(unheld) > 0 {
		e.inBackground(func() error { return e.TakeUp(e.Unattended, unheld) })
	}
}

// couldAdopt reports whether this server can make a call that has no holder. That happens when the
// process that asked for the call did not know of this server yet.
func (e *Engine) couldAdopt(c *Change, instance *flow.Instance) bool {
	return e.recovering.Load() && slices.ContainsFunc(instance.Tokens, func(t flow.Token) bool {
		if holderOf(&t) != Nobody {
			return false
		}
		version, err := c.versionOf(instance)
		return err == nil && e.canCall(poolFor(version, &t))
	})
}

func (e *Engine) concerns(instance *flow.Instance) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.instances[instance.ID] != nil || e.awaited[instance.ID] != nil ||
		slices.ContainsFunc(instance.Tokens, func(t flow.Token) bool { return e.holds(&t) })
}

// awaitPeers holds a request's work group while other processes make the calls that follow from it.
// The caller holds e.mu.
func (e *Engine) awaitPeers(instance *flow.Instance, group *WorkGroup, elsewhere bool) {
	switch awaiting := e.awaited[instance.ID]; {
	case awaiting != nil && !elsewhere:
		delete(e.awaited, instance.ID)
		awaiting.Release()
	case awaiting == nil && elsewhere && !instance.Background && group != e.Unattended:
		e.awaited[instance.ID] = group
		group.Hold()
	}
}

// reviewAll looks at all work afresh, when this process cannot know what has become of it.
func (e *Engine) reviewAll() {
	e.inBackground(func() error {
		e.mu.Lock()
		ids := slices.AppendSeq(slices.Collect(maps.Keys(e.instances)), maps.Keys(e.awaited))
		e.mu.Unlock()
		if err := e.TakeUp(e.Unattended, ids); err != nil || !e.recovering.Load() {
			return err
		}
		return e.takeUpAll()
	})
}

// adoptOrphans has a server find holders for the calls of processes that have gone.
func (e *Engine) adoptOrphans() {
	if !e.recovering.Load() {
		return
	}
	e.inBackground(func() error {
		var loads map[storage.Process]int
		err := e.DB.View(func(r storage.Reader) error {
			loads = Loads(r)
			return nil
		})
		for holder := range loads {
			if err == nil && !e.DB.Present(holder) {
				return e.takeUpAll()
			}
		}
		return err
	})
}
