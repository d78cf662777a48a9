package gate

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Deferral

// Deferral is a cleared publication that waits for its onTime, with all that goes along. Path is that of its first
// entry, and a newer one for the path replaces it. An embargo stands for it at the paths of all its entries.
type Deferral struct {
	Path     string
	Manifest manifest.Manifest
	Grounds  review.Grounds
	Schedule review.Schedule
}

var (
	// Deferrals is keyed by path.
	Deferrals = live.Guard(deferrals)
	// DueDeferrals has them in the order of their onTimes.
	DueDeferrals = scheduler.Declare(deferrals, "on times", func(d *Deferral) time.Time { return d.Schedule.Due })

	deferrals = storage.NewTable("deferred publication", func(d *Deferral) string { return d.Path })
)

// deferEntries stores each entry that has an onTime of its own, with those that wait for it.
func (g Gate) deferEntries(clearance review.Clearance) {
	var all []*Deferral
	waitsWith := map[string]*Deferral{}
	for _, entry := range clearance.Deferred() {
		deferral := waitsWith[entry.With]
		if deferral == nil || !deferral.Schedule.Due.Equal(entry.OnTime) {
			if entry.IsIdle() { // it is live, and must not replace what waits there
				continue
			}
			deferral = &Deferral{Path: entry.Path, Grounds: clearance.Grounds(), Schedule: g.NewSchedule(entry.OnTime, true)}
			all = append(all, deferral)
		}
		waitsWith[entry.Path] = deferral
		deferral.Manifest.Entries = append(deferral.Manifest.Entries, entry)
		history.Hold(g.Tx, RefOf(entry))
	}
	for _, deferral := range all {
		deferrals.Put(g.Tx, deferral)
		for _, entry := range deferral.Manifest.Entries {
			if entry.Action == manifest.Publish && !entry.IsIdle() {
				g.embargo(entry, deferral)
			}
		}
	}
}

// Release publishes what has waited at a path for its onTime, if that has come. If the publication can
// no longer be made, it is dropped, and Release returns whose it was and why.
func (g Gate) Release(path string) (owner review.Person, obstacle error) {
	deferral := deferrals.Get(g.Tx, path)
	if deferral == nil || deferral.Schedule.Due.After(g.Now) {
		return owner, nil
	}
	deferrals.Delete(g.Tx, path)
	return deferral.Grounds.Origin.Requester, g.Tx.Try(func() error {
		if err := deferral.checkDocument(g.Tx); err != nil {
			return err
		}
		// A copy without the request's id, whose own later withdrawal must count against it too.
		origin := deferral.Grounds.Origin
		origin.Request = 0
		isOwn := formsOf(deferral.Grounds.Origin.Request, deferral.Grounds.Approvers)
		clearance, err := review.ClearDeferred(g.gather(Redraw(g.Tx, &deferral.Manifest), origin, &deferral.Schedule, isOwn), deferral.Grounds)
		if err != nil {
			return err
		}
		return g.carryOut(clearance)
	})
}

// HasLapsed reports whether its page has been deleted, or a newer decision has overtaken it.
func (d *Deferral) HasLapsed(r storage.Reader) bool {
	first := d.Manifest.Entries[0]
	facts := review.Case{
		Manifest: &manifest.Manifest{Entries: []manifest.Entry{first}}, Schedule: &d.Schedule,
		Since: map[string][]review.Event{first.Path: eventsSince(r, first, 0, d.Schedule.Number)},
	}
	return d.checkDocument(r) != nil || facts.CheckSchedule() != nil
}

// checkDocument ends a deferral as a schedule would end: when its page has been deleted. A part that has
// waited longer than its page needs that to be live still.
func (d *Deferral) checkDocument(r storage.Reader) error {
	first := d.Manifest.Entries[0]
	if first.Action != manifest.Publish {
		return nil
	}
	if repository.PathOf(r, first.Document) == "" {
		return fault.NotFound.New("%s has been deleted", d.Path)
	}
	if first.Reason == manifest.Part {
		if page := live.Publications.Get(r, first.With); page == nil || !slices.Contains(page.Children, content.Name(d.Path)) {
			return fault.Conflict.New("%s is no part of what is live at %s", d.Path, first.With)
		}
	}
	return nil
}
