// Package gate is the one way to change what is public. It draws manifests up from the store, keeps
// what is known about each page outside any one request (refusals, open reviews, schedules and
// protections), puts a case to package review, and hands the clearance to live.Apply.
package gate

import (
	"cmp"
	"iter"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// Gate passes manifests in one transaction.
type Gate struct {
	Tx  *storage.Tx
	Now time.Time
	// Queued, if set, is told each path that now waits for delivery.
	Queued func(path string)
	// Passed, if set, is told each clearance that has been carried out.
	Passed func(review.Clearance)
	// Staging has what passes written to the live.Stage, so that it takes effect only when that is shown.
	Staging bool
}

// Application asks for a manifest to take effect. See review.Case for its fields.
type Application struct {
	// Manifest comes from Draw or Redraw, in the same transaction.
	Manifest  *manifest.Manifest
	Origin    review.Origin
	User      *access.Identity // who carries it out, and needs the right to publish
	Decisions []review.Decision
	Aside     bool
	Schedule  *review.Schedule
	Started   time.Time // when the request began
	Launch    *Launch   // if a launcher has made the request
	// WritesBack, if set, reports whether a picture's file is meant to follow its metadata.
	WritesBack func(r storage.Reader, picture string) bool
}

func (a Application) approvers() (people []review.Person) {
	for _, decision := range a.Decisions {
		if !decision.Refuses {
			people = append(people, decision.By)
		}
	}
	return people
}

// Pass clears an application and carries it out, or returns what review.Clear has against it. After
// any other error the transaction holds part of the change, and must be given up.
func (g Gate) Pass(a Application) (review.Clearance, error) {
	if err := cmp.Or(checkTimes(g.Tx, a.Manifest), a.checkOverride(g.Tx)); err != nil {
		return review.Clearance{}, err
	}
	facts := g.gather(a.Manifest, a.Origin, a.Schedule, formsOf(a.Origin.Request, a.approvers()))
	facts.Decisions, facts.Aside = a.Decisions, a.Aside
	strays := a.strays(g.Tx, facts.Authors)
	facts.NeedPublish = func(path string) error { return cmp.Or(a.User.Need(access.Publish, path), strays[path]) }
	facts.RequesterMayPublish = func(path string) bool {
		requester := access.Identify(g.Tx, access.RightsHolder(a.Origin.Requester.User, a.Origin.Requester.Actor))
		return requester != nil && requester.Can(access.Publish, path)
	}
	clearance, err := review.Clear(facts)
	if err != nil {
		return clearance, err
	}
	if err := a.checkFiles(g.Tx, append(clearance.Entries(), clearance.Deferred()...)); err != nil {
		return review.Clearance{}, err
	}
	if a.Origin.Request != 0 && len(facts.Holds) > 0 {
		g.Lift(a.Manifest, func(refusal Refusal) bool { return refusal.AnsweredIn == a.Origin.Request })
	}
	return clearance, g.carryOut(clearance)
}

func (g Gate) carryOut(clearance review.Clearance) error {
	if g.Staging {
		return live.ApplyStaged(g.Tx, clearance, g.Now)
	}
	queued, err := live.Apply(g.Tx, clearance, g.Now)
	if err != nil {
		return err
	}
	g.deferEntries(clearance)
	if g.Passed != nil {
		g.Passed(clearance)
	}
	for i := 0; g.Queued != nil && i < len(queued); i++ {
		g.Queued(queued[i])
	}
	return nil
}

// gather reads what the store knows of a manifest's paths.
func (g Gate) gather(m *manifest.Manifest, origin review.Origin, schedule *review.Schedule, isOwn ownForm) review.Case {
	facts := review.Case{
		Manifest: m, Origin: origin, Now: g.Now, Schedule: schedule,
		Authors: map[string]review.Authorship{}, Holds: holdsOn(g.Tx, m.Entries), Since: map[string][]review.Event{},
	}
	for _, entry := range m.Entries {
		facts.Authors[entry.Path] = authorshipOf(g.Tx, entry, isOwn)
		if schedule != nil && !entry.IsIdle() {
			events := eventsSince(g.Tx, entry, origin.Request, schedule.Number)
			facts.Since[entry.Path] = append(events, schedulesSince(g.Tx, entry, origin.Request, schedule.Number)...)
		}
	}
	addRefusedRevisions(g.Tx, &facts)
	addExpiries(g.Tx, &facts)
	return facts
}

// eventsSince returns what others have done to an entry's path since a decision, and where they have
// published its document, or have withdrawn it before it was live there. A newer onTime counts too.
func eventsSince(r storage.Reader, entry manifest.Entry, request, decision uint64) (events []review.Event) {
	collect := func(rows iter.Seq2[string, *live.Row], wanted func(*live.Row) bool) {
		for _, row := range rows {
			if row.Number < decision {
				return
			}
			event := review.Event{Action: row.Action, Alone: row.Reason == manifest.Requested, Time: row.Time, Decided: row.Decided, Due: row.Due}
			switch {
			case row.Reason == manifest.Unused: // nobody has decided against the picture
			case !wanted(row) || request != 0 && row.Grounds.Origin.Request == request:
			case row.Grounds.Cause != review.ByOffTime:
				events = append(events, event)
			case entry.GoesAlong() && row.Reason == manifest.Requested && row.Revision == entry.Revision && row.Due.Before(entry.OffTime):
				// An offTime says nothing against a successor, but somebody has brought this revision's forward.
				event.Due = time.Time{}
				events = append(events, event)
			}
		}
	}
	collect(live.RowsAt(r, entry.Path), func(*live.Row) bool { return true })
	if entry.Action == manifest.Publish {
		collect(live.RowsOf(r, entry.Document), func(row *live.Row) bool {
			return row.Path != entry.Path && (row.Action == manifest.Publish || row.Idle)
		})
		events = append(events, embargoSince(r, entry, decision)...)
	}
	return events
}

// Screen returns a manifest as a task shows it: without what may not go along.
func Screen(r storage.Reader, m *manifest.Manifest, origin review.Origin) *manifest.Manifest {
	var riders []manifest.Entry
	for _, entry := range m.Entries {
		if entry.GoesAlong() || entry.Reason == manifest.Moved {
			riders = append(riders, entry)
		}
	}
	if len(riders) == 0 {
		return m
	}
	return review.Screen(review.Case{Manifest: m, Origin: origin, Holds: holdsOn(r, riders)})
}

// Admit says what would keep a new request from publishing or withdrawing a path. See review.Admit.
func Admit(r storage.Reader, path string, action manifest.Action, origin review.Origin, reviews bool) error {
	entry := manifest.Entry{Action: action, Reason: manifest.Requested}
	entry.Path, _ = content.Split(path)
	entry.Document = DocumentAt(r, entry.Path)
	m := &manifest.Manifest{Entries: []manifest.Entry{entry}}
	return review.Admit(review.Case{Manifest: m, Origin: origin, Holds: holdsOn(r, m.Entries)}, reviews)
}

// DocumentAt returns the number of the document that a path is, or is inside, or 0.
func DocumentAt(r storage.Reader, path string) uint64 {
	document, _ := content.Split(path)
	if info := repository.Stat(r, document); info != nil {
		return info.Revision.Document
	}
	return 0
}

// RefOf points at the revision that an entry publishes.
func RefOf(entry manifest.Entry) history.Ref {
	return history.Ref{Document: entry.Document, Number: entry.Version}
}
