package service

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
)

// payloadOf returns a task's payload, or nil for a URL.
func (in *view) payloadOf(task engine.Task) (*repository.Payload, error) {
	if !task.Instance.HasContent() {
		return nil, nil
	}
	return in.engine.PayloadOf(in.r, task.Instance)
}

// changedByOthers reports whether anyone but the caller has changed a task's payload since it opened.
func (c *call) changedByOthers(task engine.Task, payload *repository.Payload) bool {
	opened := task.Task.Opened
	return payload != nil && payload.Revision != opened.Revision &&
		(payload.EditedByOthers(c.user.Name, opened.Edit) || payload.LastEdit() <= opened.Edit) // a grant can bring an asset in
}

func (in *view) presentTask(task engine.Task, payload *repository.Payload) api.Task {
	instance, version := task.Instance, in.versionOf(task.Instance)
	step := version.Step(task.Step)
	shown := api.Task{
		ID: engine.VisitID(instance.ID, task.ID), Instance: formatID(instance.ID), Model: instance.Model, ModelTitle: version.Title,
		Step: step.ID, Title: step.Title, Payload: instance.Payload, Initiator: instance.Initiator.User,
		Assignee: task.Task.Assignee, ClaimedBy: in.claimant(task), Routes: step.Task.RouteNames(),
		Changed: step.Task.Approval && in.changedByOthers(task, payload), Created: task.Since, Due: optionalTime(task.Deadline),
		Priority: instance.Variables["priority"].String(), Variables: in.variablesOf(instance),
		Approvals: step.Task.Approvals, Actions: api.Permits{},
	}
	if payload != nil {
		shown.Revision, shown.PayloadTitle = payload.Revision, payload.Root.Title()
		shown.Priority = cmp.Or(shown.Priority, payload.Root.Body().Props["priority"].Text())
		in.followTask(task)
	}
	shown.ApproveRoute, shown.RejectRoute = shortcuts(step.Task.Routes)
	shown.Form = presentForm(step.Task.Form)
	for _, vote := range task.Task.Votes {
		if vote.Revision == shown.Revision || vote.Revision == "" {
			shown.ApprovedBy = append(shown.ApprovedBy, vote.By.User)
		}
	}
	if in.user.Admin {
		shown.Unattended = in.unattended(task)
	}
	for _, action := range taskActions {
		shown.Actions[action] = permitOf(in.checkTaskAction(action, task, shown.Revision))
	}
	return shown
}

func presentForm(form []model.Field) (fields []api.Field) {
	for _, field := range form {
		fields = append(fields, api.Field{
			Name: field.Name, Type: api.FieldType(field.Type), Label: field.Label, Required: field.Required, Options: field.Options,
		})
	}
	return fields
}

// shortcuts picks the routes that one key may stand for.
func shortcuts(routes []*model.Branch) (approve, reject string) {
	agreeing := slices.DeleteFunc(slices.Clone(routes), func(b *model.Branch) bool { return b.Refuses })
	for _, route := range routes {
		switch {
		case route.Refuses:
			reject = cmp.Or(reject, route.Route)
		case len(agreeing) == 1 || strings.EqualFold(route.Route, "approve"):
			approve = route.Route
		}
	}
	return approve, reject
}

func (in *view) showTask(request api.TaskRequest) (api.TaskDetail, error) {
	task, err := in.findTask(request.ID)
	if err != nil {
		return api.TaskDetail{}, err
	}
	payload, err := in.payloadOf(task)
	if err != nil {
		return api.TaskDetail{}, err
	}
	version, history := in.versionOf(task.Instance), engine.History(in.r, task.Instance)
	detail := api.TaskDetail{
		Task: in.presentTask(task, payload), History: presentHistory(version, history),
		Diagram: diagramOf(version.Model, task.Instance, history), Values: data.Map{}, Draft: in.draftOf(task),
	}
	if payload != nil {
		detail.Preview = new(in.preview(payload))
		detail.Edits = in.editsSince(payload, cmp.Or(task.Instance.Voided, task.Task.Opened.Revision))
	}
	for _, field := range version.Step(task.Step).Task.Form {
		value := task.Instance.Variables[field.Name]
		if field.ToPayload && payload != nil {
			value = detail.Preview.Properties[field.Name]
		}
		if !value.IsNull() {
			detail.Values[field.Name] = value
		}
	}
	return detail, nil
}

// editsSince compares a payload with one of its kept revisions.
func (in *view) editsSince(payload *repository.Payload, revision string) []api.Difference {
	if earlier := repository.Kept(in.r, payload, revision); earlier != nil && revision != payload.Revision {
		return append(differences(earlier, payload.Root), in.assetEditsSince(payload, revision)...)
	}
	return nil
}
