package service

import (
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
)

// drive has this process work a run, and shows the run once it rests.
func (c *call) drive(id uint64, noWait bool) (api.Run, error) {
	rested := c.runs.Drive(id)
	if !noWait {
		ctx, stop := c.untilDrained()
		defer stop()
		if err := rested(ctx); err != nil {
			return api.Run{}, err
		}
	}
	run, err := c.showRunNow(id)
	if run.State == api.RunRunning && !c.isScheduled() {
		run.Notice = "the rest of the run goes on while `wftui serve`, the console or `wftui bulk resume` runs"
	}
	if err == nil && !noWait {
		run.Undelivered, err = c.undeliveredOfRun(id)
	}
	return run, err
}

func (c *call) showRunNow(id uint64) (api.Run, error) {
	return read(c, func(in *view) (api.Run, error) { return in.showRun(api.RunRequest{ID: formatID(id)}) })
}

func (c *call) awaitRun(request api.RunRequest) (api.Run, error) {
	run, err := read(c, func(in *view) (*bulk.Run, error) { return in.findRun(request.ID) })
	if err != nil {
		return api.Run{}, err
	}
	if run.Undoes != 0 { // the request that began it works it
		return c.showRunNow(run.ID)
	}
	return c.drive(run.ID, false)
}

func (c *call) controlRun(request api.ControlRunRequest) (api.Run, error) {
	id, err := write(c, func(change *engine.Change) (uint64, error) {
		run, err := c.over(change.Tx).findRun(request.ID)
		if err != nil {
			return 0, err
		}
		c.audit(change, "run "+request.ID, string(request.Action))
		return run.ID, c.applyToRun(change, run, request)
	})
	switch {
	case err != nil:
		return api.Run{}, err
	case request.Action == api.ActionStop || request.Action == api.ActionPace:
		return c.showRunNow(id)
	default:
		return c.drive(id, request.NoWait)
	}
}

func (c *call) applyToRun(change *engine.Change, run *bulk.Run, request api.ControlRunRequest) error {
	if request.InFlight != nil || request.Rate != nil {
		if err := bulk.Pace(change, run, valueOr(request.InFlight, run.InFlight), valueOr(request.Rate, run.Rate)); err != nil {
			return err
		}
	}
	switch request.Action {
	case api.ActionPace:
		return run.CheckOpen()
	case api.ActionStop:
		return bulk.Stop(change, run, fmt.Sprint("stopped by ", c.by.User))
	case api.ActionResume:
		return bulk.Resume(change, run)
	case api.ActionRetry:
		_, err := bulk.Retry(change, run, func(f *bulk.Failure) bool {
			return (request.Step == "" || f.Step == request.Step) && (strings.Contains(f.Cause, request.Cause) || strings.Contains(f.Message, request.Cause))
		})
		return err
	default:
		return fault.Invalid.New("%.80q is not an action on a run", request.Action)
	}
}

func valueOr[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}
