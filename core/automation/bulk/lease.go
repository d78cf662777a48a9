package bulk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// One process at a time drives a run, so its limits hold once however many share the store. The others'
// drivers wait in line for its lease. The engine spreads the run's instances over all servers.

func (d *driver) loop() {
	announceRecovery := sync.OnceFunc(func() { close(d.recovered) })
	defer announceRecovery()
	for d.ctx.Err() == nil {
		retired, err := d.driveUnderLease(announceRecovery)
		if retired {
			return
		} else if err != nil {
			select {
			case <-d.engine.Clock.After(time.Second):
			case <-d.ctx.Done():
			}
		}
	}
	d.work.Interrupt(engine.ErrStopping)
	d.rest(false)
}

// driveUnderLease waits for the lease, and drives the run until it is over or the lease is lost.
func (d *driver) driveUnderLease(announceRecovery func()) (retired bool, err error) {
	if d.engine.DB.IsShared() {
		announceRecovery() // the wait may last as long as the run
		if err := d.checkAble(); err != nil {
			return false, err
		}
	}
	lease, err := d.engine.DB.Lease(d.ctx, fmt.Sprint("run ", d.id))
	if err != nil {
		return false, err
	}
	d.leaseState = leaseState{lease: lease, idle: make(chan job), workers: new(sync.WaitGroup)}
	d.holdsLease.Store(true)
	retired = d.drivePayloads(announceRecovery)
	if d.ctx.Err() != nil && !retired {
		d.work.Interrupt(engine.ErrStopping)
	}
	d.holdsLease.Store(retired)
	d.ahead.Wait()
	close(d.idle)
	d.workers.Wait()
	lease.Release()
	return retired, nil
}

// errDeleted tells a driver that a purge has removed its run, as one may as soon as the run is over.
var errDeleted = errors.New("the run has been deleted")

// do commits a change only under the lease, since the next holder takes every active payload up again.
func (d *driver) do(change func(*engine.Change) error) error {
	return d.engine.DoBehind(&d.work, func(c *engine.Change) error {
		if err := d.lease.Check(); err != nil {
			return err
		}
		if Get(c.Tx, d.id) == nil {
			return cmp.Or(c.Tx.Err(), errDeleted)
		}
		return change(c)
	})
}

// checkAble keeps a server that lacks a plugin from taking the lease of a run that it would have to work itself.
func (d *driver) checkAble() (err error) {
	defer fault.Recover(d.engine.Logger, "a bulk run", &err)
	return d.engine.DB.View(func(r storage.Reader) error {
		run := Get(r, d.id)
		if run == nil || run.State == Completed || run.Runner == Engine {
			return nil
		}
		version, err := d.engine.Models.Version(r, run.Model, run.Version)
		if err != nil {
			return nil // driving it stops it, with the reason
		}
		family, err := d.engine.Models.WithChildren(r, version)
		if err != nil {
			return nil // the payloads that come to the missing child fail, with the reason
		}
		return d.checkHandlers(family, run.Runner)
	})
}

// awaitRest waits until a run rests, whichever processes work it.
func (d *driver) awaitRest(ctx context.Context) error {
	for d.engine.DB.IsShared() {
		var rests bool
		err := d.engine.DB.View(func(r storage.Reader) error {
			rests = d.rests(r)
			return nil
		})
		if err != nil || rests && !d.holdsLease.Load() {
			return err
		} else if rests {
			return d.awaitFollowUps(ctx)
		}
		select {
		case <-time.After(50 * time.Millisecond): // real time, since it waits for work and not for a date
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return d.work.Wait(ctx)
}

// awaitFollowUps waits for what the payloads of a run at rest have launched or published. An outage that
// the work group remembers has passed, since the run has got this far.
func (d *driver) awaitFollowUps(ctx context.Context) error {
	err := d.work.Wait(ctx)
	if fault.CodeOf(err) == fault.Unavailable && ctx.Err() == nil && d.ctx.Err() == nil {
		return nil
	}
	return err
}

func (d *driver) rests(r storage.Reader) bool {
	run := Get(r, d.id)
	if run == nil || run.room() > 0 || run.State == Completed && run.Purge && !run.Purged {
		return false
	}
	for item := range ActiveItems(r, d.id) {
		if run.Runner != Engine || d.engine.HasCallsUnderWay(r, item.Instance) {
			return false
		}
	}
	return true
}
