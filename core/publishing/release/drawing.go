package release

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Drawing Basis

// Drawing is a release's manifest. Tasks show the stored one, and that is what goes live, so the commit loop
// never has to read a release's pages. Whoever is about to show it or decide on it has it drawn again first.
type Drawing struct {
	Release  string
	Basis    Basis
	Manifest manifest.Manifest
	Authors  []review.Person     // of all its entries
	Faults   []manifest.Omission // the pages that cannot be published as they are
	Needs    []string            // what its pages rely on, and was live when it was drawn
}

// Basis is what a drawing rests on, besides the content and the public side.
type Basis struct {
	Edition      int
	Requester    string
	WithdrawsAll bool
}

var drawings = storage.NewTable("release drawing", func(d *Drawing) string { return d.Release }).Remembered()

func (r *Release) basis() Basis {
	return Basis{Edition: r.Edition, Requester: cmp.Or(r.Origin.Requester.User, r.Owner), WithdrawsAll: r.WithdrawsAll}
}

// Drawing returns the stored drawing, which is empty before the first.
func (r *Release) Drawing(from storage.Reader) *Drawing {
	return cmp.Or(drawings.Get(from, r.Name), &Drawing{Release: r.Name})
}

// quickToDraw is the size up to which drawing a release again costs too little to be worth avoiding.
const quickToDraw = 500

// Draw returns the release's manifest as of now, or the stored one if that is fixed.
func (r *Release) Draw(from storage.Reader) (*Drawing, error) {
	stored := r.Drawing(from)
	if r.IsFixed() {
		return stored, nil
	}
	drawing := *stored
	nothingHeld := !slices.ContainsFunc(stored.Manifest.LeftOut, func(o manifest.Omission) bool { return o.Why != manifest.Withheld })
	if len(stored.Manifest.Entries) <= quickToDraw || stored.Basis != r.basis() || !nothingHeld || !stored.isCurrent(from) {
		if err := drawing.fill(from, r); err != nil {
			return nil, err
		}
	}
	drawing.Manifest = *gate.Screen(from, &drawing.Manifest, r.Origin)
	drawing.Manifest.ThenWithdraws = r.EndsByModel || !r.Until.IsZero()
	return &drawing, nil
}

func (d *Drawing) isCurrent(from storage.Reader) bool {
	isGone := func(path string) bool { return live.Publications.Get(from, path) == nil }
	return gate.IsCurrent(from, &d.Manifest) && !slices.ContainsFunc(d.Needs, isGone)
}

// Redraw draws a release up again and stores that, even if it is fixed. It is for the edits of its own steps.
func (r *Release) Redraw(tx *storage.Tx) error {
	unfixed := *r
	unfixed.Decision = review.Schedule{}
	drawing, err := unfixed.Draw(tx)
	if err == nil {
		unfixed.Store(tx, drawing)
		Get(tx, r.Name).claim(tx) // it may have other Needs now
	}
	return err
}

func (d *Drawing) fill(from storage.Reader, r *Release) error {
	*d = Drawing{Release: r.Name, Basis: r.basis()}
	spec := gate.Spec{Requester: d.Basis.Requester}
	for _, member := range r.Members(from) {
		if member.Withdraw || r.WithdrawsAll {
			spec.Withdraw = append(spec.Withdraw, gate.TakeDown{Path: member.Path, Document: member.Document})
		} else {
			spec.Publish = append(spec.Publish, member.PathIn(from))
		}
	}
	drawn, err := gate.DrawRelease(from, spec)
	if err != nil {
		return err
	}
	d.Manifest, d.Needs = *drawn.Manifest, drawn.Needs
	if !r.Submitted.IsZero() {
		gate.NoteTakenBack(from, &d.Manifest, r.Origin.Request, r.Submitted)
	}
	for _, found := range drawn.Faults {
		d.Faults = append(d.Faults, manifest.Omission{Path: found.Path, Why: found.Err.Error()})
	}
	for _, entry := range d.Manifest.Entries {
		for _, author := range gate.AuthorsBeside(from, entry, r.Origin.Request) {
			if !slices.Contains(d.Authors, author) {
				d.Authors = append(d.Authors, author)
			}
		}
	}
	return nil
}

// Same reports whether storing one drawing in place of another would change nothing.
func (d *Drawing) Same(other *Drawing) bool {
	sameEntry := func(a, b manifest.Entry) bool {
		return a.Path == b.Path && a.Action == b.Action && a.Reason == b.Reason && gate.RefOf(a) == gate.RefOf(b) && a.Live == b.Live &&
			a.TakenBack == b.TakenBack && slices.Equal(a.Children, b.Children)
	}
	return d.Basis == other.Basis && d.Manifest.ThenWithdraws == other.Manifest.ThenWithdraws && slices.Equal(d.Needs, other.Needs) &&
		slices.Equal(d.Manifest.LeftOut, other.Manifest.LeftOut) && slices.EqualFunc(d.Manifest.Entries, other.Manifest.Entries, sameEntry)
}

// Store keeps a drawing, and reports whether it has: not if the release has changed since that was drawn.
func (r *Release) Store(tx *storage.Tx, drawing *Drawing) bool {
	if r.IsFixed() || drawing.Basis != r.basis() {
		return false
	}
	Hold(tx, drawing.Manifest.Entries)
	drawings.Put(tx, drawing)
	r.extend(tx, drawing.Manifest.Entries)
	return true
}

// leaveOut has the stored drawing say what did not go live after all.
func (r *Release) leaveOut(tx *storage.Tx, omissions []manifest.Omission) {
	if len(omissions) == 0 {
		return
	}
	why := map[string]string{}
	for _, omission := range omissions {
		why[omission.Path] = omission.Why
	}
	drawing := *r.Drawing(tx)
	drawing.Manifest = *drawing.Manifest.Without(func(entry manifest.Entry) string { return why[entry.Path] })
	drawings.Put(tx, &drawing)
}

// Hold keeps the revisions that some entries publish. Doing that in pieces ahead of Store makes Store quick.
func Hold(tx *storage.Tx, entries []manifest.Entry) {
	for _, entry := range entries {
		if entry.Action == manifest.Publish {
			history.Hold(tx, gate.RefOf(entry))
		}
	}
}

// Entry returns the entry for a path, or nil.
func (d *Drawing) Entry(path string) *manifest.Entry {
	for i := range d.Manifest.Entries {
		if d.Manifest.Entries[i].Path == path {
			return &d.Manifest.Entries[i]
		}
	}
	return nil
}
