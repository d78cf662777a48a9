package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/modeledit"
	"github.com/wftui/wftui/storage"
)

func (in *view) listModelDrafts(api.None) ([]api.SavedDraft, error) {
	saved := []api.SavedDraft{}
	for _, kept := range catalog.Drafts(in.r, in.user.Name) {
		saved = append(saved, api.SavedDraft{ID: kept.Model, Base: kept.Base, Saved: kept.Saved})
	}
	return saved, nil
}

// latestVersion returns 0 for a model that has none.
func latestVersion(r storage.Reader, id string) int {
	if versions := catalog.Versions(r, id); len(versions) > 0 {
		return versions[len(versions)-1]
	}
	return 0
}

// sourceOf returns a version's text as an editor has it, or "" if there is no such version.
func (in *view) sourceOf(id string, number int) string {
	if version, err := in.engine.Models.Version(in.r, id, number); err == nil && number != 0 {
		return modeledit.Clean(version.Source.Text)
	}
	return ""
}

func (in *view) openModelDraft(request api.NameRequest) (_ api.ModelDraft, err error) {
	id := model.CanonicalID(request.Name)
	if err := model.CheckID(id); err != nil {
		return api.ModelDraft{}, err
	}
	opened := api.DraftText{ID: id, Base: latestVersion(in.r, id)}
	if kept := catalog.DraftOf(in.r, in.user.Name, id); kept != nil {
		opened.Base, opened.Source = kept.Base, kept.Text
		shown := in.presentDraft(opened)
		shown.Stamp = kept.Stamp()
		return shown, nil
	}
	opened.Source = in.sourceOf(id, opened.Base)
	if opened.Source == "" {
		opened.Source, err = modeledit.Begin(id)
	}
	return in.presentDraft(opened), err
}

func (c *call) editModelDraft(edit api.ModelEdit) (api.ModelDraft, error) {
	// Checking may start a plugin, which the commit loop must not wait for.
	edited, err := read(c, func(in *view) (api.ModelDraft, error) { return in.tryEdit(edit) })
	if err != nil {
		return edited, err
	}
	// An edit carries the text that it applies to, so repeating it is harmless and needs no receipt.
	return edited, c.engine.Do(c.ctx, c.work, func(change *engine.Change) error {
		if err := catalog.CheckClaim(change.Tx, c.user.Name, edited.ID, edit.Editor, edit.Opened); err != nil {
			return err
		}
		if edited.Changed {
			catalog.SaveDraft(change.Tx, catalog.Draft{User: c.user.Name, Model: edited.ID, Base: edited.Base, Text: edited.Source, Saved: change.Now, Editor: edit.Editor})
		} else {
			catalog.DiscardDraft(change.Tx, c.user.Name, edited.ID)
		}
		return nil
	})
}

func (in *view) tryEdit(edit api.ModelEdit) (_ api.ModelDraft, err error) {
	if err := checkDraft(edit.DraftText); err != nil {
		return api.ModelDraft{}, err
	}
	var cursor api.ModelPath
	edited := edit.DraftText
	switch edit.Verb {
	case api.EditReplace:
		edited.Source, cursor = modeledit.Clean(edit.Source), edit.Path
	case api.EditMerge:
		edited, err = in.mergeLatest(edited)
	default:
		edited.Source, cursor, err = modeledit.Apply(edit, in.Handlers)
	}
	if err == nil {
		err = checkDraft(edited)
	}
	if err != nil {
		return api.ModelDraft{}, err
	}
	shown := in.presentDraft(edited)
	shown.Cursor = cursor
	return shown, nil
}

func checkDraft(draft api.DraftText) error {
	if err := checkDraftSize(draft.Source); err != nil {
		return err
	}
	return model.CheckID(draft.ID)
}

func checkDraftSize(source string) error {
	if len(source) > model.MaxSourceBytes {
		return fault.Invalid.New("the draft is larger than 1 MiB")
	}
	return nil
}

func (in *view) mergeLatest(draft api.DraftText) (api.DraftText, error) {
	latest, base := latestVersion(in.r, draft.ID), in.sourceOf(draft.ID, draft.Base)
	merged, ok := modeledit.Merge(base, in.sourceOf(draft.ID, latest), draft.Source)
	if !ok || base == "" {
		return draft, fault.Conflict.New("version %d and the draft change the same lines, so they cannot be merged", latest)
	}
	return api.DraftText{ID: draft.ID, Base: latest, Source: merged}, nil
}

func (c *call) discardModelDraft(request api.NameRequest) (api.None, error) {
	if err := model.CheckID(request.Name); err != nil {
		return api.None{}, err
	}
	return write(c, func(change *engine.Change) (api.None, error) {
		catalog.DiscardDraft(change.Tx, c.user.Name, request.Name)
		return api.None{}, nil
	})
}
