package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/task"
)

func (c *call) saveDraft(request api.DraftRequest) (api.None, error) {
	c.request.ID = "" // saving twice is harmless, and not worth a receipt for every key press
	return write(c, func(change *engine.Change) (api.None, error) {
		open, err := c.over(change.Tx).findTask(request.ID)
		if err != nil {
			return api.None{}, err
		}
		typed := request.Draft
		return api.None{}, task.SaveDraft(change.Tx, task.FormDraft{
			Task: engine.VisitID(open.Instance.ID, open.ID), User: c.user.Name, Route: typed.Route, Comment: typed.Comment, Fields: typed.Fields,
		})
	})
}

func (in *view) draftOf(open engine.Task) *api.Draft {
	draft := task.Draft(in.r, engine.VisitID(open.Instance.ID, open.ID), in.user.Name)
	if draft == nil {
		return nil
	}
	return &api.Draft{Route: draft.Route, Comment: draft.Comment, Fields: draft.Fields}
}
