package service

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

// findRelease returns a release that the caller may see.
func (in *view) findRelease(name string) (*release.Release, error) {
	if r := release.Get(in.r, name); r != nil && in.seesRelease(r) {
		return r, nil
	}
	return nil, release.NotFound(name)
}

func (in *view) seesRelease(r *release.Release) bool {
	switch {
	case in.user.Admin || slices.Contains(r.Owners(), in.user.Name):
		return true
	case r.Scope == "": // any author may fill it
		return len(in.user.Roots(access.Write)) > 0
	default:
		return in.user.Can(access.Read, r.Scope) || r.Need(in.r, in.user, access.Read) == nil || in.reviewsRelease(r)
	}
}

// reviewsRelease reports whether a task of the caller's shows them all of a release.
func (in *view) reviewsRelease(r *release.Release) bool {
	for _, instance := range engine.Lineage(in.r, r.Origin.Request) {
		for token := range engine.OpenTasks(instance) {
			if in.standsFor(token.Task.Assignee) && in.opensRelease(engine.Task{Instance: instance, Token: token}) {
				return true
			}
		}
	}
	return false
}

// opensRelease is opensPayload for a release.
func (in *view) opensRelease(task engine.Task) bool {
	if in.user.Admin || !task.CameThroughGrant() {
		return true
	}
	r, holder := in.engine.RequestOf(in.r, task.Instance).Release(), access.Identify(in.r, task.Task.Assignee)
	return r != nil && holder != nil && r.Need(in.r, holder, access.Read) == nil
}

// reviewsInRelease reports whether a node is in a release that the caller has a task on.
func (in *view) reviewsInRelease(path string) bool {
	document, _ := content.Split(path)
	for _, claim := range gate.Claims(in.r) {
		paths := remember(&in.known.releases, claim.Release, func() map[string]bool {
			published := map[string]bool{}
			if r := release.Get(in.r, claim.Release); in.reviewsRelease(r) {
				for _, entry := range r.Drawing(in.r).Manifest.Entries {
					published[entry.Path] = entry.Action == manifest.Publish
				}
			}
			return published
		})
		if paths[document] {
			return true
		}
	}
	return false
}

// readerOf returns a test of whether the caller may be shown one of a release's paths.
func (in *view) readerOf(r *release.Release) func(path string) bool {
	reviews := !in.user.Admin && in.reviewsRelease(r)
	return func(path string) bool { return reviews || in.user.Can(access.Read, path) }
}

var releaseActions = []api.Action{
	api.ActionEditRelease, api.ActionSubmitRelease, api.ActionRescheduleRelease, api.ActionCancelRelease, api.ActionRollBackRelease,
}

// checkReleaseAction says why the caller may not take an action on a release.
func (in *view) checkReleaseAction(action api.Action, r *release.Release) error {
	right := access.Write
	var wrongState error
	switch action {
	case api.ActionRescheduleRelease:
		right, wrongState = access.Publish, r.CheckReschedulable()
	case api.ActionRollBackRelease:
		right, wrongState = access.Publish, r.CheckLive()
	case api.ActionCancelRelease:
		wrongState = r.CheckCancellable()
		// Once a take-down is agreed, no author can call it off, and neither can anybody else's launch be.
		if r.IsFixed() && (r.TakesDown || r.WithdrawsAll || !slices.Contains(r.Owners(), in.user.Name)) {
			right = access.Publish
		}
	case api.ActionSubmitRelease:
		if in.revisionTask(r) == nil {
			wrongState = r.CheckSubmittable()
		}
	default:
		wrongState = r.CheckEditable()
	}
	if wrongState != nil || r.Scope != "" && in.user.Can(right, r.Scope) && r.IsFixed() {
		return wrongState
	}
	return r.Need(in.r, in.user, right)
}

// releaseFor returns a release on which the caller may take an action.
func (in *view) releaseFor(action api.Action, name string) (*release.Release, error) {
	r, err := in.findRelease(name)
	if err != nil {
		return nil, err
	}
	return r, in.checkReleaseAction(action, r)
}

// revisionTask returns the caller's task in a release that is in review, if that only hands it on.
func (in *view) revisionTask(r *release.Release) *engine.Task {
	if r.State != release.InReview {
		return nil
	}
	for _, instance := range engine.Lineage(in.r, r.Origin.Request) {
		for token := range engine.OpenTasks(instance) {
			rules := in.versionOf(instance).Step(token.Step).Task
			if token.Task.Assignee == in.user.Name && !rules.Approval && len(rules.Routes) <= 1 {
				return &engine.Task{Instance: instance, Token: token}
			}
		}
	}
	return nil
}

// release tells of a change of a release, unless only its job has moved on.
func (a announcement) release(change storage.Change[release.Release]) {
	before, after := change.Old, change.New
	if after == nil || before != nil && (before.Job.Staged != after.Job.Staged || before.Untidy && after.Untidy && before.State == after.State) {
		return
	}
	for _, owner := range after.Owners() {
		a.to(owner, api.TopicContent)
	}
	a.content(after.Scope, false)
	a.toFollowersBelow(cmp.Or(after.Scope, "/"), api.TopicContent)
}
