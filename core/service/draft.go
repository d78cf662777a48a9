package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple draft

// draft is a task's form as one user has typed it so far.
type draft struct {
	Task, User     string
	Route, Comment string
	Fields         map[string]string
}

var drafts = storage.NewTable("draft", func(d *draft) string { return storage.Fields(d.Task, d.User) })

func (c *call) saveDraft(request api.DraftRequest) (api.None, error) {
	c.request.ID = "" // saving twice is harmless, and not worth a receipt for every key press
	return write(c, func(change *engine.Change) (api.None, error) {
		task, err := c.over(change.Tx).findTask(request.ID)
		if err != nil {
			return api.None{}, err
		}
		typed := request.Draft
		kept := &draft{Task: engine.VisitID(task.Instance.ID, task.ID), User: c.user.Name, Route: typed.Route, Comment: typed.Comment, Fields: typed.Fields}
		switch {
		case kept.Msgsize() > flow.MaxVariableBytes:
			return api.None{}, fault.Invalid.New("the draft is larger than %d KiB", flow.MaxVariableBytes>>10)
		case typed.Route == "" && typed.Comment == "" && len(typed.Fields) == 0:
			drafts.Delete(change.Tx, storage.Fields(kept.Task, kept.User))
		default:
			drafts.Put(change.Tx, kept)
		}
		return api.None{}, nil
	})
}

func (in *view) draftOf(task engine.Task) *api.Draft {
	kept := drafts.Get(in.r, storage.Fields(engine.VisitID(task.Instance.ID, task.ID), in.user.Name))
	if kept == nil {
		return nil
	}
	return &api.Draft{Route: kept.Route, Comment: kept.Comment, Fields: kept.Fields}
}

// dropDrafts removes the drafts of the tasks that a change closes.
func dropDrafts(change *engine.Change, before, after *flow.Instance) error {
	if before == nil {
		return nil
	}
	for t := range before.Tokens {
		token := &before.Tokens[t]
		if token.Task == nil {
			continue
		}
		if now := after.Token(token.ID); now == nil || now.Task == nil {
			for key := range drafts.Scan(change.Tx, storage.Range{Prefix: storage.Fields(engine.VisitID(before.ID, token.ID))}) {
				drafts.Delete(change.Tx, key)
			}
		}
	}
	return nil
}
