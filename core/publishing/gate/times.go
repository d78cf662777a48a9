package gate

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

// timesOf reads AEM's onTime and offTime. A time without a zone is in UTC. AEM keeps them in jcr:content,
// but one that is set on the page itself looks the same to a reviewer, and so counts too.
func timesOf(root *content.Node) (on, off time.Time, err error) {
	read := func(name string) time.Time {
		written := cmp.Or(root.Body().Props[name].Text(), root.Props[name].Text())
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

// Expire withdraws what is published at a path, if its offTime has come.
func (g Gate) Expire(path string) error {
	publication := live.Publications.Get(g.Tx, path)
	if publication == nil || publication.OffTime.IsZero() || publication.OffTime.After(g.Now) {
		return nil
	}
	m := drawExpiry(g.Tx, path)
	facts := review.Case{Manifest: m, Holds: holdsOn(g.Tx, m.Entries[1:])}
	if len(facts.Holds) > 0 {
		if row := lastPublication(g.Tx, path); row != nil {
			facts.Origin = row.Grounds.Origin
		}
	}
	return g.carryOut(review.ClearExpiry(facts, publication.OffTime))
}

// drawExpiry lists a path that is live, and then its parts.
func drawExpiry(r storage.Reader, path string) *manifest.Manifest {
	d := newDrawing(r)
	d.addWithdrawal(manifest.Entry{Path: path, Reason: manifest.Requested}, nil)
	d.addOtherParts(d.Entries[0])
	d.addLostCopies(nil)
	return d.Manifest
}

// addExpiries tells a case what comes down with each live entry that is past its offTime. That can be more than
// its manifest has, since a part that may not go along is left out of that.
func addExpiries(r storage.Reader, facts *review.Case) {
	for _, entry := range facts.Manifest.Entries {
		if entry.Live == "" || !entry.ExpiresFirst(facts.Now) || live.Publications.Get(r, entry.Path) == nil {
			continue
		}
		if facts.Expiries == nil {
			facts.Expiries = map[string][]manifest.Entry{}
		}
		parts := drawExpiry(r, entry.Path).Entries[1:]
		facts.Expiries[entry.Path] = parts
		for path, holds := range holdsOn(r, parts) {
			facts.Holds[path] = append(facts.Holds[path], holds...)
		}
	}
}

// Forecast returns a screened manifest as it would take effect now: what is past its offTime comes down.
func Forecast(r storage.Reader, m *manifest.Manifest, origin review.Origin, now time.Time) *manifest.Manifest {
	if !slices.ContainsFunc(m.Entries, func(e manifest.Entry) bool { return e.ExpiresFirst(now) && !e.OnTime.After(now) }) {
		return m
	}
	facts := review.Case{Manifest: m, Origin: origin, Now: now, Holds: holdsOn(r, m.Entries)}
	addExpiries(r, &facts)
	return review.Forecast(facts)
}
