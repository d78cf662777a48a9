package repository

import (
	"context"
	"errors"
	"log/slog"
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
	db       *storage.DB
	logger   *slog.Logger
	thorough atomic.Bool
	wake     chan struct{}
	stop     func()
	stopped  chan struct{}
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

// Stay tells the keeper that the process will live long enough to rebuild the index when that is due.
func (k *Keeper) Stay() {
	k.thorough.Store(true)
	k.Wake()
}

// Close stops the keeper, and does what a run of short commands would otherwise leave undone for good.
func (k *Keeper) Close() {
	k.stop()
	<-k.stopped
	if !k.thorough.Load() {
		k.log(k.index(context.Background(), shortBacklog))
	}
}

func (k *Keeper) run(ctx context.Context) {
	defer close(k.stopped)
	k.log(k.rollBack(ctx))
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
	return errors.Join(k.rollBack(ctx), k.index(ctx, 1), k.rebuildIfDue(ctx))
}

func (k *Keeper) log(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		k.logger.Warn("the upkeep of content failed, and will be tried again", "error", err)
	}
}

func (k *Keeper) rollBack(ctx context.Context) error {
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
	if !k.thorough.Load() || k.db.Room() != nil || !due() {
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
