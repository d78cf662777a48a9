package gate

import (
	"iter"
	"slices"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/storage"
)

// ScheduledRequests visits the requests that wait for the time of a publication or a withdrawal, by path.
func ScheduledRequests(r storage.Reader) iter.Seq2[string, Request] {
	return func(yield func(string, Request) bool) {
		for _, state := range scheduledPaths.Scan(r, storage.Range{}) {
			for _, request := range state.Requests {
				if request.Stage != Reviewing && !yield(state.Path, request) {
					return
				}
			}
		}
	}
}

// SetOnTime moves the publication that waits at a path for its onTime, or with the zero time calls it off.
// The caller has checked the right to publish there.
func SetOnTime(tx *storage.Tx, path string, onTime time.Time) error {
	waiting := deferrals.Get(tx, path)
	if waiting == nil {
		return fault.NotFound.New("nothing waits for its onTime at %s", path)
	}
	if onTime.IsZero() {
		deferrals.Delete(tx, path)
		return nil
	}
	moved := *waiting
	moved.Schedule.Due = onTime
	moved.Manifest.Entries = slices.Clone(moved.Manifest.Entries)
	for i := range moved.Manifest.Entries {
		moved.Manifest.Entries[i].OnTime = onTime
	}
	deferrals.Put(tx, &moved)
	return nil
}
