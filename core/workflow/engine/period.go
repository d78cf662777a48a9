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
