package index

import (
	"slices"

	"github.com/wftui/wftui/core/site/content"
)

const (
	// Finding the path of one number costs about as much as passing this many documents in the tree.
	resolveCost = 4
	// maxResolved bounds the paths that one cursor holds in memory.
	maxResolved = 250_000
)

// found is the documents that a lookup finds. The postings give their numbers, but a cursor goes by paths.
// For many documents it is cheapest to walk the tree and keep those in the set, and for few to find each
// one's path and sort them. So it walks until that has cost what the other way would, and then changes.
type found struct {
	lookup
	ancestors int // how many levels above each document belong to the set too
	label     string

	guessed   int // documents that it has let pass without asking the postings
	begun     bool
	set       Set
	size      int
	walk      scan
	resolved  bool
	remaining []string // once resolved
}

func (c *found) seek(r *Reader, from string) string {
	if !c.begun && c.wide() && c.guessed < fewDocuments {
		// If the rest of the query leaves only a few documents, reading those costs less than the range.
		next := c.walk.seek(r, from)
		if next == from {
			c.guessed++
		}
		return next
	}
	if !c.begun {
		c.walk = scan{}
		c.set = c.numbers(r).Union(r.unindexed())
		c.begun, c.size = true, c.set.Len()
		if c.ancestors == 0 {
			c.walk.only = c.set.Has
		}
	}
	if !c.resolved && c.size <= maxResolved && (c.ancestors > 0 || c.walk.skipped+smallestBatch >= resolveCost*(c.size-1)) {
		c.resolve(r)
	}
	if !c.resolved {
		return c.walk.seek(r, from)
	}
	passed, _ := slices.BinarySearch(c.remaining, from)
	c.remaining = c.remaining[passed:]
	if len(c.remaining) == 0 {
		return highest
	}
	return c.remaining[0]
}

func (c *found) resolve(r *Reader) {
	paths := r.pathsOf(c.set)
	for _, path := range paths {
		for level := 0; level < c.ancestors && path != "/"; level++ {
			path = content.Parent(path)
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	c.remaining, c.resolved = slices.Compact(paths), true
}

func (c *found) lists() bool      { return true }
func (c *found) describe() string { return c.label }

// combine joins the cursors that the postings alone answer into one, which goes last.
func combine(cursors []Cursor, title string, join func([]lookup) lookup) (combined []Cursor) {
	var lookups []lookup
	var joined []Cursor
	for _, c := range cursors {
		if f, ok := c.(*found); ok && f.ancestors == 0 {
			lookups, joined = append(lookups, f.lookup), append(joined, c)
		} else {
			combined = append(combined, c)
		}
	}
	if len(joined) < 2 {
		return cursors
	}
	label := outline(title, joined)
	if len(combined) > 0 { // they are listed beside the others
		label = describeAll(joined)
	}
	return append(combined, &found{lookup: join(lookups), label: label})
}
