package service

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// MaxTasksAtOnce bounds one request's decisions.
const MaxTasksAtOnce = 5000

// decided is an Outcome before its instance has come to rest.
type decided struct {
	api.Outcome
	InstanceID uint64
}

func (c *call) completeTasks(request api.CompleteRequest) ([]api.Outcome, error) {
	if err := checkComment(request.Comment); err != nil {
		return nil, err
	}
	if len(request.Tasks) == 0 || len(request.Tasks) > MaxTasksAtOnce {
		return nil, fault.Invalid.New("name between 1 and %d tasks", MaxTasksAtOnce)
	}
	for _, shown := range request.Tasks {
		if err := c.refreshReleasesOf(shown.ID); err != nil {
			return nil, err
		}
	}
	checked, err := c.runRequiredRules(request)
	if err != nil {
		return nil, err
	}

	results, err := c.decideAll(request, checked)
	if err != nil {
		return nil, err
	}
	var ids []uint64
	for _, result := range results {
		ids = append(ids, result.InstanceID)
	}
	if err := c.settle(request.NoWait, ids...); err != nil {
		return nil, err
	}
	return read(c, func(in *view) ([]api.Outcome, error) {
		outcomes := make([]api.Outcome, len(results))
		launched := in.launchedByPayload()
		for i, result := range results {
			if outcomes[i] = result.Outcome; result.InstanceID != 0 && !request.DryRun {
				outcomes[i].Instance = new(in.caused(result.InstanceID))
				outcomes[i].Warnings = in.warnOfTrouble(launched[outcomes[i].Instance.Payload])
			}
		}
		return outcomes, nil
	})
}

func (c *call) decideAll(request api.CompleteRequest, checked map[string]*ruleChecks) ([]decided, error) {
	decide := func(change *engine.Change, tasks []api.Shown) ([]decided, error) {
		results := make([]decided, len(tasks))
		for i, shown := range tasks {
			results[i].Task = shown.ID
			err := change.Tx.Try(func() error { return c.completeTask(change, request, shown, checked[shown.ID], &results[i]) })
			if fault.CodeOf(err) == fault.Internal {
				return nil, err
			} else if err != nil {
				results[i].Error, results[i].InstanceID = err.Error(), 0
			}
		}
		return results, nil
	}
	if request.DryRun {
		return rehearse(c, func(change *engine.Change) ([]decided, error) { return decide(change, request.Tasks) })
	}
	return writeInParts(c, request.Tasks, decide)
}

func (c *call) completeTask(change *engine.Change, request api.CompleteRequest, shown api.Shown, checked *ruleChecks, result *decided) error {
	in := c.over(change.Tx)
	task, err := in.findReview(shown.ID)
	if err != nil {
		return err
	}
	if err := cmp.Or(in.checkClaim(task.Task), in.checkOutsider(task)); err != nil {
		return err
	}
	step := in.versionOf(task.Instance).Step(task.Step)
	if step.Task.Approval && !in.opensPayload(task.Task) {
		return fault.Denied.New("%s may no longer read %s, and so cannot decide on it", c.user.Name, in.payloadPath(task.Instance))
	}
	route, err := flow.PickRoute(step.Task, request.Route)
	if err != nil {
		return err
	}
	if err := in.checkRequired(task, route, checked); err != nil {
		return err
	}
	result.FieldErrors = fieldErrors(step.Task, route, request)
	_, err = change.Decide(task, engine.Decision{
		By: c.by, Admin: c.user.Admin, Revision: shown.Revision, Route: request.Route, Comment: request.Comment, Fields: request.Fields,
	})
	if unseen, is := errors.AsType[*engine.Unseen](err); is {
		return in.explainUnseen(task, unseen)
	} else if err != nil {
		return err
	}
	result.InstanceID = task.Instance.ID
	c.keepDecision(change, task.Task, step, route, request.Comment, task.Revision)
	return nil
}

// explainUnseen adds what has changed to the refusal of a decision.
func (in *view) explainUnseen(task *engine.Review, unseen *engine.Unseen) error {
	const listed = 10
	var edits []api.Difference
	if in.opensPayload(task.Task) {
		edits = in.editsSince(task, unseen.Revision)
	}
	var message strings.Builder
	message.WriteString(unseen.Error())
	for _, edit := range edits[:min(len(edits), listed)] {
		fmt.Fprintf(&message, "\n  %s %s", edit.Kind, cmp.Or(path.Join(edit.Path, edit.Property), task.Instance.Payload))
		if edit.Property != "" || edit.Before != "" && edit.After != "" {
			fmt.Fprintf(&message, ": %.200q → %.200q", edit.Before, edit.After)
		}
	}
	if len(edits) > listed {
		fmt.Fprintf(&message, "\n  and %d more", len(edits)-listed)
	}
	return fault.Conflict.New("%s\nread it again with `wftui task show %s`; it is now at the revision %s",
		&message, engine.VisitID(task.Instance.ID, task.ID), task.Revision)
}

// fieldErrors says what is wrong with each field, for a form to show in place.
func fieldErrors(rules model.Task, route *model.Branch, request api.CompleteRequest) map[string]string {
	problems := map[string]string{}
	for _, field := range rules.Form {
		if value, err := field.Parse(request.Fields[field.Name]); err != nil {
			problems[field.Name] = err.Error()
		} else if value.IsNull() && field.Required && (route == nil || !route.Refuses) {
			problems[field.Name] = "this is required"
		}
	}
	return problems
}
