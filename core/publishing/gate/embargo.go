package gate

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple embargo
//msgp:newtime
//msgp:timezone utc

// embargo is the latest decision that a path is to wait for an onTime. It is to such a decision what a row of the
// log is to one that has taken effect: older schedules give way to it, even once it has been called off.
type embargo struct {
	Path     string
	Document uint64
	// Revision may still go live with older schedules, as an asset does that two pages share. It is "" once the
	// time has been changed in the calendar.
	Revision string
	Decided  uint64 // see review.Schedule.Number
	Time     time.Time
	Schedule uint64 // the number of the deferral that it is about
	// Deferrals has the keys of the latest that have an entry for Path. Some may have ended.
	Deferrals []string
}

var embargoes = storage.NewTable("embargo", func(e *embargo) string { return e.Path })

// embargo notes that an entry waits in a deferral that has just been stored.
func (g Gate) embargo(entry manifest.Entry, in *Deferral) {
	live.Disturb(g.Tx, entry.Path, entry.Document)
	if own := deferrals.Get(g.Tx, entry.Path); own != nil && own.Manifest.Entries[0].Revision != entry.Revision {
		deferrals.Delete(g.Tx, entry.Path) // it would only lapse, and be in the calendar until then
	}
	keys, others := []string{in.Path}, []string{entry.Path}
	if earlier := embargoes.Get(g.Tx, entry.Path); earlier != nil && earlier.Revision == entry.Revision {
		others = append(others, earlier.Deferrals...)
	}
	const most = 8 // a logo waits with thousands of pages, and a task names only some
	for _, key := range others {
		if len(keys) < most && !slices.Contains(keys, key) && deferrals.Get(g.Tx, key) != nil {
			keys = append(keys, key)
		}
	}
	embargoes.Put(g.Tx, &embargo{
		Path: entry.Path, Document: entry.Document, Revision: entry.Revision,
		Decided: in.Schedule.Number, Time: g.Now, Schedule: in.Schedule.Number, Deferrals: keys,
	})
}

// retime notes that a deferral has been moved or called off, so that its first entry goes live with no other.
func (g Gate) retime(d *Deferral) {
	live.Disturb(g.Tx, d.Path, 0)
	embargoes.Put(g.Tx, &embargo{
		Path: d.Path, Document: d.Manifest.Entries[0].Document,
		Decided: g.NewSchedule(d.Schedule.Due, true).Number, Time: g.Now, Schedule: d.Schedule.Number, Deferrals: []string{d.Path},
	})
}

// embargoSince returns the embargoes that a scheduled publication must give way to: at its path, and where
// its document has been moved to.
func embargoSince(r storage.Reader, entry manifest.Entry, decision uint64) (events []review.Event) {
	add := func(e *embargo) {
		if e.Decided > decision && e.Schedule != decision {
			events = append(events, review.Event{Action: manifest.Publish, Pending: true, Time: e.Time, Decided: e.Decided})
		}
	}
	if here := embargoes.Get(r, entry.Path); here != nil && here.Revision != entry.Revision {
		add(here)
	}
	if DocumentAt(r, entry.Path) != entry.Document {
		if there := embargoes.Get(r, repository.PathOf(r, entry.Document)); there != nil && there.Document == entry.Document {
			add(there)
		}
	}
	return events
}

// deferralsWith returns the deferrals that are to publish a path, by itself or along with another.
func deferralsWith(r storage.Reader, path string) (found []*Deferral) {
	latest := embargoes.Get(r, path)
	if latest == nil {
		return nil
	}
	for _, key := range latest.Deferrals {
		waiting := deferrals.Get(r, key)
		if waiting != nil && slices.ContainsFunc(waiting.Manifest.Entries, func(e manifest.Entry) bool { return e.Path == path }) {
			found = append(found, waiting)
		}
	}
	return found
}

// isAwaited reports whether an onTime, a schedule or a release is to publish a path.
func isAwaited(r storage.Reader, path string) bool {
	return len(deferralsWith(r, path)) > 0 ||
		slices.ContainsFunc(RequestsAt(r, path), func(q Request) bool { return q.Stage == Publishing }) ||
		slices.ContainsFunc(Claims(r), func(c Claim) bool { return !c.Due.IsZero() && c.Publishes.has(path, 0) })
}
