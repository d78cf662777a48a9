package revert

import (
	"errors"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// toRevision plans for the document at a path to get the nodes of a revision. If the path is free, the
// revision's own document comes back first.
func toRevision(r storage.Reader, path string, revision history.Ref) []*Reversal {
	if info := repository.Stat(r, path); info != nil {
		return []*Reversal{{Document: info.Number(), Path: path, Restore: revision}}
	}
	return []*Reversal{{Document: revision.Document, Path: path, Restore: revision, Presence: ReturnsAnyway}}
}

// toTime plans for the document at a path to be as it was at some time; a page takes its parts along. With
// tree, so does all below it: what has been deleted or moved away comes back, and what has been added goes.
func toTime(r storage.Reader, path string, at time.Time, tree bool) ([]*Reversal, error) {
	p := timePlan{r: r, root: path, at: at, seen: map[uint64]bool{}}
	for _, top := range repository.KnownAt(r, path) {
		p.addSubtree(top, tree)
	}
	if tree {
		for move := range history.MovedFrom(r, path) {
			if info := repository.ByNumber(r, move.Document); info != nil && move.Time.After(at) && !p.seen[move.Document] {
				p.addMovedAway(info, move.From)
			}
		}
	}
	if !p.rootExisted {
		return nil, fault.NotFound.New("%s did not exist at %s, or its history does not go back that far", path, at.UTC().Format(time.RFC3339))
	}
	return p.plan, nil
}

type timePlan struct {
	r           storage.Reader
	root        string
	at          time.Time
	seen        map[uint64]bool
	rootExisted bool
	plan        []*Reversal
}

func (p *timePlan) addSubtree(top repository.Known, tree bool) {
	if !tree && !top.IsPage() {
		p.add(top)
		return
	}
	childPages := map[string]bool{} // and all below them
	for k := range top.WithDescendants(p.r) {
		if !tree && k.Path != top.Path && (k.IsPage() || childPages[content.Parent(k.Path)]) {
			childPages[k.Path] = true
		} else {
			p.add(k)
		}
	}
}

// addMovedAway names the documents by the paths that they had, which are all that the caller may know of.
func (p *timePlan) addMovedAway(info *repository.Info, from string) {
	top := repository.Known{Path: from, Info: info, Removed: repository.PathOf(p.r, info.Number()) == ""}
	for k := range top.WithDescendants(p.r) {
		p.add(k)
	}
}

func (p *timePlan) add(k repository.Known) {
	if p.seen[k.Number()] {
		return
	}
	p.seen[k.Number()] = true
	v, existed := p.reversalOf(k)
	if k.Path == p.root && existed {
		p.rootExisted = true
		if v.MoveTo != "" && v.Destination(p.r) != p.root { // the caller has named it by its present path
			v.MoveTo = ""
		}
		if k.Removed && p.removedSince(k) {
			v.Presence = ReturnsAnyway
		}
	}
	if v.ChangesNodes() || v.ChangesPlace() || v.Obstacle != nil {
		p.plan = append(p.plan, v)
	}
}

func (p *timePlan) removedSince(k repository.Known) bool {
	removal := repository.RemovalOf(p.r, k.Info)
	return removal != nil && removal.Time.After(p.at)
}

func (p *timePlan) reversalOf(k repository.Known) (v *Reversal, existed bool) {
	v = &Reversal{Document: k.Number(), Path: k.Path}
	head := history.Get(p.r, k.Revision)
	if head == nil || !head.Time.After(p.at) { // only the root has no revision
		return v, !k.Removed || p.removedSince(k)
	}
	then, next := head, head
	for then != nil && then.Time.After(p.at) {
		if then.Action == history.Moved {
			v.takeBackMove(then)
		}
		then, next = previous(p.r, then), then
	}
	switch {
	case then == nil && next.Action != history.Created:
		v.MoveTo, v.Obstacle = "", errors.New("its state at that time is not kept")
		return v, true
	case then == nil:
		v.MoveTo, v.Presence = "", Goes
		return v, false
	case then.Action == history.Removed:
		v.MoveTo, v.Presence = "", GoesWithAll
		return v, false
	case head.Action == history.Removed:
		v.Presence = Returns
	}
	if then.Hash != head.Hash {
		v.Restore = then.Ref
	}
	return v, true
}

// At returns the revision that a document had at some time, or nil if it did not exist or that is not kept.
func At(r storage.Reader, head history.Ref, at time.Time) *history.Revision {
	v := history.Get(r, head)
	for v != nil && v.Time.After(at) {
		v = previous(r, v)
	}
	return v
}

// WrittenAt returns when a revision's nodes were written, which a move or a removal does not do.
func WrittenAt(r storage.Reader, v *history.Revision) time.Time {
	for v.Action != history.Created && v.Action != history.Edited && previous(r, v) != nil {
		v = previous(r, v)
	}
	return v.Time
}

// LastSeen returns a node inside a document from the newest revision that has it, or nil.
func LastSeen(r storage.Reader, head history.Ref, inner string) *content.Node {
	for v := range history.List(r, head) {
		if node := v.Root(r).Find(inner); node != nil {
			return node
		}
	}
	return nil
}

// previous returns nil where history has a gap.
func previous(r storage.Reader, v *history.Revision) *history.Revision {
	return history.Get(r, history.Ref{Document: v.Document, Number: v.Number - 1})
}
