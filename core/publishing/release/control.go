package release

import (
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/review"
)

// CheckReschedulable says why the times of a release cannot be moved.
func (r *Release) CheckReschedulable() error {
	if r.State == Draft {
		return fault.Conflict.New("the release %s is a draft; give its times to `wftui release submit`", r.Name)
	}
	if !r.IsOpen() && r.State != Live {
		return r.wrongState("rescheduled")
	}
	return nil
}

// Reschedule sets the times at which a release goes live and ends. Its approvals stand.
func (r *Release) Reschedule(g gate.Gate, at, until time.Time) error {
	if err := r.CheckReschedulable(); err != nil {
		return err
	}
	switch {
	case r.State == Live && !at.Equal(r.At):
		return fault.Conflict.New("the release %s is live, so only its end can be moved", r.Name)
	case r.Job.Kind == RollBack:
		return fault.Conflict.New("the release %s is being rolled back", r.Name)
	case r.State != Live:
		if err := checkTimes(at, until, g.Now); err != nil {
			return err
		}
	}
	r.dropStage(g.Tx)
	if !at.Equal(r.At) && r.Grounds != nil {
		r.Embargo = time.Time{} // its model has done waiting
	}
	r.At, r.Until = at, until
	switch {
	case r.State == Live:
		r.planEnd()
	case r.Grounds != nil:
		r.Job = Job{Kind: GoLive, Due: r.timeFrom(g.Now), Size: r.Job.Size}
	}
	r.save(g.Tx)
	return nil
}

func (r *Release) planEnd() {
	r.Job = Job{}
	if !r.Until.IsZero() {
		r.Job = Job{Kind: End, Due: r.Until, Size: r.rowCount()}
	}
}

func (r *Release) rowCount() int { return int(r.LastRow + 1 - r.FirstRow) }

// CheckCancellable says why a release cannot be called off.
func (r *Release) CheckCancellable() error {
	if r.State == Live {
		return fault.Conflict.New("the release %s is live; `wftui release rollback` takes it back", r.Name)
	} else if !r.IsOpen() {
		return r.wrongState("cancelled")
	}
	return nil
}

// Cancel calls a release off. The caller ends its instance.
func (r *Release) Cancel(g gate.Gate) error {
	if err := r.CheckCancellable(); err != nil {
		return err
	}
	r.dropStage(g.Tx)
	r.State, r.Job, r.Finished, r.Problem = Cancelled, Job{}, g.Now, ""
	r.save(g.Tx)
	return nil
}

// CheckLive says why a release cannot be rolled back.
func (r *Release) CheckLive() error {
	if r.State != Live {
		return r.wrongState("rolled back")
	}
	return nil
}

// RollBack has a live release taken back now, by somebody who may publish all that this changes.
func (r *Release) RollBack(g gate.Gate, by review.Person, override string) error {
	if err := r.CheckLive(); err != nil {
		return err
	}
	r.dropStage(g.Tx)
	r.Job, r.Problem = Job{Kind: RollBack, Due: g.Now, By: by, Override: override, Size: r.rowCount()}, ""
	r.save(g.Tx)
	return nil
}

// EndNow ends a release that has been approved, as its model asks.
func (r *Release) EndNow(g gate.Gate) {
	if r.State == Live && r.Job.Kind != RollBack || r.State == Scheduled {
		r.dropStage(g.Tx)
		r.Until = g.Now
		if r.State == Live {
			r.planEnd()
		} else {
			r.Job = Job{Kind: GoLive, Due: g.Now} // which finds that it is over
		}
		r.save(g.Tx)
	}
}
