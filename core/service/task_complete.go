package service

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// MaxTasksAtOnce bounds one request's decisions, which commit together.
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
	results, err := writeUnless(request.DryRun, c, func(change *engine.Change) ([]decided, error) {
		results := make([]decided, len(request.Tasks))
		for i, shown := range request.Tasks {
			results[i].Task = shown.ID
			err := change.Tx.Try(func() error { return c.completeTask(change, request, shown, &results[i]) })
			if fault.CodeOf(err) == fault.Internal {
				return nil, err
			} else if err != nil {
				results[i].Error, results[i].InstanceID = err.Error(), 0
			}
		}
		return results, nil
	})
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

func (c *call) completeTask(change *engine.Change, request api.CompleteRequest, shown api.Shown, result *decided) error {
	in := c.over(change.Tx)
	task, err := in.findTask(shown.ID)
	if err != nil {
		return err
	}
	payload, err := in.payloadOf(task)
	if err != nil {
		return err
	}
	step := in.versionOf(task.Instance).Step(task.Step)
	if err := in.checkTaskAction(api.ActionComplete, task, engine.MarkOf(payload).Revision); err != nil {
		return err
	}
	if err := in.checkRevision(task, step, payload, shown.Revision); err != nil {
		return err
	}
	route, err := flow.PickRoute(step.Task, request.Route)
	if err != nil {
		return err
	}
	result.FieldErrors = fieldErrors(step.Task, route, request)
	_, err = change.Decide(task, engine.Decision{By: c.by, Route: request.Route, Comment: request.Comment, Fields: request.Fields, Payload: payload})
	if err != nil {
		return err
	}
	result.InstanceID = task.Instance.ID
	c.keepDecision(change, task, step, route, request.Comment, engine.MarkOf(payload).Revision)
	return nil
}

// checkRevision refuses a decision on anything but what the caller has seen, and shows what changed.
func (in *view) checkRevision(task engine.Task, step *model.Step, payload *repository.Payload, shown string) error {
	const listed = 10
	var message strings.Builder
	switch {
	case payload == nil || shown == payload.Revision:
		return nil
	case shown != "":
		fmt.Fprintf(&message, "%s is no longer at the revision that you saw", payload.Path)
	case step.Task.Approval && in.changedByOthers(task, payload):
		shown = task.Task.Opened.Revision
		fmt.Fprintf(&message, "%s was changed by someone else since this task opened", payload.Path)
	default:
		return nil
	}
	edits := in.editsSince(payload, shown)
	if edits == nil {
		edits = in.editsSince(payload, task.Task.Opened.Revision)
	}
	for _, edit := range edits[:min(len(edits), listed)] {
		fmt.Fprintf(&message, "\n  %s %s", edit.Kind, cmp.Or(strings.Trim(edit.Path+"/"+edit.Property, "/"), payload.Path))
		if edit.Property != "" {
			fmt.Fprintf(&message, ": %.200q → %.200q", edit.Before, edit.After)
		}
	}
	if len(edits) > listed {
		fmt.Fprintf(&message, "\n  and %d more", len(edits)-listed)
	}
	return fault.Conflict.New("%s\nto decide on it as it is now, name the revision %s", &message, payload.Revision)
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
