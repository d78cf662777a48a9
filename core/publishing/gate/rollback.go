package gate

import (
	"maps"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// Rollback is a return of some paths to what the log says was live there. Only this package can make one,
// so nothing that was never live goes live through it.
type Rollback struct {
	// Superseded lists the paths that are left alone, since others have published or withdrawn them since.
	Superseded []string
	// InUse lists the assets and fragments that stay, since live pages outside the rollback use them.
	InUse []string
	// Parents lists the parent pages that stay, since pages outside the rollback have gone live below them.
	Parents []string

	targets map[string]*live.Row // the publication that is to be live at each path; nil for none
}

// PlanRollback works out how to put back what some rows of the log replaced. The rows may come in any
// order, and several may be about one path. Pass the result to Gate.RollBack in the same transaction.
func PlanRollback(r storage.Reader, rows []*live.Row) *Rollback {
	byPath := map[string][]*live.Row{}
	for _, row := range rows {
		if !row.Idle {
			byPath[row.Path] = append(byPath[row.Path], row)
		}
	}
	plan := &Rollback{targets: map[string]*live.Row{}}
	for path, own := range byPath {
		if target, stands := before(r, path, own); stands {
			plan.targets[path] = target
		} else {
			plan.Superseded = append(plan.Superseded, path)
		}
	}
	plan.spareSuccessors(r)
	plan.spareNeeded(r, byPath)
	slices.Sort(plan.Superseded)
	return plan
}

// spareNeeded keeps live what only went along, if pages that stay live have come to need it.
func (p *Rollback) spareNeeded(r storage.Reader, byPath map[string][]*live.Row) {
	cameAs := func(path string, reason manifest.Reason) bool {
		target, listed := p.targets[path]
		return listed && target == nil && !slices.ContainsFunc(byPath[path], func(row *live.Row) bool { return row.Reason != reason })
	}
	for _, path := range p.paths() {
		if cameAs(path, manifest.Parent) && p.hasNewcomerBelow(r, byPath[path][0]) {
			p.spareWithParts(r, path, &p.Parents)
		}
	}
	for spared := true; spared; { // what stays may use more
		spared = false
		for _, path := range p.paths() {
			if cameAs(path, manifest.Referenced) && !p.covers(live.UsersOf(r, path)) {
				p.spareWithParts(r, path, &p.InUse)
				spared = true
			}
		}
	}
}

// hasNewcomerBelow reports whether something that stays live has been published below a row's page since.
func (p *Rollback) hasNewcomerBelow(r storage.Reader, parent *live.Row) bool {
	for _, path := range live.PublishedWithin(r, parent.Path) {
		if _, listed := p.targets[path]; listed {
			continue
		}
		for _, latest := range live.RowsAt(r, path) {
			if latest.Number > parent.Number {
				return true
			}
			break
		}
	}
	return false
}

func (p *Rollback) spareWithParts(r storage.Reader, path string, list *[]string) {
	p.spare(path, list)
	if present := live.Publications.Get(r, path); present != nil {
		for _, name := range present.Children {
			part := content.Join(path, name)
			if target, listed := p.targets[part]; listed && target == nil {
				p.spareWithParts(r, part, list)
			}
		}
	}
}

// before returns the publication that some rows of a path replaced, or nil if nothing was live. It reports
// false if what they did no longer stands. A rollback to what they left counts as their standing again.
func before(r storage.Reader, path string, own []*live.Row) (target *live.Row, stands bool) {
	var restored *live.Row // the latest row, if that is a rollback by others
	for _, row := range live.RowsAt(r, path) {
		isOwn := slices.ContainsFunc(own, func(o *live.Row) bool { return o.Number == row.Number })
		switch {
		case row.Idle:
		case isOwn && !stands && restored != nil && (restored.Action != row.Action || restored.Revision != row.Revision):
			return nil, false
		case isOwn && row.Replaced.IsZero() && !slices.ContainsFunc(own, func(o *live.Row) bool { return o.Number < row.Number }):
			return nil, true
		case isOwn:
			stands = true
		case stands && row.Action == manifest.Publish:
			return row, true
		case stands:
			return nil, true
		case restored == nil && row.Grounds.Cause == review.ByRollback:
			restored = row
		case restored == nil:
			return nil, false
		}
	}
	return nil, stands
}

// spareSuccessors keeps a page from coming back at an old address while it stays live at a newer one.
func (p *Rollback) spareSuccessors(r storage.Reader) {
	for _, path := range p.paths() {
		if target := p.targets[path]; target != nil {
			if address := live.AddressOf(r, target.Ref.Document); address != "" && !p.covers([]string{address}) {
				p.spare(path, &p.Superseded)
			}
		}
	}
}

func (p *Rollback) spare(path string, list *[]string) {
	delete(p.targets, path)
	*list = append(*list, path)
}

func (p *Rollback) paths() []string { return slices.Sorted(maps.Keys(p.targets)) }

func (p *Rollback) covers(paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		_, listed := p.targets[path]
		return !listed
	})
}

// Manifest lists what the rollback would change in public.
func (p *Rollback) Manifest(r storage.Reader) (*manifest.Manifest, error) {
	m := new(manifest.Manifest)
	listed := map[string]manifest.Entry{}
	for _, path := range p.paths() { // a page sorts before its parts
		present, target := live.Publications.Get(r, path), p.targets[path]
		entry := manifest.Entry{Path: path, Reason: manifest.Requested}
		if parent, found := listed[content.Parent(path)]; found && slices.Contains(parent.Children, content.Name(path)) {
			entry.Reason, entry.With, entry.OffTime = manifest.Part, parent.Path, parent.OffTime
		}
		if present != nil {
			entry.Action, entry.Live, entry.Document = manifest.Withdraw, present.Revision, present.Ref.Document
		}
		if target != nil {
			if err := republish(r, &entry, target); err != nil {
				return nil, err
			}
			entry.Unchanged = present != nil && present.Ref.Document == entry.Document && present.Revision == entry.Revision &&
				slices.Equal(present.Children, entry.Children)
		}
		listed[path] = entry
		if entry.Action != "" && !entry.Unchanged {
			m.Entries = append(m.Entries, entry)
		}
	}
	return m, r.Err()
}

// republish has an entry publish what a row did.
func republish(r storage.Reader, entry *manifest.Entry, row *live.Row) error {
	root := history.Read(r, row.Ref)
	if root == nil {
		return fault.NotFound.New("what was live at %s before is no longer kept, so it cannot come back", row.Path)
	}
	entry.Action, entry.Document, entry.Version = manifest.Publish, row.Ref.Document, row.Ref.Number
	entry.Revision, entry.Children = row.Revision, row.Children
	if _, off, _ := timesOf(root); !off.IsZero() && (entry.OffTime.IsZero() || off.Before(entry.OffTime)) {
		entry.OffTime = off
	}
	return nil
}

// RollBack carries a rollback out, all of it or none, in the name of a user who needs the right to publish.
// A protection lets it pass only by one of the origin's Models, or by its Override. The clearance lists
// what has changed. After an error the transaction must be given up.
func (g Gate) RollBack(plan *Rollback, origin review.Origin, user *access.Identity) (review.Clearance, error) {
	m, err := plan.Manifest(g.Tx)
	if err != nil {
		return review.Clearance{}, err
	}
	facts := review.Case{
		Manifest: m, Origin: origin, Now: g.Now, Holds: holdsOn(g.Tx, m.Entries), Authors: map[string][]review.Person{},
		NeedPublish: func(path string) error { return user.Need(access.Publish, path) },
	}
	for path, target := range plan.targets {
		if target != nil {
			facts.Authors[path] = target.Authors
		}
	}
	clearance, err := review.ClearRollback(facts)
	if err != nil {
		return review.Clearance{}, err
	}
	return clearance, g.carryOut(clearance)
}
