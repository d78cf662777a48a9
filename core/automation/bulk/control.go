package bulk

import (
	"cmp"
	"fmt"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
)

// CheckStop says why a run cannot be stopped.
func (r *Run) CheckStop() error {
	if r.Undoes != 0 {
		return r.checkCurrent()
	}
	if r.State != Running {
		return fault.Conflict.New("run %d is %s", r.ID, r.State)
	}
	return nil
}

// CheckOpen says why a run cannot be resumed or paced.
func (r *Run) CheckOpen() error {
	if r.State == Completed {
		return fault.Conflict.New("run %d is %s", r.ID, r.State)
	}
	return r.checkCurrent()
}

// CheckRetry says why a run has nothing to retry.
func (r *Run) CheckRetry() error {
	if r.Failed == 0 {
		return fault.Conflict.New("run %d has no failed payload", r.ID)
	}
	return r.checkCurrent()
}

// CheckRepeat says why a run cannot be repeated: the two would work on the same payloads side by side.
func (r *Run) CheckRepeat() error { return cmp.Or(r.CheckUndo(), r.checkCurrent()) }

func (r *Run) checkCurrent() error {
	if r.Undoes != 0 {
		return fault.Conflict.New("run %d is the undo of run %d; to try what is left, undo that run again", r.ID, r.Undoes)
	}
	if r.ReplacedBy != 0 {
		return fault.Conflict.New("run %d has taken the place of run %d; go on with that one", r.ReplacedBy, r.ID)
	}
	return nil
}

// Replace has a repeat take over from a stopped run, so that only one of them can do the pending payloads.
func Replace(change *engine.Change, run *Run, repeat uint64) error {
	if run == nil {
		return nil // it has been purged since the repeat was planned
	}
	err := run.CheckRepeat()
	if err == nil && run.State == Stopped {
		ledger{change, run.ID}.edit(func(run *Run) {
			run.ReplacedBy, run.Reason = repeat, fmt.Sprintf("run %d has taken its place", repeat)
		})
	}
	return err
}

// Stop keeps further payloads from beginning.
func Stop(change *engine.Change, run *Run, reason string) error {
	err := run.CheckStop()
	if err == nil {
		ledger{change, run.ID}.edit(func(run *Run) { run.State, run.Reason = Stopped, reason })
	}
	return err
}

// Resume undoes Stop, and ends a trial.
func Resume(change *engine.Change, run *Run) error {
	err := run.CheckOpen()
	if err == nil && run.State == Stopped {
		ledger{change, run.ID}.edit(func(run *Run) {
			run.Trial = 0
			run.resume(change.Now)
		})
	}
	return err
}

// Pace changes the in-flight limit and the rate.
func Pace(change *engine.Change, run *Run, inFlight int, rate float64) error {
	plan := run.Plan
	plan.InFlight, plan.Rate = inFlight, rate
	if err := run.CheckOpen(); err != nil {
		return err
	}
	if err := plan.Check(); err != nil {
		return err
	}
	if plan.Runner == Serial && inFlight != 1 {
		return fault.Invalid.New("the serial runner works one payload at a time")
	}
	ledger{change, run.ID}.edit(func(run *Run) { run.Plan = plan })
	return nil
}

// Retry makes the wanted failed payloads pending. A completed run then runs again; a stopped one stays
// stopped if other payloads are pending, since it was stopped for them.
func Retry(change *engine.Change, run *Run, wanted func(*Failure) bool) (count int, err error) {
	if err := run.CheckRetry(); err != nil {
		return 0, err
	}
	l := ledger{change, run.ID}
	for failure := range Failures(change.Tx, run.ID) {
		if wanted(failure) {
			l.set(failure.Item, itemState{Instance: l.state(failure.Item).Instance, Status: Pending, HasFailed: true})
			count++
		}
	}
	if count == 0 {
		return 0, fault.NotFound.New("no payload of run %d failed with that cause", run.ID)
	}
	if run.Pending() == 0 {
		l.edit(func(run *Run) { run.resume(change.Now) })
	}
	return count, nil
}
