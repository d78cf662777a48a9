package service

import (
	"path"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	readable "github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/thread"
)

// textEdit is an edit of a task's text. It is worked out beside the commit loop, for one revision.
type textEdit struct {
	content.Edit
	document string
	of       history.Ref
}

func (d *document) edit(relative content.Edit) textEdit {
	relative.Path = path.Join(d.path, relative.Path)
	return textEdit{Edit: relative, document: d.path, of: d.Revision}
}

func (d *document) reword(position int, wording string) (textEdit, error) {
	edit, err := readable.Reword(d.root, position, wording)
	return d.edit(edit), err
}

// editFor returns the edit that applies a thread's suggestion to the text as it is now.
func (t *taskText) editFor(suggesting *thread.Thread) (textEdit, error) {
	position, d := readable.Absent, t.numbered(suggesting.Anchor.Revision.Document)
	if d != nil {
		position = (&thread.Locator{Reader: t.in.r}).Locate(suggesting.Anchor, d.Text)
	}
	if position == readable.Absent {
		return textEdit{}, fault.Conflict.New("the passage that the suggestion is for is gone")
	}
	wording, err := suggesting.Reworded(d.Blocks[position].Text)
	if err != nil {
		return textEdit{}, err
	}
	return d.reword(position, wording)
}

// applyTextEdit needs the editor's own write grant, which no task gives.
func applyTextEdit(change *engine.Change, editor engine.Editor, edit textEdit) error {
	if now := repository.Stat(change.Tx, edit.document); now == nil || now.Revision != edit.of {
		return fault.Conflict.New("%s was edited just now; try again", edit.document)
	}
	_, err := change.Edit(editor, edit.Edit)
	return err
}

// editTask plans an edit in a view, unless the request is a repeat, and then commits it.
func (c *call) editTask(id string, noWait bool, plan func(*view, *engine.Review) (textEdit, error), commit func(*engine.Change, textEdit) error) (api.Edited, error) {
	edit, err := read(c, func(in *view) (textEdit, error) {
		if in.isRepeat() {
			return textEdit{}, nil
		}
		task, err := in.findDiscussed(id)
		if err != nil {
			return textEdit{}, err
		}
		return plan(in, task)
	})
	if err != nil {
		return api.Edited{}, err
	}
	edited, err := write(c, func(change *engine.Change) (api.Edited, error) {
		return api.Edited{Path: edit.document}, commit(change, edit)
	})
	if err == nil {
		edited.Warnings, err = c.settleEdit(noWait)
	}
	return edited, err
}

func (c *call) editText(request api.EditTextRequest) (api.Edited, error) {
	plan := func(in *view, task *engine.Review) (textEdit, error) {
		if request.Markdown {
			return replaceBody(in.textOf(task).at(request.Place.Document), request)
		}
		d, position, err := in.textOf(task).passage(request.Place, request.Was)
		if err != nil {
			return textEdit{}, err
		}
		return d.reword(position, request.Text)
	}
	return c.editTask(request.ID, request.NoWait, plan, func(change *engine.Change, edit textEdit) error {
		return applyTextEdit(change, c.editor(), edit)
	})
}

func replaceBody(d *document, request api.EditTextRequest) (textEdit, error) {
	switch {
	case d == nil || !d.root.IsMarkdown():
		return textEdit{}, fault.NotFound.New("the task has no Markdown page at %.200q", request.Place.Document)
	case d.root.Body().Props[content.MarkdownProp].Text() != request.Was:
		return textEdit{}, fault.Conflict.New("%s has been edited since you opened it", d.path)
	}
	return d.edit(content.Edit{Op: content.OpSet, Path: content.ContentName, Props: content.Properties{content.MarkdownProp: content.String(request.Text)}}), nil
}

func (c *call) acceptSuggestion(request api.AcceptRequest) (api.Edited, error) {
	plan := func(in *view, task *engine.Review) (textEdit, error) {
		suggesting, err := in.findSuggestion(task, request.Thread)
		if err != nil {
			return textEdit{}, err
		}
		return in.textOf(task).editFor(&suggesting)
	}
	return c.editTask(request.ID, request.NoWait, plan, func(change *engine.Change, edit textEdit) error {
		in := c.over(change.Tx)
		task, err := in.findDiscussed(request.ID)
		if err != nil {
			return err
		}
		suggesting, err := in.findSuggestion(task, request.Thread)
		if err != nil {
			return err
		}
		if err := applyTextEdit(change, c.editor(), edit); err != nil {
			return err
		}
		suggesting.Applied, suggesting.ResolvedBy = true, c.by.User
		if _, err := thread.Save(change.Tx, suggesting); err != nil {
			return err
		}
		return in.recordThread(change, task, &suggesting, "applied the suggestion of", "")
	})
}

func (in *view) findSuggestion(task *engine.Review, id string) (thread.Thread, error) {
	found, err := in.findThread(task, id)
	switch {
	case err != nil:
		return found, err
	case !in.opensPayload(task.Task):
		return found, fault.Denied.New("applying a suggestion needs a write grant on %s", task.Instance.Payload)
	case !found.Suggests:
		return found, fault.Invalid.New("thread %s suggests no wording; `wftui task resolve` closes it", id)
	case found.Applied:
		return found, fault.Conflict.New("the suggestion of thread %s has been applied already", id)
	}
	return found, nil
}
