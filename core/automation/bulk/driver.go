package bulk

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

const (
	// admitAtOnce keeps one commit short enough for the people who wait behind it.
	admitAtOnce  = 128
	pauseOnError = 5 * time.Second
)

// driver begins one run's payloads as there is room. It keeps nothing that the store does not have,
// but for the deadlines, which begin afresh after a restart.
type driver struct {
	*Manager
	id         uint64
	work       engine.WorkGroup
	wake       chan struct{}
	recovered  chan struct{} // closed once it has first taken up the active payloads
	awake      bool          // it holds its work group; guarded by Manager.mu
	holdsLease atomic.Bool
	ahead      sync.WaitGroup // the calls of admitAhead that are under way
	leaseState
}

// leaseState is what a driver keeps while it holds the run's lease.
type leaseState struct {
	lease     storage.Lease
	idle      chan job // to a worker that has nothing to do
	workers   *sync.WaitGroup
	crowded   bool // the active payloads weigh so much that the next has to wait for one to end
	limiter   *rate.Limiter
	deadlines []deadline  // earliest first
	attempts  map[int]int // how often each payload has begun, where there are deadlines
}

// drivePayloads works the run until the lease ends. It reports whether the driver has retired, as it
// does when the run is over.
func (d *driver) drivePayloads(announceRecovery func()) (retired bool) {
	clock := d.engine.Clock
	for recovered := false; d.lease.Context.Err() == nil; {
		var run *Run
		var delay time.Duration
		var err error
		if !recovered {
			err = d.resumeActive()
			recovered = err == nil
			announceRecovery()
		}
		if recovered {
			run, delay, err = d.admitNext()
		}
		switch {
		case errors.Is(err, errDeleted):
			if d.rest(true) {
				return true
			}
			d.sleep(time.Time{}) // only takes the wake-up that kept it from resting
		case err != nil:
			d.engine.Logger.Error("a bulk run cannot go on for now", "run", d.id, "error", err)
			d.work.Interrupt(err)
			d.rest(false)
			d.sleep(clock.Now().Add(pauseOnError))
			d.wakeUp(d.id)
		case delay > 0:
			d.sleep(clock.Now().Add(delay))
		case run.room() > 0 && !d.crowded: // there is more to admit at once
		case d.rest(run.isOver()):
			return true
		default:
			d.sleep(time.Time{})
			d.wakeUp(d.id)
		}
	}
	return false
}

// rest releases the work group unless the run has changed meanwhile, and reports whether the driver has retired.
func (d *driver) rest(retire bool) bool {
	d.ahead.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.wake) > 0 && d.ctx.Err() == nil {
		return false
	}
	if d.awake {
		d.awake = false
		d.work.Release()
	}
	if retire {
		delete(d.drivers, d.id)
	}
	return retire
}

// sleep returns when the run changes, at a time unless that is zero, or at the next deadline.
func (d *driver) sleep(until time.Time) {
	if len(d.deadlines) > 0 && (until.IsZero() || d.deadlines[0].at.Before(until)) {
		until = d.deadlines[0].at
	}
	var alarm <-chan time.Time
	if clock := d.engine.Clock; !until.IsZero() {
		timer := clock.NewTimer(clock.Until(until))
		defer timer.Stop()
		if !clock.Now().Before(until) { // the clock may have jumped before the timer was set
			return
		}
		alarm = timer.Chan()
	}
	select {
	case <-d.wake:
	case <-alarm:
	case <-d.lease.Context.Done():
	}
}

// resumeActive takes up the payloads that an earlier process left active. It reads no instance that waits for
// a person or a time: a run may have a great many of those, and a console does not open before this returns.
func (d *driver) resumeActive() (err error) {
	defer fault.Recover(d.engine.Logger, "a bulk run", &err)
	var run *Run
	var active []Item
	var jobs []job
	err = d.do(func(change *engine.Change) error {
		run = Get(change.Tx, d.id)
		if run.Runner != Engine || run.Timeout > 0 {
			active = slices.Collect(ActiveItems(change.Tx, d.id))
		}
		jobs = d.prepare(change, run, active)
		return nil
	})
	if err == nil && run.Runner == Engine && run.Active > 0 {
		err = d.engine.TakeUpRun(&d.work, d.id)
	}
	if err == nil {
		d.watchDeadlines(run, active)
		d.assign(jobs)
	}
	return err
}

// admitNext fails the payloads that have timed out, and begins those for which there is room.
// With a delay, the rate limit holds the next payload back.
func (d *driver) admitNext() (run *Run, delay time.Duration, err error) {
	defer fault.Recover(d.engine.Logger, "a bulk run", &err)
	select {
	case <-d.wake:
	default:
	}
	var begun []Item
	var jobs []job
	now := d.engine.Clock.Now()
	due := 0
	for due < len(d.deadlines) && due < admitAtOnce && !d.deadlines[due].at.After(now) {
		due++
	}
	err = d.do(func(change *engine.Change) (err error) {
		l := ledger{change, d.id}
		if err := d.expire(l, d.deadlines[:due]); err != nil {
			return err
		}
		var allowed int
		allowed, delay = d.allowance(l.current(), now)
		before := l.current()
		begun, err = l.admit(&d.engine.Models, allowed)
		run = l.current()
		d.crowded = allowed > 0 && run == before && run.Active > 0
		jobs = d.prepare(change, run, begun)
		if run.room() > 0 && !d.crowded && run.Rate == 0 && run.Timeout == 0 {
			d.ahead.Go(d.admitAhead)
		}
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	d.deadlines = d.deadlines[due:]
	if d.limiter != nil {
		d.limiter.AllowN(now, len(begun))
	}
	d.watchDeadlines(run, begun)
	d.assign(jobs)
	if run.State == Completed && run.Purge && !run.Purged {
		err = d.purgeInstances()
	}
	return run, delay, err
}

// admitAhead gives the commit loop the next payloads to begin while it writes those of admitNext. It does
// not depend on that commit. It ignores an error, which the next admitNext meets and reports.
func (d *driver) admitAhead() {
	var jobs []job
	err := d.do(func(change *engine.Change) error {
		l := ledger{change, d.id}
		if l.current().Rate > 0 {
			return nil
		}
		begun, err := l.admit(&d.engine.Models, admitAtOnce)
		jobs = d.prepare(change, l.current(), begun)
		return err
	})
	if err == nil {
		d.assign(jobs)
	}
}

func (d *driver) purgeInstances() error {
	var completed []uint64
	err := d.engine.DB.View(func(r storage.Reader) error {
		for item := range Items(r, d.id, 0) {
			if item.Status == Succeeded && item.Instance != 0 {
				completed = append(completed, item.Instance)
			}
		}
		return nil
	})
	if err == nil {
		err = d.purge(d.lease.Context, completed)
	}
	if err != nil {
		return err
	}
	return d.do(func(change *engine.Change) error {
		ledger{change, d.id}.edit(func(run *Run) { run.Purged = run.State == Completed })
		return nil
	})
}
