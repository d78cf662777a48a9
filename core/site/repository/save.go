package repository

import (
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
)

// save gives the document at a place new nodes, as its next revision, or creates it there. Info is what
// it is to be apart from that. It returns the place as it then is.
func (w Writer) save(p place, info Info, root *content.Node) place {
	var previous *history.Revision
	action, isNew := history.Edited, info.Revision.Number == 0
	if isNew {
		action = history.Created
	} else {
		previous = info.latest(w.Tx)
	}
	if info.Revision.Document == 0 {
		info.Revision.Document = rootNumber + w.take(documentNumbers, 1)
	}
	info.Type, info.HasContent = strings.Clone(root.Type), len(root.Children) > 0
	if w.stamps(&info) {
		root = rewritten(root, content.ContentName, w.stamped)
	}
	info.Extent, info.LonePage = measure(root), isLonePage(root)
	if info.Extent.Bytes > history.MaxBytes {
		storage.Fail(w.Tx, fault.Invalid.New("the document %.100q is too large to store; the limit is %d MiB", p.path, history.MaxBytes>>20))
	}
	if w.stage != nil {
		w.stage.chunk.bytes += info.Extent.Bytes
	}
	info.Referrers = w.referrers(p.info, root)
	before := search.State{Ref: info.Revision, Root: previous.Root(w.Tx)}
	history.Append(w.Tx, w.nextRevision(&info, p.path, action), previous, root)
	w.index(before, search.State{Ref: info.Revision, Root: root})
	w.report(p)
	if isNew {
		w.count(1)
	}
	if !info.IsPage() || isNew {
		w.adopt(p.path, &info)
	}
	p = w.put(p, &info)
	if isNew {
		locations.Insert(w.Tx, &location{Document: info.Number(), Parent: p.parent, Name: p.name()})
	}
	w.tellFollowers(p.path)
	return p
}

// note adds a revision that leaves a document's nodes as they are. The caller stores the result.
func (w Writer) note(p place, action history.Action) *Info {
	info := *p.info
	if previous := info.latest(w.Tx); previous != nil {
		history.AppendEvent(w.Tx, w.nextRevision(&info, p.path, action), previous)
	}
	return &info
}

// noteMove is note for a document that leaves its place for a path, which is its own if it is only reordered.
func (w Writer) noteMove(source place, to string) *Info {
	info := *source.info
	if previous := info.latest(w.Tx); previous != nil {
		v := w.nextRevision(&info, to, history.Moved)
		v.Left = &history.Position{Parent: source.parent, Order: info.Order}
		if to != source.path {
			v.From = source.path
		}
		history.AppendEvent(w.Tx, v, previous)
	}
	return &info
}

// nextRevision moves info on to a new revision, and describes that.
func (w Writer) nextRevision(info *Info, path string, action history.Action) *history.Revision {
	if info.Editor != w.By {
		info.Editor, info.OtherEdit = w.By, info.Edit
	}
	info.Edit = w.take(editNumbers, 1)
	info.Revision.Number++
	return &history.Revision{Ref: info.Revision, Origin: w.origin(), Action: action, Path: path, IsPage: info.IsPage()}
}

func (w Writer) origin() history.Origin {
	return history.Origin{Time: w.Time, By: w.By, Actor: w.Actor, Credited: w.Credited, CoAuthors: w.CoAuthors, Forms: w.Forms, Cause: w.Cause}
}

// put stores the entry of a place whose parent exists. A nil info frees the place.
func (w Writer) put(p place, info *Info) place {
	next := &entry{Parent: p.parent, Name: p.name(), Info: info}
	switch old := entries.Get(w.Tx, next.key()); {
	case w.stage != nil:
		next.Stage, next.Before = w.stage.id, p.info
		if old != nil && old.Stage == w.stage.id {
			next.Before = old.Before
		}
		if next.Before == emptyRootInfo {
			next.Before = nil
		}
	case old != nil && old.Before == nil && !isPending(w.Tx, old.Stage):
		next.Stage = old.Stage // means nothing any more, but leaves the entry's key in entriesByOrder as it is
	}
	if info == nil && w.stage == nil {
		entries.Delete(w.Tx, next.key())
	} else {
		entries.Put(w.Tx, next)
	}
	p.info = info
	return p
}

// adopt has the parent of a path know what kind of child it has there.
func (w Writer) adopt(path string, child *Info) {
	if path == "/" {
		return
	}
	parent := lookUp(w.Tx, content.Parent(path))
	if parent.info == nil || parent.info.HasChildren && (parent.info.HasParts || child.IsPage()) {
		return
	}
	if w.deferred(parent.path, func(w Writer) error { w.adopt(path, child); return nil }) {
		return
	}
	info := *parent.info
	info.HasChildren, info.HasParts = true, info.HasParts || !child.IsPage()
	if parent.info == emptyRootInfo {
		w.Changed = nil // to all others the root has always been there
		w.save(parent, info, emptyRoot)
	} else {
		w.put(parent, &info)
	}
}

// touch records an edit of the parts of the document at path.
func (w Writer) touch(path string) {
	if w.deferred(path, func(w Writer) error { w.touch(path); return nil }) {
		return
	}
	switch p := w.at(path); {
	case p.info == nil:
	case w.stamps(p.info):
		if root := p.info.Read(w.Tx); root != nil {
			w.save(p, *p.info, root)
		}
	default:
		w.put(p, w.note(p, history.PartsChanged))
	}
}

// report tells whoever wants to know that a place is about to change.
func (w Writer) report(p place) {
	if w.stage != nil {
		w.stage.noteChange(p)
	} else if w.Changed != nil {
		edited := EditedDocument{Path: p.path}
		if p.info != nil {
			edited.Before, edited.Number = p.info.Read(w.Tx), p.info.Number()
		}
		w.Changed(edited)
	}
}

func (w Writer) index(before, after search.State) {
	if w.stage == nil { // which indexes its own documents
		search.Note(w.Tx, before, after)
	}
}

func (w Writer) count(documents int) {
	if w.stage != nil {
		w.stage.added += documents
	} else if !storage.IsDraft(w.Tx) && documents != 0 {
		tallies.Put(w.Tx, &tally{Documents: Count(w.Tx) + documents})
	}
}

// take takes n numbers from a sequence, and returns the last.
func (w Writer) take(sequence storage.Sequence, n uint64) uint64 {
	if w.stage != nil {
		return w.stage.take(sequence, n)
	}
	return sequence.Take(w.Tx, n)
}

var followers []func(tx *storage.Tx, path string)

// Follow has a function called for each document that is created or whose nodes are edited, so that it can
// keep what it derives from them up to date. It is called in the same commit; for a Stage, just after the
// commit, and only for documents that existed before. Call Follow while the program initialises.
func Follow(follower func(tx *storage.Tx, path string)) { followers = append(followers, follower) }

func (w Writer) tellFollowers(path string) {
	for i := 0; i < len(followers) && !storage.IsDraft(w.Tx); i++ {
		followers[i](w.Tx, path)
	}
}
