// Package editor edits a model's draft. The service makes each edit, checks it and stores it, so a
// dropped connection loses nothing.
package editor

import (
	"crypto/rand"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/ui"
)

const mostUndos = 100

// Editor is a ui.Screen while it is open.
type Editor struct {
	session *ui.Session
	closed  func(id string)

	draft      api.ModelDraft
	claim      api.DraftClaim
	open       bool
	cursor     int // in draft.Parts
	top, rows  int
	undo, redo []snapshot
	busy       bool     // an edit is on its way
	waiting    []func() // for its answer, since they build on it
}

// snapshot is what undoing an edit returns to.
type snapshot struct {
	api.DraftText
	cursor api.ModelPath
}

// New returns an editor that is closed. It calls closed when its user leaves it.
func New(session *ui.Session, closed func(id string)) *Editor {
	return &Editor{session: session, closed: closed}
}

// Show opens the editor on a draft.
func (e *Editor) Show(draft api.ModelDraft) {
	e.inTurn(func() {
		e.draft, e.open, e.cursor, e.top, e.undo, e.redo = draft, true, 0, 0, nil, nil
		e.claim = api.DraftClaim{Editor: rand.Text(), Opened: draft.Stamp}
	})
}

// IsOpen reports whether there is a draft to show.
func (e *Editor) IsOpen() bool { return e.open }

// Close puts the editor away. Its draft stays stored.
func (e *Editor) Close() { e.open = false }

func (e *Editor) leave() {
	e.Close()
	e.closed(e.draft.ID)
}

// Refresh only notes a version that someone else has synced: the text changes by edits alone.
func (e *Editor) Refresh() {
	id := e.draft.ID
	ui.Go(e.session, ui.Call(api.ShowModel, api.ModelRequest{ID: id}), func(model api.Model, err error) {
		if err == nil && e.draft.ID == id {
			e.draft.Latest = model.Version
		}
	})
}

func (e *Editor) part() api.ModelPart {
	if len(e.draft.Parts) == 0 {
		return api.ModelPart{}
	}
	return e.draft.Parts[e.cursor]
}

func (e *Editor) moveTo(i int) { e.cursor = max(0, min(i, len(e.draft.Parts)-1)) }

func (e *Editor) snapshot() snapshot { return snapshot{e.draft.DraftText, e.part().Path} }

// inTurn keeps key presses in their order, however slow the connection is.
func (e *Editor) inTurn(do func()) {
	if e.busy {
		e.waiting = append(e.waiting, do)
	} else {
		do()
	}
}

// send must be called in turn.
func (e *Editor) send(edit api.ModelEdit, done func(error)) {
	e.busy, edit.DraftClaim = true, e.claim
	ui.Go(e.session, ui.Call(api.EditModelDraft, edit), func(draft api.ModelDraft, err error) {
		if e.busy = false; err == nil {
			e.draft = draft
			e.moveTo(slices.IndexFunc(draft.Parts, func(part api.ModelPart) bool { return slices.Equal(part.Path, draft.Cursor) }))
		}
		for done(err); !e.busy && len(e.waiting) > 0; {
			next := e.waiting[0]
			e.waiting = e.waiting[1:]
			next()
		}
	})
}

// change makes an edit at the cursor. Then, which may be nil, follows its success.
func (e *Editor) change(edit api.ModelEdit, then func()) {
	e.inTurn(func() {
		before := e.snapshot()
		if edit.Path = before.cursor; edit.ID == "" {
			edit.DraftText = before.DraftText
		}
		e.send(edit, func(err error) {
			if err != nil {
				e.session.Fail(err)
				return
			}
			if e.remember(before); then != nil {
				then()
			}
		})
	})
}

func (e *Editor) remember(before snapshot) {
	e.undo, e.redo = append(e.undo[max(0, len(e.undo)+1-mostUndos):], before), nil
}

// travel goes to the last snapshot of one stack, and keeps the present on the other.
func (e *Editor) travel(from, to *[]snapshot) {
	if len(*from) == 0 {
		e.session.Inform("There is no further edit that way")
		return
	}
	present, target := e.snapshot(), (*from)[len(*from)-1]
	e.send(api.ModelEdit{DraftText: target.DraftText, Verb: api.EditReplace, Path: target.cursor}, func(err error) {
		if err != nil {
			e.session.Fail(err)
			return
		}
		*from, *to = (*from)[:len(*from)-1], append(*to, present)
	})
}
