// Package reclaim gives back the space of content: it finishes erasures, thins history where a setting
// asks for that, and deletes the binaries that nothing refers to.
package reclaim

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/ops/backup"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/blob"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple state
//msgp:ignore Reclaimer
//msgp:newtime
//msgp:timezone utc

// state is what one round leaves for the next.
type state struct {
	Horizon   time.Time // revisions that were replaced before it may have been thinned out
	Checked   time.Time // each binary that was stored before it has been found in use
	Erasing   bool      // the index and the disk may still hold what has been erased
	RemovedBy time.Time // when the last of that was deleted
}

var states = storage.NewTable("reclaim state", func(*state) string { return "" })

func stateOf(r storage.Reader) state {
	if stored := states.Get(r, ""); stored != nil {
		return *stored
	}
	return state{}
}

// Horizon returns the time from which on history is complete.
func Horizon(r storage.Reader) time.Time { return stateOf(r).Horizon }

const (
	roundPeriod = time.Hour
	retryPeriod = time.Minute // after a round that had to leave something
	thinPeriod  = 24 * time.Hour
)

// Reclaimer does the work, one round at a time across all servers.
type Reclaimer struct {
	scheduler.Env
	blobs  *blob.Store
	keeper *repository.Keeper
	keep   time.Duration
	opened time.Time

	users   atomic.Int64 // of this process; see Use
	working sync.Mutex
	stop    func()
	stopped sync.WaitGroup
}

// New returns a Reclaimer that works only when asked, until Schedule is called. Keep is how long a replaced
// revision stays, or 0 for ever.
func New(env scheduler.Env, blobs *blob.Store, keeper *repository.Keeper, keep time.Duration) *Reclaimer {
	return &Reclaimer{Env: env, blobs: blobs, keeper: keeper, keep: keep, opened: blobs.UseClock(env.Clock.Now), stop: func() {}}
}

// Schedule makes a round now, and from then on regularly. It may be called once.
func (c *Reclaimer) Schedule() {
	ctx, cancel := context.WithCancel(context.Background())
	c.stop = cancel
	c.stopped.Go(func() {
		for ctx.Err() == nil {
			pause := roundPeriod
			finished, err := c.Round(ctx)
			if err != nil && ctx.Err() == nil {
				c.Logger.Warn("space could not be reclaimed, which will be tried again", "error", err)
			} else if !finished {
				pause = retryPeriod
			}
			select {
			case <-ctx.Done():
			case <-time.After(pause):
			}
		}
	})
}

// Close ends the round that Schedule has under way.
func (c *Reclaimer) Close() {
	c.stop()
	c.stopped.Wait()
}

// Round does all that is due. It reports false if binaries have to wait, since they may be in use.
func (c *Reclaimer) Round(ctx context.Context) (finished bool, err error) {
	defer fault.Recover(c.Logger, "reclaiming space", &err)
	c.working.Lock()
	defer c.working.Unlock()
	lease, err := c.DB.Lease(ctx, "reclaim")
	if err != nil {
		return false, err
	}
	defer lease.Release()
	ctx = lease.Context
	var before state
	var restoring bool
	err = c.DB.View(func(r storage.Reader) error {
		before, restoring = stateOf(r), backup.StageOf(r) == backup.Unfinished
		return nil
	})
	if err != nil || restoring {
		return false, err
	}
	if before.Erasing {
		err = c.finishErasure(ctx)
	}
	if horizon := c.Clock.Now().Add(-c.keep); err == nil && c.keep > 0 && horizon.Sub(before.Horizon) >= min(thinPeriod, c.keep) {
		err = c.thin(ctx, horizon)
	}
	if err != nil {
		return false, err
	}
	return c.collect(ctx)
}

func (c *Reclaimer) thin(ctx context.Context, horizon time.Time) error {
	note := func(s *state) { s.Horizon, s.Checked = horizon, time.Time{} }
	if err := c.change(ctx, note); err != nil {
		return err
	}
	return errors.Join(c.indexBacklog(ctx), repository.Thin(ctx, c.DB, horizon), c.DB.Reclaim())
}

// indexBacklog lets thinning reach the documents that short commands have left unindexed, maybe for good.
func (c *Reclaimer) indexBacklog(ctx context.Context) error {
	if hasRoom := c.DB.Room() == nil; !hasRoom {
		return nil
	}
	defer c.keeper.Pause()()
	return search.CatchUp(ctx, c.DB, 1)
}

func (c *Reclaimer) change(ctx context.Context, edit func(*state)) error {
	return c.DB.UpdateAt(ctx, storage.Background, func(tx *storage.Tx) error {
		tx.UseReserve()
		next := stateOf(tx)
		edit(&next)
		states.Put(tx, &next)
		return nil
	})
}
