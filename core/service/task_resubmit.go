package service

import (
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
)

// awaitedMend is a task that only waits for its payload to be mended and sent back to review.
type awaitedMend struct {
	instance uint64
	token    int
	subject  string // the payload's state before an import; see manifest.Manifest
}

// awaitedMends finds those at and below some paths.
func (in *view) awaitedMends(roots []string) (mends []awaitedMend) {
	var users []string
	for assignee := range engine.Assignees(in.r) {
		if principal := access.Get(in.r, assignee); principal != nil && principal.Kind != access.Group {
			users = append(users, assignee)
		}
	}
	for _, task := range engine.Tasks(in.r, users, false, "") {
		within := func(root string) bool { return content.Within(task.Instance.Payload, root) }
		if !task.Instance.HasContent() || !slices.ContainsFunc(roots, within) || !asksOnlyToResubmit(in.versionOf(task.Instance).Step(task.Step)) {
			continue
		}
		review := in.reviewOf(task)
		if _, resubmits := in.roundOf(review); resubmits && review.Manifest != nil {
			mends = append(mends, awaitedMend{task.Instance.ID, task.ID, review.Manifest.Subject})
		}
	}
	return mends
}

// asksOnlyToResubmit reports whether a step is the requester's own, with nothing to choose or fill in.
func asksOnlyToResubmit(step *model.Step) bool {
	rules := step.Task
	return step.Assignee == model.Initiator && len(rules.Routes) <= 1 && !rules.RequiresChecks() &&
		!slices.ContainsFunc(rules.Form, func(field model.Field) bool { return field.Required })
}

// resubmitMended completes the tasks whose payloads an import has just changed, and returns those payloads.
func (c *call) resubmitMended(change *engine.Change, mends []awaitedMend, decide func(payload string) engine.Decision) (payloads []string, err error) {
	for _, mend := range mends {
		task, open := openTask(change.Tx, mend.instance, mend.token)
		if !open {
			continue
		}
		review := c.over(change.Tx).reviewOf(task)
		if review.Manifest == nil || review.Manifest.Subject == mend.subject {
			continue
		}
		err := change.Tx.Try(func() error {
			_, err := change.Decide(review, decide(task.Instance.Payload))
			return err
		})
		if err == nil {
			payloads = append(payloads, task.Instance.Payload)
		} else if fault.CodeOf(err) == fault.Internal { // after any other, the task stays with its person
			return nil, err
		}
	}
	return payloads, nil
}
