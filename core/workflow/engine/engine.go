// Package engine runs instances: it applies events to the state machine in the store's commit loop,
// calls the handlers that tokens wait for, and fires timers.
//
// Everything that changes an instance or content goes through a Change. A handler is called only
// once the state that asks for it is on disk, and all that it did commits with its step's completion.
package engine

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/ops/cluster"
	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/core/workflow/workdays"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/blob"
)

// Config is what an engine works with.
type Config struct {
	scheduler.Env
	Blobs        *blob.Store
	Handlers     step.Registry
	Roster       *cluster.Roster
	Targets      delivery.Targets
	Calendar     *workdays.Calendar // nil for the default
	Secrets      Secrets
	CallbackBase string // what a callback token is appended to; "" without an HTTP listener
}

// Engine is safe for concurrent use.
type Engine struct {
	Config
	Hooks  Hooks
	Models catalog.Catalog
	// Unattended is the group of the work that no request caused.
	Unattended *WorkGroup

	identities    *access.Identities
	identify      func(name string) (*access.Identity, error) // from identities
	draftHooks    func() *Hooks
	timers        *scheduler.Processor[flow.Instance]
	onTimes       *scheduler.Processor[gate.Deferral]
	offTimes      *scheduler.Processor[live.Publication]
	deliveries    *delivery.Dispatcher
	releases      *scheduler.Processor[release.Release]
	releaseGroups sync.Map // the *WorkGroup that waits for a release's job, by its name
	repeats       documentLocks
	balance       balance
	idle          idleWorkers
	documents     *repository.Cache
	recovering    atomic.Bool // it takes up all work, and not only what its own changes cause

	loadingPauses sync.Mutex // so that an older list of pauses cannot replace a newer

	submitting  sync.Mutex
	submissions map[uint64]*submission // that proposals can still join, by family

	mu            sync.Mutex
	instances     map[uint64]*activeInstance
	awaited       map[uint64]*WorkGroup // by instance, while other processes make its calls
	pools         map[poolKey]*pool
	paused        map[string]bool // by handler name
	pausesChanged chan struct{}
	closing       chan struct{}
	running       sync.WaitGroup // all work, and the recovery at start
}

// New returns an engine that runs only the work that its changes cause, until Recover is called and
// its Workers are scheduled.
func New(config Config) *Engine {
	config.Calendar = cmp.Or(config.Calendar, workdays.Default)
	e := &Engine{
		Config: config, Unattended: new(WorkGroup), identities: access.Remember(config.DB),
		instances: map[uint64]*activeInstance{}, awaited: map[uint64]*WorkGroup{}, pools: map[poolKey]*pool{}, paused: map[string]bool{},
		pausesChanged: make(chan struct{}), closing: make(chan struct{}), submissions: map[uint64]*submission{},
	}
	e.identify = e.identities.Identify
	e.draftHooks = sync.OnceValue(e.Hooks.forDrafts)
	e.documents = repository.NewCache(config.DB)
	e.timers = timers.Run(config.Env, e.tick)
	e.onTimes, e.offTimes = gate.DueDeferrals.Run(config.Env, e.releaseDeferrals), live.Expiring.Run(config.Env, e.expirePublications)
	e.deliveries = delivery.Run(config.Env, config.Targets)
	e.releases = release.Due.Run(config.Env, e.advanceReleases)
	if err := e.followPauses(); err != nil {
		e.Logger.Error("paused steps could not be read", "error", err)
	}
	if e.DB.IsShared() {
		e.followPeers()
	}
	return e
}

// Workers returns the engine's background workers. The caller closes them, after the engine.
func (e *Engine) Workers() []scheduler.Worker {
	return append([]scheduler.Worker{e.timers, e.onTimes, e.offTimes, e.releases}, e.deliveries.Workers()...)
}

// Close lets the running calls finish and commit. Those not yet begun stay in the store.
func (e *Engine) Close() {
	e.mu.Lock()
	close(e.closing)
	e.mu.Unlock()
	e.running.Wait()
	e.idle.dismiss()
}

func (e *Engine) isClosing() bool {
	select {
	case <-e.closing:
		return true
	default:
		return false
	}
}

// Do runs change in the commit loop, ahead of background work, and returns once it is on disk.
// The work that follows from it counts towards group.
func (e *Engine) Do(ctx context.Context, group *WorkGroup, change func(*Change) error) error {
	return e.DB.Update(ctx, func(tx *storage.Tx) error { return e.execute(tx, storage.Urgent, group, change) })
}

// Rehearse runs change on a draft, outside the commit loop. Nothing is stored, called or told.
func (e *Engine) Rehearse(change func(*Change) error) error {
	return e.DB.Rehearse(func(draft *storage.Tx) error {
		c := e.newDraftChange(draft)
		c.identify = nil // no commit follows that would check again
		return change(c)
	})
}

// DoBehind is Do for work that should yield to people's.
func (e *Engine) DoBehind(group *WorkGroup, change func(*Change) error) error {
	return e.DB.UpdateBehind(func(tx *storage.Tx) error { return e.execute(tx, storage.Background, group, change) })
}
