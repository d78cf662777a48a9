package service

import (
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// turningPoint is a person's decision on a task, or an edit that has voided one.
type turningPoint struct {
	flow.Entry
	version   *catalog.Version
	sendsBack bool // it ends a round
}

func (t *turningPoint) present() *api.Event {
	if t == nil {
		return nil
	}
	return &presentHistory(t.version, []flow.Entry{t.Entry})[0]
}

// turningPoints returns those of a request and of all its containers' children, oldest first.
func (in *view) turningPoints(request uint64) []turningPoint {
	return remember(&in.known.turningPoints, request, func() (points []turningPoint) {
		for ids := []uint64{request}; len(ids) > 0; ids = ids[1:] {
			if instance := engine.Get(in.r, ids[0]); instance != nil {
				points, ids = append(points, in.ownTurningPoints(instance)...), append(ids, instance.Children...)
			}
		}
		slices.SortStableFunc(points, func(a, b turningPoint) int { return a.Time.Compare(b.Time) })
		return points
	})
}

func (in *view) ownTurningPoints(instance *flow.Instance) (points []turningPoint) {
	version := in.versionOf(instance)
	if version == nil {
		return nil
	}
	for _, entry := range engine.RecentHistory(in.r, instance) {
		point, step := turningPoint{Entry: entry, version: version}, version.Step(entry.Step)
		switch {
		case entry.Kind == flow.SteppedBack || entry.Kind == flow.ApprovalVoided:
			point.sendsBack = true
		case step == nil || !step.IsTask() || entry.Kind != flow.StepCompleted && entry.Kind != flow.TaskApproved:
			continue
		default:
			route := step.Task.Route(entry.Route)
			point.sendsBack = step.Task.Approval && route != nil && route.Refuses
		}
		points = append(points, point)
	}
	return points
}

// roundOf counts from 1. Revising belongs to the round that asked for it.
func (in *view) roundOf(task *engine.Review) (round int, resubmits bool) {
	round = 1
	for _, point := range in.turningPoints(task.Request.ID()) {
		if point.sendsBack {
			round++
		}
	}
	step := in.versionOf(task.Instance).Step(task.Step)
	if round == 1 || step.Task.Approval {
		return round, false
	}
	model.Search(step.Successors(), in.engine.Models.Children(in.r), func(ahead *model.Step) bool {
		resubmits = resubmits || ahead.Task.Approval
		return !resubmits
	})
	return round - 1, resubmits
}

// showSendingBack says why a request came back, and what its author has answered.
func (in *view) showSendingBack(review *api.Review, task *engine.Review) {
	var sentBack, answer *turningPoint
	for _, point := range in.turningPoints(task.Request.ID()) {
		if point.sendsBack {
			sentBack, answer = &point, nil
		} else if sentBack != nil && !point.version.Step(point.Step).Task.Approval {
			answer = &point
		}
	}
	review.SentBack, review.Answer = sentBack.present(), answer.present()
}

// lastReview returns the caller's last decision in a task's request, and the manifest that it was on.
// Without one, it looks for a refusal of theirs that an earlier request has left on the page.
func (in *view) lastReview(task *engine.Review) (*turningPoint, *manifest.Manifest) {
	requests := []uint64{task.Request.ID()}
	for _, refusal := range slices.Backward(gate.Refusals(in.r, task.Manifest)) {
		if refusal.By == in.user.Name {
			requests = append(requests, refusal.Request)
		}
	}
	for _, request := range requests {
		for _, point := range slices.Backward(in.turningPoints(request)) {
			if point.By.User != in.user.Name {
				continue
			}
			if decided := gate.Kept(in.r, request, point.Revision); decided != nil {
				return &point, decided
			}
		}
	}
	return nil, nil
}
