package service

import (
	"cmp"
	"fmt"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
)

// controlRelease takes an action on a release, logs it, and waits for what follows.
func (c *call) controlRelease(action api.Action, name, detail string, act func(*engine.Change, *release.Release) error) (api.Release, error) {
	_, err := write(c, func(change *engine.Change) (api.None, error) {
		r, err := c.over(change.Tx).releaseFor(action, name)
		if err != nil {
			return api.None{}, err
		}
		c.audit(change, model.ReleasePayload(name), detail)
		change.RushRelease(name)
		return api.None{}, act(change, r)
	})
	if err != nil {
		return api.Release{}, err
	}
	return c.shownRelease(name)
}

func (c *call) rescheduleRelease(request api.RescheduleRequest) (api.Release, error) {
	if request.At == "" && request.Until == "" {
		return api.Release{}, fault.Invalid.New("give a new time for the release to go live, or to end")
	}
	detail := fmt.Sprintf("at %q, until %q", request.At, request.Until)
	return c.controlRelease(api.ActionRescheduleRelease, request.Name, detail, func(change *engine.Change, r *release.Release) error {
		at, until, err := c.over(change.Tx).readTimes(request.At, request.Until, r.At, r.Until)
		if err != nil {
			return err
		}
		modelWaits := r.State == release.Scheduled && r.AwaitsWorkflow()
		if err := r.Reschedule(change.Gate(), at, until); err != nil || !modelWaits || request.At == "" {
			return err
		}
		return change.Reschedule(r.Origin.Request, c.by, at)
	})
}

func (c *call) cancelRelease(request api.ReleaseRequest) (api.Release, error) {
	return c.controlRelease(api.ActionCancelRelease, request.Name, "", func(change *engine.Change, r *release.Release) error {
		if err := r.Cancel(change.Gate()); err != nil {
			return err
		}
		return change.Terminate(r.Origin.Request, c.by, "its release was cancelled by "+c.by.User)
	})
}

func (c *call) rollBackRelease(request api.RollBackReleaseRequest) (api.Release, error) {
	if err := c.checkOverride(request.Override); err != nil {
		return api.Release{}, err
	}
	planned, err := read(c, func(in *view) (api.Release, error) { return in.planRollBack(request) })
	if err != nil || request.DryRun {
		return planned, err
	}
	return c.controlRelease(api.ActionRollBackRelease, request.Name, request.Override, func(change *engine.Change, r *release.Release) error {
		override := request.Override
		if c.user.Admin { // nobody else may use the one that the release was submitted with
			override = cmp.Or(override, r.Origin.Override)
		}
		return r.RollBack(change.Gate(), review.Person(c.by), override)
	})
}

// planRollBack also checks the right to publish what went along with the members.
func (in *view) planRollBack(request api.RollBackReleaseRequest) (api.Release, error) {
	if in.isRepeat() || in.user.Admin && !request.DryRun {
		return api.Release{}, nil
	}
	r, err := in.releaseFor(api.ActionRollBackRelease, request.Name)
	if err != nil {
		return api.Release{}, err
	}
	undo, err := r.PlanUndo(in.r, release.RollBack)
	if err != nil {
		return api.Release{}, err
	}
	for _, entry := range undo.Plan.Manifest.Entries {
		if err := in.user.Need(access.Publish, entry.Path); err != nil {
			return api.Release{}, err
		}
	}
	shown := in.presentRelease(r, &r.Drawing(in.r).Manifest)
	showUndo(&shown, &undo.Plan, in.readerOf(r))
	return shown, nil
}
