package engine

import (
	"iter"
	"time"

	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// NewestFirst visits the instances with ids up to newest, newest first.
func NewestFirst(r storage.Reader, newest uint64) iter.Seq[*flow.Instance] {
	return func(yield func(*flow.Instance) bool) {
		for _, instance := range Instances.Scan(r, storage.Range{From: Key(newest)}) {
			if !yield(instance) {
				return
			}
		}
	}
}

// LastBefore returns the highest id, up to newest, of an instance that started before a time; or 0.
// Ids are given in order of time, so a binary search finds it without an index.
func LastBefore(r storage.Reader, t time.Time, newest uint64) (found uint64) {
	for low, high, probe := uint64(1), newest, newest; low <= high; probe = low + (high-low)/2 {
		var nearest *flow.Instance
		for nearest = range NewestFirst(r, probe) {
			break
		}
		switch {
		case nearest != nil && !nearest.Started.Before(t):
			high = nearest.ID - 1
		case probe == newest && nearest != nil:
			return nearest.ID
		case probe == newest:
			return found
		case nearest != nil:
			found, low = nearest.ID, probe+1
		default:
			low = probe + 1
		}
	}
	return found
}

// byEnd has the instances that may have lasted, so that those of a period are found however long before it they began.
var byEnd = Instances.Index("end", func(i *flow.Instance, keys *storage.Keys) {
	if i.Waited && !i.Live() {
		keys.Add(storage.Moment(i.Ended))
	}
})

// WaitedUntil visits the ids of the instances that have waited for something, and ended at a time or later.
func WaitedUntil(r storage.Reader, t time.Time) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for _, key := range byEnd.Entries(r, storage.Range{From: storage.Moment(t)}) {
			if !yield(^storage.Number(key)) { // see Key
				return
			}
		}
	}
}
