package bulk

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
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
	id        uint64
	work      engine.WorkGroup
	wake      chan struct{}
	recovered chan struct{}  // closed once its first term has taken up the active payloads
	awake     bool           // it holds its work group; guarded by Manager.mu
	leading   atomic.Bool    // it holds the run's lease
	ahead     sync.WaitGroup // admissions that it does not wait for at once
	term
}

// term is what a driver keeps while it holds the run's lease.
type term struct {
	lease     storage.Lease
	idle      chan job // to a worker that has nothing to do
	workers   *sync.WaitGroup
	limiter   *rate.Limiter
	deadlines []deadline // earliest first
	attempts  map[int]int
}

type deadline struct {
	at            time.Time
	item, attempt int
}

// lead works the run until the lease's context ends, and reports whether the driver has retired.
func (d *driver) lead(announceRecovery func()) (retired bool) {
	clock := d.engine.Clock
	for recovered := false; d.lease.Context.Err() == nil; {
		var run *Run
		var delay time.Duration
		var err error
		if !recovered {
			err = d.recover()
			announceRecovery()
		}
		if recovered = err == nil; recovered {
			run, delay, err = d.advance()
		}
		if err != nil {
			d.engine.Logger.Error("a bulk run cannot go on for now", "run", d.id, "error", err)
			d.work.Interrupt(err)
			d.rest(false)
			d.sleep(clock.Now().Add(pauseOnError))
			d.drive(d.id)
			continue
		}
		switch {
		case delay > 0:
			d.sleep(clock.Now().Add(delay))
		case run.room() > 0:
		case d.rest(run.over()):
			return true
		default:
			d.sleep(time.Time{})
			d.drive(d.id)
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
		if alarm = timer.Chan(); !clock.Now().Before(until) {
			return
		}
	}
	select {
	case <-d.wake:
	case <-alarm:
	case <-d.lease.Context.Done():
	}
}

// recover takes up the payloads that an earlier process left active.
func (d *driver) recover() (err error) {
	defer fault.Recover(d.engine.Logger, "a bulk run", &err)
	var run *Run
	var active []Item
	var jobs []job
	err = d.do(func(change *engine.Change) error {
		run, active = Get(change.Tx, d.id), slices.Collect(ActiveItems(change.Tx, d.id))
		for _, item := range active {
			change.Resume(item.Instance)
		}
		jobs = d.prepare(change, run, active)
		return nil
	})
	if err == nil {
		d.watchDeadlines(run, active)
		d.assign(jobs)
	}
	return err
}

// advance does what can be done now. With a delay, the rate limit holds the next payload back.
func (d *driver) advance() (run *Run, delay time.Duration, err error) {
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
		begun, err = l.admit(&d.engine.Models, allowed)
		run = l.current()
		jobs = d.prepare(change, run, begun)
		if run.room() > 0 && run.Rate == 0 && run.Timeout == 0 {
			d.ahead.Go(d.admitAhead)
		}
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	if d.deadlines = d.deadlines[due:]; d.limiter != nil {
		d.limiter.AllowN(now, len(begun))
	}
	d.watchDeadlines(run, begun)
	d.assign(jobs)
	if run.State == Completed && run.Purge && !run.Purged {
		err = d.purgeInstances()
	}
	return run, delay, err
}

// admitAhead gives the commit loop the next payloads to begin while it writes those that advance has
// begun. It stands alone, so it does not matter whether those commit. An error is left for advance to meet.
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

// allowance returns how many payloads the rate lets begin now, or else how long until one may.
func (d *driver) allowance(run *Run, now time.Time) (int, time.Duration) {
	if run.Rate == 0 || run.room() == 0 {
		return admitAtOnce, 0
	}
	if d.limiter == nil || d.limiter.Limit() != rate.Limit(run.Rate) {
		const burstsPerSecond = 20
		d.limiter = rate.NewLimiter(rate.Limit(run.Rate), int(min(max(1, run.Rate/burstsPerSecond), admitAtOnce)))
	}
	tokens := d.limiter.TokensAt(now)
	if tokens >= 1 {
		return int(tokens), 0
	}
	return 0, time.Duration(math.Ceil(min((1-tokens)/run.Rate, time.Hour.Seconds()) * float64(time.Second)))
}

// watchDeadlines times the instances that have begun. A worker times its own payload.
func (d *driver) watchDeadlines(run *Run, begun []Item) {
	if run.Runner != Engine || run.Timeout == 0 {
		return
	}
	if d.attempts == nil {
		d.attempts = map[int]int{}
	}
	for _, item := range begun {
		if item.Instance != 0 { // an earlier try's deadline may still be to come
			d.attempts[item.Number]++
		}
		d.deadlines = append(d.deadlines, deadline{d.engine.Clock.Now().Add(run.Timeout), item.Number, d.attempts[item.Number]})
	}
}

func (d *driver) expire(l ledger, due []deadline) error {
	for _, passed := range due {
		if current := l.mark(passed.item); current.Status == Active && passed.attempt == d.attempts[passed.item] {
			if err := l.ExpireLineage(current.Instance, flow.Expire{Message: timedOut(l.current())}); err != nil {
				return err
			}
		}
	}
	return nil
}

func timedOut(run *Run) string { return "timed out after " + text.FormatDuration(run.Timeout) }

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
