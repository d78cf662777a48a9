package gate

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// Approve returns the grounds on which an application's manifest may take effect. It changes nothing in
// public: PassApproved does the rest, when the time has come.
func (g Gate) Approve(a Application, authors []review.Person) (review.Grounds, error) {
	if err := cmp.Or(a.checkOverride(g.Tx), a.checkFiles(g.Tx, a.Manifest.Entries)); err != nil {
		return review.Grounds{}, err
	}
	grounds, err := review.Approve(review.Case{
		Manifest: a.Manifest, Origin: a.Origin, Decisions: a.Decisions, AuthorsOfAll: authors,
		NeedPublish: func(path string) error { return a.User.Need(access.Publish, path) },
	})
	if err == nil {
		g.Lift(a.Manifest, func(refusal Refusal) bool { return refusal.AnsweredIn == a.Origin.Request })
	}
	return grounds, err
}

// Piece is some whole families of a release's manifest.
type Piece struct {
	Entries  []manifest.Entry
	Grounds  review.Grounds
	Schedule *review.Schedule // nil until the release has been decided
}

// PassApproved clears a piece of a manifest that Approve has given grounds for, carries it out, and returns
// what could not go along. After an error the transaction must be given up.
func (g Gate) PassApproved(piece Piece) ([]manifest.Omission, error) {
	facts := piece.gather(g.Tx, g.Now)
	if err := checkTimes(g.Tx, facts.Manifest); err != nil {
		return nil, err
	}
	for _, entry := range facts.Manifest.Entries {
		facts.Authors[entry.Path] = authorshipOf(g.Tx, entry, nil)
	}
	clearance, err := review.ClearApproved(facts, piece.Grounds)
	if err != nil {
		return nil, err
	}
	return clearance.LeftOut(), g.carryOut(clearance)
}

// Obstacles returns what would keep PassApproved from passing a piece at some time, as things stand. Holds
// for which ignored, which may be nil, says so do not count.
func (p Piece) Obstacles(r storage.Reader, at time.Time, ignored func(review.Hold) bool) []review.Obstacle {
	facts := p.gather(r, at)
	if ignored != nil {
		dropHolds(facts.Holds, ignored)
	}
	return review.Obstacles(facts, p.Grounds.Cause == review.ByReview)
}

// Missing returns an obstacle for each of a release's Needs that is no longer live, and that the piece
// would not publish at some time.
func (p Piece) Missing(r storage.Reader, at time.Time, needs []string) (obstacles []review.Obstacle) {
	gone := map[string]bool{}
	for _, path := range needs {
		if live.Publications.Get(r, path) == nil {
			gone[path] = true
		}
	}
	if len(gone) == 0 {
		return nil
	}
	p.Entries = slices.DeleteFunc(slices.Clone(p.Entries), func(e manifest.Entry) bool { return !gone[e.Path] })
	for _, entry := range review.Screen(p.gather(r, at)).Entries {
		delete(gone, entry.Path)
	}
	for _, path := range needs {
		if gone[path] {
			err := fault.Conflict.New("%s is no longer live, and pages of the release need it", path)
			obstacles = append(obstacles, review.Obstacle{Path: path, Err: err})
		}
	}
	return obstacles
}

func dropHolds(holds map[string][]review.Hold, ignored func(review.Hold) bool) {
	for path := range holds {
		holds[path] = slices.DeleteFunc(holds[path], ignored)
	}
}

func (p Piece) gather(r storage.Reader, now time.Time) review.Case {
	facts := review.Case{
		Manifest: new(manifest.Manifest), Origin: p.Grounds.Origin, Now: now, Schedule: p.Schedule,
		Authors: map[string]review.Authorship{}, Since: map[string][]review.Event{}, Lost: map[string]string{},
	}
	for _, approved := range p.Entries {
		entry, stands := compareAgain(r, approved)
		if !stands || entry.Reason == manifest.Unused && p.isUsedBeside(r, entry.Path) {
			facts.Manifest.LeftOut = append(facts.Manifest.LeftOut, manifest.Omission{Path: entry.Path, Why: "is in other use by now"})
			continue
		}
		facts.Manifest.Entries = append(facts.Manifest.Entries, entry)
		if p.Schedule != nil {
			facts.Since[entry.Path] = lastingEvents(r, approved, p.Schedule.Number)
			facts.Lost[entry.Path] = whyLost(r, entry)
		}
	}
	facts.Holds = holdsOn(r, facts.Manifest.Entries)
	addRefusedRevisions(r, &facts)
	addExpiries(r, &facts)
	// Of two releases in review, the earlier goes first, as it would if the later had been refused at its start.
	dropHolds(facts.Holds, func(h review.Hold) bool {
		return h.Release != "" && (h.Release == facts.Origin.Release || facts.Origin.Request != 0 && h.Request > facts.Origin.Request)
	})
	return facts
}

// isUsedBeside reports whether a live page outside the piece uses a path.
func (p Piece) isUsedBeside(r storage.Reader, path string) bool {
	return slices.ContainsFunc(live.UsersOf(r, path), func(user string) bool {
		return !slices.ContainsFunc(p.Entries, func(e manifest.Entry) bool { return e.Path == user })
	})
}

// whyLost says why an approved entry is no longer to be published, or is "". Deleting a member calls its
// publication off, as it does a page's own schedule. Deleting what goes along is only an edit of a later draft.
func whyLost(r storage.Reader, entry manifest.Entry) string {
	switch {
	case entry.Action != manifest.Publish || entry.Unchanged || DocumentAt(r, entry.Path) == entry.Document:
		return ""
	case repository.ByNumber(r, entry.Document) == nil:
		return "has been erased"
	case entry.Reason == manifest.Requested && repository.PathOf(r, entry.Document) == "":
		return Deleted
	default:
		return ""
	}
}

// compareAgain compares an approved entry with the public side as it is now. The withdrawal of a part or of
// an old address no longer stands if something else has been published there.
func compareAgain(r storage.Reader, entry manifest.Entry) (_ manifest.Entry, stands bool) {
	present := live.Publications.Get(r, entry.Path)
	entry.Live, entry.Unchanged = "", entry.Action == manifest.Withdraw && !entry.CallsOff()
	if present == nil {
		return entry, true
	}
	same := present.Ref.Document == entry.Document
	entry.Live = present.Revision
	entry.Unchanged = same && present.Revision == entry.Revision && slices.Equal(present.Children, entry.Children)
	isPartNoMore := present.IsPage && (entry.Reason == manifest.Part || entry.Reason == manifest.Removed)
	return entry, same && !isPartNoMore || entry.Action == manifest.Publish || entry.Reason == manifest.Requested
}

// lastingEvents is eventsSince without what has been taken back. So a release can follow another that ends
// by itself, and rolling a correction back ends the conflict with it.
func lastingEvents(r storage.Reader, approved manifest.Entry, decision uint64) []review.Event {
	events := eventsSince(r, approved, 0, decision)
	if len(events) == 0 {
		return nil
	}
	if approved.Action == manifest.Withdraw && liveRevision(r, approved.Path) == approved.Live {
		// Publishing the same revision again corrects nothing. Only the order of schedules still counts.
		events = slices.DeleteFunc(events, func(e review.Event) bool { return e.Due.IsZero() })
	}
	for _, latest := range live.RowsAt(r, approved.Path) {
		endedByItself := latest.Decided < decision
		if latest.Number > decision && latest.Grounds.Cause == review.ByRollback && (endedByItself || liveRevision(r, approved.Path) == approved.Live) {
			return nil
		}
		break
	}
	return events
}

// DescribeLogged is Describe for entries that have gone live with the rows of the log between two numbers.
func DescribeLogged(r storage.Reader, entries []manifest.Entry, firstRow, lastRow uint64) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for _, entry := range entries {
			change := Change{Entry: entry}
			for _, row := range live.RowsAt(r, entry.Path) {
				if firstRow <= row.Number && row.Number <= lastRow && row.Action == manifest.Publish {
					change.Authors, change.Before, change.After = row.Authors, publicForm(r, row.Path, row.Replaced), publicForm(r, row.Path, row.Ref)
				}
			}
			if !yield(change) {
				return
			}
		}
	}
}
