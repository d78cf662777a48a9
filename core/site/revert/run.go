package revert

import (
	"cmp"
	"fmt"

	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// OfRun plans the way back for each document that a bulk run has changed.
func OfRun(r storage.Reader, run uint64) (plan []*Reversal) {
	var written []*history.Revision // to one document
	flush := func() {
		if len(written) == 0 {
			return
		}
		if v := ofRevisions(r, written); v.ChangesNodes() || v.ChangesPlace() || v.Obstacle != nil {
			plan = append(plan, v)
		}
		written = written[:0]
	}
	for revision := range history.OfRun(r, run) {
		if len(written) > 0 && written[0].Document != revision.Document {
			flush()
		}
		written = append(written, revision)
	}
	flush()
	return plan
}

// ofRevisions plans for one document, from what the run wrote to it, newest first.
func ofRevisions(r storage.Reader, written []*history.Revision) *Reversal {
	last, first := written[0], written[len(written)-1]
	v := &Reversal{Document: last.Document, Path: last.Path, Item: first.Cause.Item}
	for _, revision := range written {
		if revision.Action == history.Edited {
			v.addSpan(revision.Number)
		}
		if revision.Action == history.Moved {
			v.MoveFrom = cmp.Or(v.MoveFrom, revision.Path)
			v.takeBackMove(revision)
		}
	}
	existed, exists := first.Action != history.Created && first.Action != history.Undeleted, last.Action != history.Removed
	switch {
	case existed && !exists:
		v.Presence = Returns
	case !existed && !exists:
		return &Reversal{}
	case first.Action == history.Created:
		v.Presence, v.Hash, v.Spans, v.MoveTo = Goes, last.Hash, nil, ""
	case first.Action == history.Undeleted:
		if later := editedBelowSince(r, first); later != nil {
			return &Reversal{Document: v.Document, Path: v.Path, Item: v.Item, Obstacle: fmt.Errorf("%s has been edited since, by %s", later.Path, later.By)}
		}
		v.Presence = GoesWithAll
	}
	return v
}

// addSpan adds an edit that is older than all so far.
func (v *Reversal) addSpan(number uint64) {
	if n := len(v.Spans); n > 0 && v.Spans[n-1].Before == number {
		v.Spans[n-1].Before--
	} else {
		v.Spans = append(v.Spans, Span{Before: number - 1, After: number})
	}
}

// editedBelowSince returns an edit that others have made to a subtree after a run put it back, or nil.
func editedBelowSince(r storage.Reader, undeleted *history.Revision) *history.Revision {
	path := repository.PathOf(r, undeleted.Document)
	if path == "" {
		return nil
	}
	top := repository.Known{Path: path, Info: repository.Stat(r, path)}
	for known := range top.WithDescendants(r) {
		head := history.Get(r, known.Revision)
		if !known.Removed && head != nil && head.Cause.Kind != history.Undo && head.Time.After(undeleted.Time) {
			return head
		}
	}
	return nil
}
