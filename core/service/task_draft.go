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
			Unsent: storedUnsent(typed.Unsent),
		})
	})
}

func (in *view) draftOf(open engine.Task) *api.Draft {
	draft := task.Draft(in.r, engine.VisitID(open.Instance.ID, open.ID), in.user.Name)
	if draft == nil {
		return nil
	}
	shown := &api.Draft{Route: draft.Route, Comment: draft.Comment, Fields: draft.Fields}
	if in.opensPayload(open) { // unsent texts quote the payload
		shown.Unsent = presentUnsent(draft.Unsent)
	}
	return shown
}

func storedUnsent(texts []api.Unsent) (stored []task.Unsent) {
	for _, text := range texts {
		kept := task.Unsent{Verb: text.Verb, About: text.About, Start: text.Start, Typed: text.Typed}
		if text.Place != nil {
			kept.Document, kept.Position = text.Place.Document, text.Place.Position
		}
		stored = append(stored, kept)
	}
	return stored
}

func presentUnsent(stored []task.Unsent) (texts []api.Unsent) {
	for _, kept := range stored {
		text := api.Unsent{Verb: kept.Verb, About: kept.About, Start: kept.Start, Typed: kept.Typed}
		if kept.Document != "" {
			text.Place = &api.Place{Document: kept.Document, Position: kept.Position}
		}
		texts = append(texts, text)
	}
	return texts
}
