package repository

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// draftReads has what the store held at each path that a draft has read or written.
type draftReads struct {
	found []place
	paths map[string]bool   // of all but the first, which is the only one in most drafts
	first *history.Revision // the stored nodes of the first, if they have been read
	cache *Cache            // nil unless one serves the draft
	began uint64            // the commits that the cache had heard of by then
}

func (reads *draftReads) has(path string) bool {
	return len(reads.found) > 0 && reads.found[0].path == path || reads.paths[path]
}

func (reads *draftReads) add(path string, info *Info) {
	reads.found = append(reads.found, place{path: path, info: info})
	switch len(reads.found) {
	case 1:
	case 2:
		reads.paths = map[string]bool{path: true}
	default:
		reads.paths[path] = true
	}
}

func noteRead(r storage.Reader, path string) {
	if reads := storage.Notes[draftReads](r); reads != nil && !reads.has(path) {
		reads.add(path, follow(r, path, true).info)
	}
}

// Outdated reports whether a document that the draft read has changed since.
func Outdated(draft *storage.Tx, now storage.Reader) bool {
	reads := storage.Notes[draftReads](draft)
	for _, read := range reads.found {
		then, current := read.info, lookUp(now, read.path).info
		if (then == nil) != (current == nil) || then != nil && then.Revision != current.Revision {
			reads.cache.Forget(read.path) // so that the repeated step does not get the same again
			return true
		}
	}
	return false
}

// PassOn spares a transaction reading the draft's first document again. The draft must not be Outdated.
func PassOn(draft, to *storage.Tx) {
	if first := storage.Notes[draftReads](draft).first; first != nil {
		history.Recall(to, first)
	}
}

// Changes returns what a draft has done to the content, with absolute paths.
func Changes(draft *storage.Tx) (changes []content.Difference) {
	originals := storage.Notes[draftReads](draft).found
	for _, original := range slices.SortedFunc(slices.Values(originals), func(a, b place) int { return strings.Compare(a.path, b.path) }) {
		before, after := original.info, lookUp(draft, original.path).info
		if before == after {
			continue
		}
		for _, change := range content.Diff(before.Read(draft), after.Read(draft)) {
			change.Path = content.Join(original.path, change.Path)
			changes = append(changes, change)
		}
	}
	return changes
}
