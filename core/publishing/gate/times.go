package gate

import (
	"fmt"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Deferral

// timesOf reads AEM's onTime and offTime. A time without a zone is in UTC.
func timesOf(root *content.Node) (on, off time.Time, err error) {
	read := func(name string) time.Time {
		written := root.Body().Props[name].Text()
		if written == "" {
			return time.Time{}
		}
		moment, unreadable := text.ParseTime(written, time.UTC)
		if unreadable != nil {
			err = fmt.Errorf("its %s %.80q is not a time, such as 2027-03-01T09:00:00+01:00", name, written)
			return time.Time{}
		}
		return moment.UTC()
	}
	on, off = read("onTime"), read("offTime")
	return on, off, err
}

// checkTimes keeps a page from going live at once, or for ever, because of a typing error.
func checkTimes(r storage.Reader, m *manifest.Manifest) error {
	for _, entry := range m.Entries {
		if entry.Action != manifest.Publish || entry.Unchanged {
			continue
		}
		if root := history.ReadOutline(r, RefOf(entry)); root != nil {
			if _, _, err := timesOf(root); err != nil {
				return fault.Invalid.New("%s cannot be published: %v", entry.Path, err)
			}
		}
	}
	return nil
}

// Deferral is a cleared publication that waits for its onTime. A newer one for the path replaces it.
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
			deferral = &Deferral{Path: entry.Path, Grounds: clearance.Grounds(), Schedule: g.NewSchedule(entry.OnTime, true)}
			all = append(all, deferral)
		}
		waitsWith[entry.Path] = deferral
		deferral.Manifest.Entries = append(deferral.Manifest.Entries, entry)
		history.Hold(g.Tx, RefOf(entry))
	}
	for _, deferral := range all {
		deferrals.Put(g.Tx, deferral)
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
		clearance, err := review.ClearDeferred(g.gather(Redraw(g.Tx, &deferral.Manifest), origin, &deferral.Schedule), deferral.Grounds)
		if err != nil {
			return err
		}
		return g.carryOut(clearance)
	})
}

// checkDocument ends a deferral as a schedule would end: when its page has been deleted, or has been
// moved and given a new time there.
func (d *Deferral) checkDocument(r storage.Reader) error {
	first := d.Manifest.Entries[0]
	if first.Action != manifest.Publish {
		return nil
	}
	present := repository.PathOf(r, first.Document)
	if present == "" {
		return fault.NotFound.New("%s has been deleted", d.Path)
	}
	newer := deferrals.Get(r, present)
	if newer != nil && newer.Schedule.Number > d.Schedule.Number && newer.Manifest.Entries[0].Document == first.Document {
		return fault.Conflict.New("%s has been moved, and has a newer onTime there", d.Path)
	}
	return nil
}

// Expire withdraws what is published at a path, if its offTime has come.
func (g Gate) Expire(path string) error {
	publication := live.Publications.Get(g.Tx, path)
	if publication == nil || publication.OffTime.IsZero() || publication.OffTime.After(g.Now) {
		return nil
	}
	d := newDrawing(g.Tx)
	d.addWithdrawal(manifest.Entry{Path: path, Reason: manifest.Requested}, nil)
	return g.carryOut(review.ClearExpiry(d.Manifest, publication.OffTime))
}
