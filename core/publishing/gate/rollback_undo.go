package gate

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Undo

// Undo is a Rollback that can be stored, and passed in pieces.
type Undo struct {
	Manifest   manifest.Manifest          // by Families. Its LeftOut has the paths that are left alone
	Authors    map[string][]review.Person // of what comes back
	Breaks     []Breakage
	Unattended bool // it was approved with what it takes back, as the end of a release is
}

// Undo does without the pages that are held or erased, so that one of them does not keep the rest live.
func (p *Rollback) Undo(r storage.Reader, unattended bool) (*Undo, error) {
	for _, path := range p.paths() {
		if target := p.targets[path]; target != nil && history.Read(r, target.Ref) == nil {
			p.keepDown(r, path, "cannot come back as it was, since that is no longer kept")
		}
	}
	m, err := p.Manifest(r)
	if err != nil {
		return nil, err
	}
	undo := &Undo{Authors: map[string][]review.Person{}, Unattended: unattended}
	if p.spareHeld(r, m, undo) {
		p.settle(r)
		if m, err = p.Manifest(r); err != nil {
			return nil, err
		}
	}
	m.Entries, m.LeftOut = slices.Concat(m.Families()...), p.LeftAlone
	slices.SortStableFunc(m.LeftOut, func(a, b manifest.Omission) int { return strings.Compare(a.Path, b.Path) })
	for _, entry := range m.Entries {
		if entry.Action == manifest.Publish {
			undo.Authors[entry.Path] = p.targets[entry.Path].Authors
		}
	}
	uses := usesOf(r, m.Entries)
	setDepths(m.Entries, uses)
	undo.Manifest, undo.Breaks = *m, breaks(r, m.Entries, uses)
	return undo, nil
}

// spareHeld gives up each of a manifest's returns that may not be made, and reports whether there was one.
func (p *Rollback) spareHeld(r storage.Reader, m *manifest.Manifest, undo *Undo) (spared bool) {
	holds := undo.holdsOn(r, m.Entries)
	for _, entry := range m.Entries {
		why := whyHeld(holds[entry.Path])
		fillsGap := entry.Action == manifest.Publish && entry.Reason != manifest.Part && entry.Live == ""
		if why == "" && undo.Unattended && fillsGap && wasDeletedWhileDown(r, entry.Document) {
			why = "has been deleted since it came down"
		}
		if why != "" && p.covers(entry.Path) {
			p.spare(r, entry.Path, why)
			spared = true
		}
	}
	return spared
}

// holdsOn is holdsOnReturn. Only a refusal stops what is unattended: a protection was passed when that was
// approved, and an author must not be able to keep a campaign live by asking for a review.
func (u *Undo) holdsOn(r storage.Reader, entries []manifest.Entry) map[string][]review.Hold {
	holds := holdsOnReturn(r, entries, refusalsOfRevision)
	dropHolds(holds, func(hold review.Hold) bool { return u.Unattended && hold.Kind != review.Refused })
	return holds
}

func whyHeld(holds []review.Hold) string {
	for _, hold := range holds {
		switch hold.Kind {
		case review.Refused:
			return "has been refused since"
		case review.InReview:
			return "has come into review since"
		case review.Protected: // which stops the whole rollback
		}
	}
	return ""
}

// ErrOutdatedUndo says that a path has changed in public, or has come to be held, since an Undo was planned.
var ErrOutdatedUndo = fault.Conflict.New("something was decided while the rollback was being prepared")

// PassUndo carries out a piece of an Undo, whose grounds give its origin. The caller has checked the right to publish.
func (g Gate) PassUndo(piece Piece, undo *Undo) error {
	facts := review.Case{
		Manifest: &manifest.Manifest{Entries: piece.Entries}, Origin: piece.Grounds.Origin, Now: g.Now, Schedule: piece.Schedule,
		Holds: undo.holdsOn(g.Tx, piece.Entries), Authors: map[string]review.Authorship{}, NeedPublish: func(string) error { return nil },
	}
	for _, entry := range piece.Entries {
		if liveRevision(g.Tx, entry.Path) != entry.Live || whyHeld(facts.Holds[entry.Path]) != "" {
			return ErrOutdatedUndo
		}
		facts.Authors[entry.Path] = review.Authorship{People: undo.Authors[entry.Path]}
	}
	clearance, err := review.ClearRollback(facts)
	if err != nil {
		return err
	}
	return g.carryOut(clearance)
}
