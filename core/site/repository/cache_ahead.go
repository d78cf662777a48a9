package repository

import (
	"slices"
	"sync"

	"github.com/wftui/wftui/storage"
)

// expectation is documents that steps may soon read. Neighbours cost far less read together than one by
// one, but many steps read nothing. So all are read when the first is asked for.
type expectation struct {
	paths   []string
	reading sync.Once
}

// Expect says that drafts are about to begin with these documents, if with any. It may be called on nil.
func (c *Cache) Expect(paths []string) {
	const mostExpectations = 16
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.expected = append(c.expected[max(0, len(c.expected)+1-mostExpectations):], &expectation{paths: paths})
}

// readAhead reads a document and those that were expected with it. It reports whether it was expected.
func (c *Cache) readAhead(path string) bool {
	var found *expectation
	c.mu.Lock()
	if i := slices.IndexFunc(c.expected, func(e *expectation) bool { return slices.Contains(e.paths, path) }); i >= 0 {
		found = c.expected[i]
	}
	readAt := c.commits
	c.mu.Unlock()
	if found == nil {
		return false
	}
	found.reading.Do(func() {
		documents := readAll(c.db, found.paths)
		c.mu.Lock()
		defer c.mu.Unlock()
		for i, document := range documents {
			if document.readAt = readAt; document.latest != nil {
				c.keep(found.paths[i], document)
			}
		}
		c.expected = slices.DeleteFunc(c.expected, func(e *expectation) bool { return e == found })
	})
	return true
}

// readAll leaves out what it cannot read. The draft that needs it then meets the error itself.
func readAll(db *storage.DB, paths []string) []cached {
	documents := make([]cached, len(paths))
	_ = db.View(func(r storage.Reader) error {
		for i, path := range paths {
			if info := lookUp(r, path).info; info != nil && info != emptyRootInfo {
				documents[i] = cached{info: info, latest: info.latest(r)}
				documents[i].latest.Lazily(r) // what it is a difference from lies next to it
			}
		}
		return nil
	})
	return documents
}
