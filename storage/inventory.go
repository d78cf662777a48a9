package storage

import (
	"slices"
	"sort"
)

// The commit loop asks many tables that are empty or nearly so: for a page's refusals, its schedules, a task's
// drafts. Every write passes through the loop, so it can keep a small table's keys, and answer "none" itself.
const (
	// worthListing is how often the store must have had nothing to give, which spares a lone command the list.
	worthListing    = 16
	mostListedKeys  = 256
	mostListedBytes = 256 << 10 // of the records that are passed to make the list
)

// inventory is the keys of all of a table's stored records, for as long as they are few.
type inventory struct {
	keys     []string // sorted
	complete bool
	misses   int
}

// lacks reports whether a record is sure not to be stored.
func (v *inventory) lacks(key string) bool {
	next := sort.SearchStrings(v.keys, key) // slices.BinarySearch would move every caller's key to the heap
	return v.complete && (next == len(v.keys) || v.keys[next] != key)
}

// lacksAll reports whether no record in a range is stored.
func (v *inventory) lacksAll(r Range) bool {
	next, _ := slices.BinarySearch(v.keys, max(r.Prefix, r.From))
	return v.complete && (next == len(v.keys) || !r.holds(v.keys[next]))
}

// noteMiss counts a read that found nothing, and makes one attempt at the list when that seems worthwhile.
func (v *inventory) noteMiss(tx *Tx, table space) {
	if v.misses++; v.misses != worthListing || tx.viewOnly || IsDraft(tx) {
		return
	}
	few, size := true, 0
	tx.scan(table, Range{}, func(key string, value []byte) bool {
		v.keys, size = append(v.keys, key), size+len(value)
		few = len(v.keys) <= mostListedKeys && size <= mostListedBytes
		return few
	})
	if v.complete = few && tx.err == nil; !v.complete {
		v.keys = nil
	}
}

// noteWrite follows a commit's write.
func (v *inventory) noteWrite(key string, exists bool) {
	switch i, listed := slices.BinarySearch(v.keys, key); {
	case !v.complete || listed == exists:
	case listed:
		v.keys = slices.Delete(v.keys, i, i+1)
	case len(v.keys) < mostListedKeys:
		v.keys = slices.Insert(v.keys, i, key)
	default:
		v.keys, v.complete = nil, false
	}
}
