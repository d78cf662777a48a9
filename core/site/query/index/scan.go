package index

import (
	"slices"
	"strings"
)

const (
	smallestBatch = 4
	largestBatch  = 256
)

// scan walks the documents in the order of their paths. It reads more at a time while it is being
// followed, and less while it is being skipped.
type scan struct {
	only    func(number uint64) bool // nil keeps every document
	skipped int                      // documents that it has read, and not kept

	batch []Listed
	next  string // where the batch ends
	size  int
}

func (c *scan) seek(r *Reader, from string) string {
	if from >= c.next {
		c.read(r, from)
	}
	passed, _ := slices.BinarySearchFunc(c.batch, from, func(l Listed, path string) int { return strings.Compare(l.Path, path) })
	c.batch = c.batch[passed:]
	if len(c.batch) == 0 {
		return c.next
	}
	return c.batch[0].Path
}

func (c *scan) read(r *Reader, from string) {
	if from == c.next {
		c.size = min(2*c.size, largestBatch)
	} else {
		c.size = max(c.size/4, smallestBatch)
	}
	c.batch, c.next = r.list(from, c.size), highest
	if len(c.batch) == c.size {
		c.next = c.batch[c.size-1].Path + terminator
	}
	if read := len(c.batch); c.only != nil {
		c.batch = slices.DeleteFunc(c.batch, func(l Listed) bool { return !c.only(l.Number) })
		c.skipped += read - len(c.batch)
	}
}

func (c *scan) lists() bool      { return true }
func (c *scan) describe() string { return "scan of documents" }
