package service

import (
	"iter"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple decision
//msgp:newtime
//msgp:timezone utc

// decision is a completed task, filed under whoever completed it.
type decision struct {
	User     string
	Number   uint64
	Time     time.Time
	Instance uint64
	Token    int
	Model    string
	Title    string
	Payload  string
	Route    string
	Comment  string
	Revision string
}

const decisionNumbers storage.Sequence = "decision"

var (
	decisions           = storage.NewTable("decision", func(d *decision) string { return storage.Fields(d.User) + storage.Descending(d.Number) })
	decisionsPerUser    = decisions.Counter("user", func(d *decision, keys *storage.Keys) { keys.Add(d.User) })
	decisionsByInstance = decisions.Index("instance", func(d *decision, keys *storage.Keys) { keys.Add(storage.Ascending(d.Instance)) })
)

func (c *call) keepDecision(change *engine.Change, task engine.Task, step *model.Step, route *model.Branch, comment, revision string) {
	kept := &decision{
		User: c.user.Name, Number: decisionNumbers.Next(change.Tx), Time: change.Now, Instance: task.Instance.ID, Token: task.ID,
		Model: task.Instance.Model, Title: step.Title, Payload: task.Instance.Payload, Comment: comment, Revision: revision,
	}
	if route != nil {
		kept.Route = route.Route
	}
	decisions.Insert(change.Tx, kept)
}

func (in *view) listDecisions(paging api.Paging) (api.Page[api.Decision], error) {
	list := func(after string) iter.Seq2[string, *decision] {
		return decisions.Scan(in.r, storage.Range{Prefix: storage.Fields(in.user.Name)}.After(after))
	}
	count := func() int { return decisionsPerUser.Sum(in.r, in.user.Name) }
	return pageOf(paging, list, count, func(d *decision) api.Decision {
		shown := api.Decision{
			Time: d.Time, Task: engine.VisitID(d.Instance, d.Token), Instance: formatID(d.Instance), Model: d.Model,
			Title: d.Title, Payload: d.Payload, Route: d.Route, Comment: d.Comment, Revision: d.Revision,
		}
		if instance := engine.Get(in.r, d.Instance); instance != nil {
			shown.State = api.State(instance.State)
		}
		return shown
	})
}
