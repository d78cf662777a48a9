package gate

import (
	"time"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/storage"
)

// NoteTakenBack sets TakenBack in a manifest that has just been drawn up for a request with a review. A task
// shows a page against what is live, so without it the approval of a small edit would undo a rollback unseen.
func NoteTakenBack(r storage.Reader, m *manifest.Manifest, request uint64, began time.Time) {
	for i := range m.Entries {
		entry := &m.Entries[i]
		if entry.Action != manifest.Publish || entry.Unchanged {
			continue
		}
		if present := live.Publications.Get(r, entry.Path); present != nil && present.Time.Before(began) {
			continue // the usual case, which needs no look at the log
		}
		for _, row := range live.RowsAt(r, entry.Path) {
			if row.Time.Before(began) {
				break
			}
			if takesBack(row) && (request == 0 || row.Grounds.Origin.Request != request) {
				entry.TakenBack = row.Number
				break
			}
		}
	}
}

// takesBack reports whether a row is a decision against what was live. An offTime is none: it ends the
// revision that holds it, and says nothing against its successor.
func takesBack(row *live.Row) bool {
	cause := row.Grounds.Cause
	return cause == review.ByRollback || row.Action == manifest.Withdraw && !row.Idle && cause != review.ByOffTime && row.Reason != manifest.Unused
}
