package index

import (
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// document is the one at a path, whether or not it exists.
type document string

// At returns the document that holds the node at a path.
func At(path string) Cursor {
	holder, _ := content.Split(path)
	return document(holder)
}

func (c document) seek(_ *Reader, from string) string {
	if from > string(c) {
		return highest
	}
	return string(c)
}

func (c document) lists() bool      { return true }
func (c document) describe() string { return "document " + string(c) }

// subtree is a document and those below it, or with flat only those directly below it.
type subtree struct {
	root, prefix string
	flat         bool
}

// Below returns the documents that hold the descendants of a path, or with flat its children.
func Below(path string, flat bool) Cursor {
	if holder, inner := content.Split(path); inner != "" {
		return document(holder)
	}
	return subtree{root: path, prefix: content.Below(path), flat: flat}
}

func (c subtree) seek(_ *Reader, from string) string {
	if from <= c.root {
		return c.root // for its jcr:content
	}
	rest, inside := strings.CutPrefix(max(from, c.prefix), c.prefix)
	if !inside {
		return highest
	}
	if name, _, deeper := strings.Cut(rest, "/"); deeper && c.flat {
		return past(c.prefix + name + "/")
	}
	return max(from, c.prefix)
}

func (c subtree) lists() bool { return false }

func (c subtree) describe() string {
	if c.flat {
		return "paths directly below " + c.root
	}
	return "paths below " + c.root
}

// outside is all documents but those whose path has a prefix.
type outside string

// NotBelow returns the documents that hold nodes other than the descendants of a path.
func NotBelow(path string) Cursor { return outside(path + "/") }

func (c outside) seek(_ *Reader, from string) string {
	if strings.HasPrefix(from, string(c)) {
		return past(string(c))
	}
	return from
}

func (c outside) lists() bool      { return false }
func (c outside) describe() string { return "paths outside " + string(c) }

// past returns the first text after all that start with a prefix that ends in a slash.
func past(prefix string) string { return prefix[:len(prefix)-1] + string('/'+1) }
