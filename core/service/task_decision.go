package service

import (
	"iter"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/task"
)

func (c *call) keepDecision(change *engine.Change, decided engine.Task, step *model.Step, route *model.Branch, comment, revision string) {
	decision := task.Decision{
		User: c.user.Name, Time: change.Now, Instance: decided.Instance.ID, Token: decided.ID,
		Model: decided.Instance.Model, Title: step.Title, Payload: decided.Instance.Payload, Comment: comment, Revision: revision,
	}
	if in := c.over(change.Tx); !in.opensPayload(decided) {
		decision.Payload = in.payloadPath(decided.Instance)
	}
	if route != nil {
		decision.Route = route.Route
	}
	task.RecordDecision(change.Tx, decision)
}

func (in *view) listDecisions(paging api.Paging) (api.Page[api.Decision], error) {
	list := func(after string) iter.Seq2[string, *task.Decision] { return task.Decisions(in.r, in.user.Name, after) }
	count := func() int { return task.CountDecisions(in.r, in.user.Name) }
	return pageOf(paging, list, count, in.presentDecision)
}

func (in *view) presentDecision(d *task.Decision) api.Decision {
	shown := api.Decision{
		Time: d.Time, Task: engine.VisitID(d.Instance, d.Token), Instance: formatID(d.Instance), Model: d.Model,
		Title: d.Title, Payload: d.Payload, Route: d.Route, Comment: d.Comment, Revision: d.Revision,
	}
	if instance := engine.Get(in.r, d.Instance); instance != nil {
		shown.State, shown.PayloadTitle = api.State(instance.State), in.payloadTitle(instance)
	}
	return shown
}
