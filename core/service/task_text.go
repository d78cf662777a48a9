package service

import (
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	readable "github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/thread"
)

// taskText is the documents that a task gives the caller to read. Whatever shows, quotes or edits a
// task's text finds it here, and so reveals nothing beyond the manifest.
type taskText struct {
	in      *view
	entries []manifest.Entry
	byPath  map[string]manifest.Entry
	read    map[string]*document
}

// document is one revision of a page, an asset or a fragment.
type document struct {
	thread.Text
	path string
	root *content.Node
}

func (in *view) textOf(task *engine.Review) *taskText {
	t := &taskText{in: in, byPath: map[string]manifest.Entry{}}
	if task.Manifest == nil || !in.opensPayload(task.Task) {
		return t
	}
	t.entries = slices.DeleteFunc(slices.Clone(task.Manifest.Entries), func(e manifest.Entry) bool { return e.Action != manifest.Publish })
	if len(t.entries) == 0 && in.payloadRoot(task.Task) != nil { // a take-down shows the page that it is about
		path, _ := content.Split(task.Instance.Payload)
		head := repository.Stat(in.r, path).Revision
		t.entries = []manifest.Entry{{Path: path, Action: manifest.Withdraw, Reason: manifest.Requested, Document: head.Document, Version: head.Number}}
	}
	for _, entry := range t.entries {
		t.byPath[entry.Path] = entry
	}
	return t
}

// at returns the document at a path, or nil if the task has none there.
func (t *taskText) at(path string) *document {
	entry, listed := t.byPath[path]
	if !listed {
		return nil
	}
	return remember(&t.read, path, func() *document { return t.in.readDocument(path, gate.RefOf(entry)) })
}

// numbered is at for a document's number, which outlasts a move.
func (t *taskText) numbered(number uint64) *document {
	i := slices.IndexFunc(t.entries, func(e manifest.Entry) bool { return e.Document == number })
	if i < 0 {
		return nil
	}
	return t.at(t.entries[i].Path)
}

// all returns every document's text.
func (t *taskText) all() (texts []thread.Text) {
	for _, entry := range t.entries {
		if d := t.at(entry.Path); d != nil {
			texts = append(texts, d.Text)
		}
	}
	return texts
}

// passage finds a passage that the caller saw at a place, even if others have come before it since.
func (t *taskText) passage(place api.Place, was string) (d *document, position int, err error) {
	if d = t.at(place.Document); d == nil {
		return nil, 0, fault.NotFound.New("the task has no text at %.200q", place.Document)
	}
	var found []int
	for i, block := range d.Blocks {
		if readable.Tidy(block.Text) == readable.Tidy(was) {
			found = append(found, i)
		}
	}
	switch {
	case slices.Contains(found, place.Position):
		return d, place.Position, nil
	case len(found) == 1:
		return d, found[0], nil
	default:
		return nil, 0, fault.Conflict.New("the passage has been edited since you read it")
	}
}

// readDocument returns nil for a revision that is gone.
func (in *view) readDocument(path string, ref history.Ref) *document {
	root := history.Read(in.r, ref)
	if root == nil {
		return nil
	}
	return &document{Text: thread.Text{Revision: ref, Blocks: readable.Blocks(root)}, path: path, root: root}
}

// baseline returns the revision that a document of a task is compared with, or the zero Ref for none.
type baseline func(manifest.Entry) history.Ref

// liveRevision is the baseline of what the public sees.
func (in *view) liveRevision(entry manifest.Entry) history.Ref {
	if entry.Action != manifest.Publish {
		return gate.RefOf(entry)
	}
	for _, path := range []string{entry.Path, live.AddressOf(in.r, entry.Document)} {
		if publication := live.Publications.Get(in.r, path); publication != nil {
			return publication.Ref
		}
	}
	return history.Ref{}
}

// revisionsIn returns the baseline of an earlier manifest.
func revisionsIn(earlier *manifest.Manifest) baseline {
	byDocument, byPath := map[uint64]history.Ref{}, map[string]history.Ref{}
	for _, entry := range earlier.Entries {
		if entry.Action == manifest.Publish {
			byDocument[entry.Document], byPath[entry.Path] = gate.RefOf(entry), gate.RefOf(entry)
		}
	}
	return func(entry manifest.Entry) history.Ref {
		if entry.Action != manifest.Publish {
			return gate.RefOf(entry)
		} else if ref, known := byDocument[entry.Document]; known {
			return ref
		}
		return byPath[entry.Path]
	}
}
