package gate

import (
	"iter"
	"slices"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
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
func (g Gate) SetOnTime(path string, onTime time.Time) error {
	waiting := deferrals.Get(g.Tx, path)
	if waiting == nil {
		return fault.NotFound.New("nothing waits for its onTime at %s", path)
	}
	g.retime(waiting)
	if onTime.IsZero() {
		deferrals.Delete(g.Tx, path)
		return nil
	}
	moved := *waiting
	moved.Schedule.Due = onTime
	moved.Manifest.Entries = slices.Clone(moved.Manifest.Entries)
	for i := range moved.Manifest.Entries {
		moved.Manifest.Entries[i].OnTime = onTime
	}
	deferrals.Put(g.Tx, &moved)
	return nil
}

// CallOff ends the wait for an onTime that one schedule has begun, in the name of a user who needs the right to publish.
func (g Gate) CallOff(path string, schedule uint64, user *access.Identity) error {
	if err := needPublishQuietly(user, path); err != nil {
		return err
	}
	if waiting := deferrals.Get(g.Tx, path); waiting == nil || waiting.Schedule.Number != schedule {
		return fault.Conflict.New("its onTime has come or been replaced meanwhile")
	}
	return g.SetOnTime(path, time.Time{})
}

// SetOffTime moves the take-down of what is live at a path, or else of what waits there for its onTime.
// The zero time calls it off. The caller has checked the right to publish there.
func (g Gate) SetOffTime(path string, offTime time.Time) error {
	waiting := deferrals.Get(g.Tx, path)
	if waiting == nil || waiting.ListedOffTime(g.Tx).IsZero() {
		return live.SetOffTime(g.Tx, path, offTime, g.Now)
	}
	moved := *waiting
	moved.Manifest.Entries = slices.Clone(moved.Manifest.Entries)
	moved.Manifest.Entries[0].OffTime = offTime
	deferrals.Put(g.Tx, &moved)
	return nil
}

// ListedOffTime is the offTime of what waits, as the calendar has it. A path has one such entry, so this
// is the zero time while what is live there has an offTime too.
func (d *Deferral) ListedOffTime(r storage.Reader) time.Time {
	if present := live.Publications.Get(r, d.Path); present != nil && !present.OffTime.IsZero() {
		return time.Time{}
	}
	return d.Manifest.Entries[0].OffTime
}
