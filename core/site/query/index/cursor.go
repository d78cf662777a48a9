package index

import (
	"iter"
	"slices"
	"strings"
)

// Cursor is a set of documents that is read once, in the order of their paths.
type Cursor interface {
	// seek returns from if that may be a member. Otherwise it returns a later path, before which the
	// set has nothing more; at its end, highest. A cursor's seeks never go back.
	seek(r *Reader, from string) string
	// lists reports whether seek stays only on documents that exist. Otherwise it can merely rule paths out.
	lists() bool
	// describe words the cursor, with its parts on indented lines.
	describe() string
}

// Paths yields the members of a cursor.
func (r *Reader) Paths(c Cursor) iter.Seq[string] {
	c = listing(c)
	return func(yield func(string) bool) {
		for path := "/"; path != highest && r.Spend(1); {
			next := c.seek(r, path)
			if next == path {
				if !yield(path) {
					return
				}
				next += terminator
			}
			path = next
		}
	}
}

// Describe says how Paths reads a cursor.
func Describe(c Cursor) string { return listing(c).describe() }

func listing(c Cursor) Cursor {
	if c.lists() {
		return c
	}
	return All(c, &scan{})
}

// Everything rules out no document.
func Everything() Cursor { return intersection(nil) }

func isEverything(c Cursor) bool {
	parts, ok := c.(intersection)
	return ok && len(parts) == 0
}

// intersection leapfrogs: each part skips to where the others have got, so the sparsest sets the cost.
type intersection []Cursor

// All returns the documents that are in all cursors.
func All(cursors ...Cursor) Cursor {
	var parts intersection
	for _, c := range cursors {
		switch c := c.(type) {
		case document:
			return c // reading it is cheaper than asking any index
		case intersection:
			parts = append(parts, c...)
		default:
			parts = append(parts, c)
		}
	}
	parts = combine(parts, "intersect", func(lookups []lookup) lookup { return allOf(lookups) })
	if len(parts) == 1 {
		return parts[0]
	}
	// Bounds come first, so that no postings are read before them.
	slices.SortStableFunc(parts, func(a, b Cursor) int { return rank(a) - rank(b) })
	return parts
}

func rank(c Cursor) int {
	if c.lists() {
		return 1
	}
	return 0
}

func (c intersection) seek(r *Reader, from string) string {
	for _, part := range c {
		if next := part.seek(r, from); next != from {
			return next
		}
	}
	return from
}

func (c intersection) lists() bool      { return slices.ContainsFunc(c, Cursor.lists) }
func (c intersection) describe() string { return outline("intersect", c) }

type union []Cursor

// Any returns the documents that are in any of the cursors.
func Any(cursors ...Cursor) Cursor {
	cursors = combine(cursors, "unite", func(lookups []lookup) lookup { return anyOf(lookups) })
	switch {
	case slices.ContainsFunc(cursors, isEverything):
		return Everything()
	case len(cursors) == 1:
		return cursors[0]
	default:
		return union(cursors)
	}
}

func (c union) seek(r *Reader, from string) string {
	first := highest
	if !r.Spend(len(c)) {
		return first
	}
	for _, part := range c {
		first = min(first, part.seek(r, from))
	}
	return first
}

func (c union) lists() bool {
	return !slices.ContainsFunc(c, func(part Cursor) bool { return !part.lists() })
}

func (c union) describe() string {
	if len(c) == 0 {
		return "nothing"
	}
	return outline("unite", c)
}

func outline(title string, parts []Cursor) string {
	return strings.ReplaceAll(title+"\n"+describeAll(parts), "\n", "\n  ")
}

func describeAll(parts []Cursor) string {
	lines := make([]string, len(parts))
	for i, part := range parts {
		lines[i] = part.describe()
	}
	return strings.Join(lines, "\n")
}
