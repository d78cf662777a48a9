package gate

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple refusedRevision
//msgp:newtime
//msgp:timezone utc

// refusedRevision outlasts a page's Refusal, which a decision on a later draft replaces or lifts. An older
// schedule may still hold the refused revision then, and must not publish it.
type refusedRevision struct {
	Document uint64
	Revision string
	Decided  uint64 // see review.Schedule.Number
	Request  uint64
	By       string
	Time     time.Time
}

var refusedRevisions = storage.NewTable("refused revision", func(r *refusedRevision) string { return revisionKey(r.Document, r.Revision) })

func revisionKey(document uint64, revision string) string {
	return storage.Ascending(document) + revision
}

func refuseRevision(tx *storage.Tx, entry manifest.Entry, refusal Refusal) {
	refusedRevisions.Put(tx, &refusedRevision{
		Document: entry.Document, Revision: entry.Revision, Decided: live.Decisions.Next(tx),
		Request: refusal.Request, By: refusal.By, Time: refusal.Time,
	})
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
		if refused := refusedRevisions.Get(r, revisionKey(entry.Document, entry.Revision)); refused != nil && refused.Decided > facts.Schedule.Number {
			facts.Holds[entry.Path] = append(facts.Holds[entry.Path], review.Hold{
				Kind: review.Refused, Path: entry.Path, Request: refused.Request, By: refused.By, Time: refused.Time, Revision: refused.Revision,
			})
		}
	}
}
