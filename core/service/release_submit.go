package service

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// defaultReleaseModel has the group reviewers decide with Approve or Reject.
const defaultReleaseModel = "request_for_activation"

// preparedRelease is a submission that has been worked out beside the commit loop.
type preparedRelease struct {
	release *release.Release
	drawing *release.Drawing
	revised bool // it is in review already, and is only handed back to its reviewers
}

func (c *call) submitRelease(request api.SubmitReleaseRequest) (api.SubmittedRelease, error) {
	if err := cmp.Or(checkComment(request.Comment), c.checkOverride(request.Override)); err != nil {
		return api.SubmittedRelease{}, err
	}
	prepared, err := read(c, func(in *view) (preparedRelease, error) { return in.prepareRelease(request) })
	if err == nil && prepared.revised {
		err = c.engine.RefreshRelease(c.ctx, request.Name)
	}
	if err != nil {
		return api.SubmittedRelease{}, err
	}
	id, err := write(c, func(change *engine.Change) (uint64, error) {
		if prepared.revised {
			return c.handBack(change, request)
		}
		return c.openRelease(change, request, prepared)
	})
	instance, err := c.settled(id, request.NoWait, err)
	if err != nil {
		return api.SubmittedRelease{}, err
	}
	return read(c, func(in *view) (api.SubmittedRelease, error) {
		r := release.Get(in.r, request.Name)
		shown := in.presentRelease(r, &r.Drawing(in.r).Manifest)
		reads := in.readerOf(r)
		for _, overlap := range r.Overlaps(in.r) { // any other conflict would have stopped the submission
			if reads(overlap.Path) {
				shown.Conflicts = append(shown.Conflicts, api.ReleaseConflict(overlap))
			}
		}
		return api.SubmittedRelease{Release: shown, Request: instance}, nil
	})
}

func (in *view) prepareRelease(request api.SubmitReleaseRequest) (prepared preparedRelease, err error) {
	if in.isRepeat() {
		return prepared, nil
	}
	r, err := in.releaseFor(api.ActionSubmitRelease, request.Name)
	if err != nil || in.revisionTask(r) != nil {
		return preparedRelease{revised: true}, err
	}
	version, err := in.modelToStart(cmp.Or(request.Model, defaultReleaseModel))
	if err == nil {
		err = in.variableCheck(version)(request.Variables)
	}
	if err != nil {
		return prepared, err
	}
	submission := in.engine.SubmissionTo(in.r, version, in.by, request.Override)
	if submission.At, submission.Until, err = in.readTimes(request.At, request.Until, time.Time{}, time.Time{}); err != nil {
		return prepared, err
	}
	prepared.release, prepared.drawing, err = engine.PrepareRelease(in.r, r, submission, engine.Instant(in.now))
	return prepared, err
}

func (c *call) openRelease(change *engine.Change, request api.SubmitReleaseRequest, prepared preparedRelease) (uint64, error) {
	version, err := c.over(change.Tx).modelToStart(prepared.release.Model())
	if err != nil {
		return 0, err
	}
	if failed := release.Get(change.Tx, request.Name); failed.State == release.InReview && failed.Problem != "" {
		if err := change.Terminate(failed.Origin.Request, c.by, "its release was submitted again"); err != nil {
			return 0, err
		}
	}
	if err := new(*prepared.release).Open(change.Tx, prepared.drawing); err != nil {
		return 0, err
	}
	origin := flow.Instance{Payload: model.ReleasePayload(request.Name), Initiator: c.by, Override: request.Override}
	instance, err := change.Start(version, origin, flow.Start{Variables: request.Variables, Comment: request.Comment})
	if err != nil {
		return 0, err
	}
	if request.Override != "" {
		c.audit(change, origin.Payload, fmt.Sprintf("instance %d of %s, with an override: %s", instance.ID, version.ID, request.Override))
	}
	return instance.ID, nil
}

// handBack completes the task in which the caller was to revise a release.
func (c *call) handBack(change *engine.Change, request api.SubmitReleaseRequest) (uint64, error) {
	in := c.over(change.Tx)
	r := release.Get(change.Tx, request.Name)
	task := in.revisionTask(r)
	if task == nil || request.Model != "" && model.CanonicalID(request.Model) != r.Model() {
		return 0, fault.Conflict.New("the release %s is in review in instance %d of %s", r.Name, r.Origin.Request, r.Model())
	}
	at, until, err := in.readTimes(request.At, request.Until, r.At, r.Until)
	if err != nil {
		return 0, err
	}
	if !at.Equal(r.At) || !until.Equal(r.Until) {
		onlyLater := at.After(r.At) && until.Equal(r.Until)
		if r.IsFixed() || !onlyLater && in.engine.RequestOf(in.r, task.Instance).HasFinalApproval() { // some reviewer will not see the new times
			if err := in.checkReleaseAction(api.ActionRescheduleRelease, r); err != nil {
				return 0, err
			}
		}
		if err := r.Reschedule(change.Gate(), at, until); err != nil {
			return 0, err
		}
	}
	shown := api.Shown{ID: engine.VisitID(task.Instance.ID, task.ID)}
	return r.Origin.Request, c.completeTask(change, api.CompleteRequest{Comment: request.Comment}, shown, nil, new(decided))
}

// readTimes reads when a release is to go live and to end. For one that is not written, it returns the present value.
func (in *view) readTimes(writtenAt, writtenUntil string, at, until time.Time) (_, _ time.Time, err error) {
	if writtenAt != "" {
		if at, err = in.readFuture(writtenAt); err != nil {
			return at, until, err
		}
	}
	if strings.EqualFold(writtenUntil, api.Never) {
		until = time.Time{}
	} else if writtenUntil != "" {
		until, err = in.readFuture(writtenUntil)
	}
	return at, until, err
}

// readFuture reads a time with its zone, how long from now, or "now". It refuses one that lies well in the
// past, since a mistyped year would otherwise publish or withdraw at once.
func (in *view) readFuture(written string) (time.Time, error) {
	moment, err := text.ParseMoment(written)
	if ahead, notDuration := text.ParseDuration(written); notDuration == nil || strings.EqualFold(written, "now") {
		moment, err = in.now.Add(ahead), nil
	}
	if err == nil && moment.Before(in.now.Add(-model.Leeway)) {
		return time.Time{}, fault.Invalid.New("%.80q has passed; give a later time, or \"now\"", written)
	}
	return engine.Instant(moment), err
}
