// Package revert works out, from their history, how documents go back to an earlier state: to before a bulk
// run, or to some time. It only reads; package undo carries its plans out.
package revert

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// Presence says whether a document is to come back or to go.
type Presence uint8

// The kinds of presence.
const (
	Stays         Presence = iota
	Returns                // below the parent that it had
	ReturnsAnyway          // below whatever is at its parent's path, or below new folders
	Goes                   // once nothing is below it
	GoesWithAll            // that is below it
)

// Reversal is the way back for one document.
type Reversal struct {
	Document uint64
	Path     string // by which people know it
	Item     int    // the number of the bulk run's payload

	// Its nodes go back through Spans, or else become those of the revision Restore.
	Spans   []Span
	Restore history.Ref

	Presence Presence
	MoveTo   string           // the path that it had; "" if it stays where it is. See Destination
	Position history.Position // that it had there
	MoveFrom string           // where it must be for that; "" for anywhere
	Hash     [16]byte         // that its nodes must have for it to go; zero for any

	// Obstacle says why it cannot go back, or not in every way.
	Obstacle error
}

// Span is edits in a row that are to be taken back, by the numbers of the revisions before and after them.
type Span struct{ Before, After uint64 }

var errNotKept = errors.New("its earlier state is no longer kept")

// ChangesNodes reports whether the document's nodes are to go back.
func (v *Reversal) ChangesNodes() bool { return len(v.Spans) > 0 || !v.Restore.IsZero() }

// ChangesPlace reports whether the document is to come back, to move or to go.
func (v *Reversal) ChangesPlace() bool { return v.Presence != Stays || v.MoveTo != "" }

// takeBackMove has the document return to where it was before a revision moved or reordered it.
func (v *Reversal) takeBackMove(move *history.Revision) {
	v.MoveTo = cmp.Or(move.From, move.Path)
	if move.Left != nil {
		v.Position = *move.Left
	}
}

// Destination returns the path that the document is to move to: below the parent that it had, wherever that is
// now. If the parent is gone, it is MoveTo.
func (v *Reversal) Destination(r storage.Reader) string {
	if parent := repository.PathOf(r, v.Position.Parent); parent != "" {
		return content.Join(parent, content.Name(v.MoveTo))
	}
	return v.MoveTo
}

// Needs lists the revisions that Nodes reads.
func (v *Reversal) Needs() []history.Ref {
	refs := []history.Ref{v.Restore}
	for _, span := range v.Spans {
		refs = append(refs, history.Ref{Document: v.Document, Number: span.Before}, history.Ref{Document: v.Document, Number: span.After})
	}
	return refs
}

// Nodes returns what a document's latest revision is to become, or nil if it is that already.
func (v *Reversal) Nodes(r storage.Reader, head *history.Revision) (*content.Node, error) {
	if !v.Restore.IsZero() {
		earlier := history.Get(r, v.Restore)
		switch {
		case earlier == nil:
			return nil, errNotKept
		case earlier.Hash == head.Hash:
			return nil, nil
		default:
			return earlier.Root(r), r.Err()
		}
	}
	present := head.Root(r)
	root := present
	for _, span := range v.Spans {
		before := history.Read(r, history.Ref{Document: v.Document, Number: span.Before})
		after := history.Read(r, history.Ref{Document: v.Document, Number: span.After})
		if before == nil || after == nil || root == nil {
			return nil, errNotKept
		}
		var conflict *Conflict
		root, conflict = TakeBack(before, after, root)
		if conflict != nil {
			return nil, fmt.Errorf("%w; the latest edit is by %s", conflict, head.By)
		}
	}
	if root == present {
		return nil, nil
	}
	return root, nil
}
