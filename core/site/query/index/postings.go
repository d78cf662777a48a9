package index

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

const (
	smallestBatch = 4
	largestBatch  = 256
	rangeBatch    = 128
	maxGathered   = 250_000
)

// sorted reads the postings of one term, or without a term all paths. It reads more at a time while
// its keys are being used, and less while they are being skipped.
type sorted struct {
	term  string
	batch []string
	used  int
	last  bool
}

func (c *sorted) seek(r *Reader, from string) string {
	for {
		skipped, _ := slices.BinarySearch(c.batch, from)
		c.batch, c.used = c.batch[skipped:], c.used+min(skipped, 1)
		switch {
		case len(c.batch) > 0:
			return c.batch[0]
		case c.last:
			return highest
		}
		c.read(r, from)
	}
}

func (c *sorted) read(r *Reader, from string) {
	limit := min(max(3*c.used, smallestBatch), largestBatch)
	if c.term == "" {
		c.batch = r.keys(r.source.Paths(from, limit))
	} else {
		c.batch = r.keys(r.source.Postings(c.term+from, c.term+highest, limit))
	}
	for i, key := range c.batch {
		c.batch[i] = key[len(c.term):]
	}
	c.used, c.last = 0, len(c.batch) < limit
}

func (c *sorted) lists() bool      { return true }
func (c *sorted) describe() string { return "scan of documents" }

// gathered reads a range of terms, whose postings are not in the order of paths. So that a wide
// range costs no more than the rest of its query, it reads a little with each seek, and rules nothing
// out until it has read all. If that would take too much memory, it never does.
type gathered struct {
	next, to  string
	ancestors int // how many levels above each posting belong to the set too
	paths     []string
	complete  bool
	abandoned bool
}

func (c *gathered) seek(r *Reader, from string) string {
	if !c.complete && !c.abandoned {
		c.read(r, from)
	}
	if !c.complete {
		return from
	}
	skipped, _ := slices.BinarySearch(c.paths, from)
	c.paths, r.gathered = c.paths[skipped:], r.gathered-skipped
	if len(c.paths) == 0 {
		return highest
	}
	return c.paths[0]
}

func (c *gathered) read(r *Reader, from string) {
	keys, before := r.keys(r.source.Postings(c.next, c.to, rangeBatch)), len(c.paths)
	for _, key := range keys {
		_, path, _ := strings.Cut(key, terminator)
		for level := 0; level <= c.ancestors && path >= from; level++ {
			c.paths, path = append(c.paths, path), content.Parent(path)
		}
	}
	r.gathered += len(c.paths) - before
	switch {
	case len(keys) < rangeBatch:
		slices.Sort(c.paths)
		c.complete = true
	case r.gathered > maxGathered:
		r.gathered -= len(c.paths)
		c.paths, c.abandoned = nil, true
	default:
		c.next = keys[len(keys)-1] + terminator
	}
}

func (c *gathered) lists() bool      { return false }
func (c *gathered) describe() string { return "index range" }
