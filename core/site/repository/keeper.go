package repository

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
)

const (
	// Edits are indexed after this long, so that those that come together share a segment.
	indexDelay = 250 * time.Millisecond
	// A process that ends leaves fewer documents unindexed than this, since every query reads them.
	shortBacklog = 32
	// The keeper also looks for work now and then, for what has failed or been left by another process.
	keeperPeriod = 30 * time.Second
)

// Keeper does the repository's work in the background: it rolls back abandoned stages and keeps the search
// index. Nothing is wrong without one; queries only get slower, and abandoned subtrees stay closed to writers.
type Keeper struct {
	db      *storage.DB
	logger  *slog.Logger
	staying atomic.Pointer[func(context.Context) error] // see Stay
	working sync.Mutex
	wake    chan struct{}
	stop    func()
	stopped chan struct{}
	lull    lull // guarded by working
}

// StartKeeper starts a Keeper, which must be closed before the store is.
func StartKeeper(db *storage.DB, logger *slog.Logger) *Keeper {
	k := &Keeper{db: db, logger: logger, wake: make(chan struct{}, 1), stopped: make(chan struct{})}
	ctx, cancel := context.WithCancel(context.Background())
	unobserve := search.Observe(db, k.Wake)
	k.stop = func() {
		unobserve()
		cancel()
	}
	db.ObserveDepartures(k.Wake)
	go k.run(ctx)
	return k
}

// Wake has the keeper look for work soon.
func (k *Keeper) Wake() {
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

// Stay tells the keeper that the process lives on. It then rebuilds the index when that is due, and calls
// followUp, which is to see to AbandonedAftermath.
func (k *Keeper) Stay(followUp func(context.Context) error) {
	k.staying.Store(&followUp)
	k.Wake()
}

// Pause keeps the keeper from the store while all records are being replaced.
func (k *Keeper) Pause() (resume func()) {
	k.working.Lock()
	return func() {
		k.working.Unlock()
		k.Wake()
	}
}

// Stop ends the work in the background.
func (k *Keeper) Stop() {
	k.stop()
	<-k.stopped
}

// Close stops the keeper, and does what a run of short commands would otherwise leave undone for good.
func (k *Keeper) Close() {
	k.Stop()
	if k.staying.Load() == nil {
		k.log(k.index(context.Background(), shortBacklog))
	}
}

func (k *Keeper) run(ctx context.Context) {
	defer close(k.stopped)
	k.working.Lock()
	k.log(k.rollBack()) // at once, since writers may be waiting
	k.working.Unlock()
	for {
		select {
		case <-ctx.Done():
			return
		case <-k.wake:
		case <-time.After(keeperPeriod):
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(indexDelay):
		}
		k.log(k.round(ctx))
	}
}

func (k *Keeper) round(ctx context.Context) (err error) {
	defer fault.Recover(k.logger, "the upkeep of content", &err)
	k.working.Lock()
	defer k.working.Unlock()
	err = errors.Join(k.rollBack(), k.index(ctx, 1))
	if followUp := k.staying.Load(); followUp != nil {
		err = errors.Join(err, (*followUp)(ctx), k.rebuildIfDue(ctx))
	}
	return err
}

func (k *Keeper) log(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		k.logger.Warn("the upkeep of content failed, and will be tried again", "error", err)
	}
}

// rollBack cannot be cancelled, since a process that is stopping may have writers that wait for it.
func (k *Keeper) rollBack() error {
	ctx := context.Background()
	ids, err := abandonedStages(ctx, k.db)
	for _, id := range ids {
		err = errors.Join(err, finishStage(ctx, k.db, id))
	}
	return err
}

func (k *Keeper) index(ctx context.Context, atLeast int) (err error) {
	if k.db.Room() == nil {
		err = errors.Join(search.CatchUp(ctx, k.db, atLeast), search.Merge(ctx, k.db))
	}
	return errors.Join(err, search.Sweep(ctx, k.db))
}

func (k *Keeper) rebuildIfDue(ctx context.Context) error {
	due := func() (due bool) {
		_ = k.db.View(func(r storage.Reader) error { // after a failure, it is not
			due = search.WorthRebuilding(r)
			return nil
		})
		return due
	}
	if k.db.Room() != nil || !due() {
		k.lull = lull{}
		return nil
	}
	if !k.lull.hasCome(k.db.BackgroundChanges(), time.Now()) {
		time.AfterFunc(lullLength, k.Wake)
		return nil
	}
	lease, err := k.db.Lease(ctx, "search index")
	if err != nil {
		return err
	}
	defer lease.Release()
	if !due() { // another process has done it meanwhile
		return nil
	}
	return Reindex(lease.Context, k.db)
}
