package repository

import (
	"maps"
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// draftReads has what the store held at each path that a draft has read or written; nil for a free one.
type draftReads struct {
	found map[string]*Info
	cache *Cache // nil unless one serves the draft
	began uint64 // the commits that the cache had heard of by then
}

func noteRead(r storage.Reader, path string) {
	reads := storage.Notes[draftReads](r)
	if reads == nil {
		return
	}
	if _, known := reads.found[path]; known {
		return
	}
	if reads.found == nil {
		reads.found = map[string]*Info{}
	}
	reads.found[path] = follow(r, path, true).info
}

// Outdated reports whether a document that the draft read has changed since.
func Outdated(draft *storage.Tx, now storage.Reader) bool {
	reads := storage.Notes[draftReads](draft)
	for path, then := range reads.found {
		current := lookUp(now, path).info
		if (then == nil) != (current == nil) || then != nil && then.Revision != current.Revision {
			reads.cache.Forget(path) // so that the repeated step does not get the same again
			return true
		}
	}
	return false
}

// Changes returns what a draft has done to the content, with absolute paths.
func Changes(draft *storage.Tx) (changes []content.Difference) {
	originals := storage.Notes[draftReads](draft).found
	for _, path := range slices.Sorted(maps.Keys(originals)) {
		before, after := originals[path], lookUp(draft, path).info
		if before == after {
			continue
		}
		for _, change := range content.Diff(before.Read(draft), after.Read(draft)) {
			change.Path = content.Join(path, change.Path)
			changes = append(changes, change)
		}
	}
	return changes
}
