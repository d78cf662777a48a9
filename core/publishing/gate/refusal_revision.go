package gate

import (
	"iter"
	"slices"
	"time"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple refusedRevision revisionRefusal
//msgp:newtime
//msgp:timezone utc

// refusedRevision outlasts a page's Refusal, which a decision on a later draft replaces or lifts. An older
// schedule may still hold the refused revision then, and must not publish it.
type refusedRevision struct {
	Document uint64
	Revision string
	Refusals []revisionRefusal
}

type revisionRefusal struct {
	Decided uint64 // see review.Schedule.Number
	Request uint64
	By      string
	Time    time.Time
	AsPart  bool // of the page or folder that was refused
	// OnlyAt is the new address of a revision that was live elsewhere, since it is then the move that was refused.
	OnlyAt string
}

var refusedRevisions = storage.NewTable("refused revision", func(r *refusedRevision) string { return revisionKey(r.Document, r.Revision) })

func revisionKey(document uint64, revision string) string {
	return storage.Ascending(document) + revision
}

// revisionRefusalsOf returns a new list.
func revisionRefusalsOf(r storage.Reader, entry manifest.Entry) []revisionRefusal {
	if refused := refusedRevisions.Get(r, revisionKey(entry.Document, entry.Revision)); refused != nil {
		return slices.Clone(refused.Refusals)
	}
	return nil
}

func setRevisionRefusals(tx *storage.Tx, entry manifest.Entry, refusals []revisionRefusal) {
	if len(refusals) == 0 {
		refusedRevisions.Delete(tx, revisionKey(entry.Document, entry.Revision))
	} else {
		refusedRevisions.Put(tx, &refusedRevision{Document: entry.Document, Revision: entry.Revision, Refusals: refusals})
	}
}

// requestedWithParts visits what a manifest was asked to publish, and the parts of that, each with its payload's path.
func requestedWithParts(m *manifest.Manifest) iter.Seq2[string, manifest.Entry] {
	return func(yield func(string, manifest.Entry) bool) {
		payloads := map[string]string{}
		for _, entry := range requested(m) {
			payloads[entry.Path] = entry.Path
		}
		for _, entry := range m.Entries {
			if entry.Action == manifest.Publish && entry.Reason == manifest.Part {
				payloads[entry.Path] = payloads[entry.With]
			}
			if payload := payloads[entry.Path]; payload != "" && !yield(payload, entry) {
				return
			}
		}
	}
}

func refuseRevisions(tx *storage.Tx, m *manifest.Manifest, refusal Refusal) {
	decided := live.Decisions.Next(tx)
	for payload, entry := range requestedWithParts(m) {
		latest := revisionRefusal{Decided: decided, Request: refusal.Request, By: refusal.By, Time: refusal.Time, AsPart: payload != entry.Path}
		if present := publicationOf(tx, entry); present != nil && present.Path != entry.Path && present.Revision == entry.Revision {
			latest.OnlyAt = entry.Path
		}
		others := slices.DeleteFunc(revisionRefusalsOf(tx, entry), func(r revisionRefusal) bool {
			return r.By == latest.By && r.AsPart == latest.AsPart && r.OnlyAt == latest.OnlyAt
		})
		setRevisionRefusals(tx, entry, append(others, latest))
		live.Disturb(tx, entry.Path, entry.Document)
	}
}

// liftRevisions ends the refusals of the approved revisions, but for those by the reviewers whose refusal of
// the payload still stands. It spares the payloads that are not among the lifted.
func liftRevisions(tx *storage.Tx, m *manifest.Manifest, lifted map[string][]Refusal) {
	for payload, entry := range requestedWithParts(m) {
		standing, wasLifted := lifted[payload]
		if !wasLifted {
			continue
		}
		setRevisionRefusals(tx, entry, slices.DeleteFunc(revisionRefusalsOf(tx, entry), func(r revisionRefusal) bool {
			return r.AsPart == (payload != entry.Path) && !slices.ContainsFunc(standing, func(s Refusal) bool { return s.By == r.By })
		}))
	}
}

// addRefusedRevisions holds back the revisions of a schedule that have been refused since it was made.
func addRefusedRevisions(r storage.Reader, facts *review.Case) {
	if facts.Schedule == nil || !facts.Schedule.Pinned {
		return
	}
	for _, entry := range facts.Manifest.Entries {
		isHeld := func(hold review.Hold) bool { return hold.Kind == review.Refused && hold.Revision == entry.Revision }
		if entry.Action != manifest.Publish || entry.IsIdle() || slices.ContainsFunc(facts.Holds[entry.Path], isHeld) {
			continue
		}
		if holds := revisionHolds(r, entry, facts.Schedule.Number); len(holds) > 0 {
			facts.Holds[entry.Path] = append(facts.Holds[entry.Path], holds...)
		}
	}
}

// revisionHolds returns the refusals of an entry's revision since a decision. A part shares the fate of its page's
// own revision, so the refusal of a later draft of that page does not count for it.
func revisionHolds(r storage.Reader, entry manifest.Entry, since uint64) (holds []review.Hold) {
	for _, refusal := range revisionRefusalsOf(r, entry) {
		isElsewhere := refusal.OnlyAt != "" && refusal.OnlyAt != entry.Path
		if refusal.Decided > since && !isElsewhere && (!refusal.AsPart || entry.Reason != manifest.Part) {
			holds = append(holds, review.Hold{
				Kind: review.Refused, Path: entry.Path, Request: refusal.Request, By: refusal.By, Time: refusal.Time, Revision: entry.Revision,
			})
		}
	}
	return holds
}

// refusedSinceLive returns the refusals of an entry's revision since that was last cleared to go live.
func refusedSinceLive(r storage.Reader, entry manifest.Entry) []review.Hold {
	if len(revisionRefusalsOf(r, entry)) == 0 {
		return nil
	}
	for _, row := range live.RowsOf(r, entry.Document) {
		if row.Action == manifest.Publish && row.Revision == entry.Revision && row.Grounds.Cause != review.ByRollback {
			return revisionHolds(r, entry, row.Decided)
		}
	}
	return nil
}
