// Package repository stores the content tree. It takes clean paths (see content.CleanPath), and checks
// no rights.
//
// Like a file system, it keeps names apart from content. Each document has a number for life, and one
// small entry under its parent's number gives it a name and points at its latest revision in package
// history. So moving or removing a subtree of any size rewrites one entry.
package repository

import (
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple Info Extent entry location tally

// Info is what is known of a document without reading its nodes.
type Info struct {
	Revision history.Ref // the latest; its Document is the document's number
	Type     string      // of its root
	Extent   Extent      // of its own nodes

	Order        uint64 // places it among its siblings
	ContentOrder uint64 // places its jcr:content among its children
	HasContent   bool   // it has a jcr:content
	HasChildren  bool   // some document is, or was, below it
	HasParts     bool   // some child is, or was, not a page, and so belongs to this payload

	// Edit numbers rise across the whole tree.
	Edit      uint64 // the latest edit
	Editor    string // who made it
	OtherEdit uint64 // the latest edit by anyone but Editor

	Referrers map[string]string // who wrote the link to each asset; see ReferrersOf

	Source   []byte      // what the last import noted about its file; see Incoming
	Imported history.Ref // the revision that this import left, which is never thinned out

	LonePage bool // its root is a page, and no other of its nodes is one
}

// Extent measures a document or a subtree.
type Extent struct {
	Documents, Nodes int
	Bytes            int // of the encoded nodes, at most
	Depth, PathBytes int // how far the deepest and the longest path reach beyond the root's
}

// entry gives a document a name below its parent.
type entry struct {
	Parent uint64 // 0 for the root
	Name   string
	Info   *Info // nil if a Stage has removed the document

	// While the Stage with this id is pending, readers see Before in place of Info.
	Stage  uint64
	Before *Info
}

// location leads from a document's number to its entry. It stays when the document is removed.
type location struct {
	Document, Parent uint64
	Name             string
}

// tally counts the documents. A counter could not, since a removal leaves the entries below it alone.
type tally struct{ Documents int }

const rootNumber = 1

const (
	documentNumbers storage.Sequence = "document" // start after rootNumber
	editNumbers     storage.Sequence = "edit"
	orderNumbers    storage.Sequence = "position"
)

var (
	entries   = storage.NewTable("entry", (*entry).key).Remembered()
	locations = storage.NewTable("entry location", func(l *location) string { return storage.Ascending(l.Document) }).Remembered()
	tallies   = storage.NewTable("entry tally", func(*tally) string { return "" })

	entriesByOrder = entries.Index("order", (*entry).orderKeys)
)

func entryKey(parent uint64, name string) string { return storage.Ascending(parent) + name }

func (e *entry) key() string { return entryKey(e.Parent, e.Name) }

// visible returns the document that a reader finds under the entry, or nil. It may be called on nil.
func (e *entry) visible(r storage.Reader) *Info {
	switch {
	case e == nil:
		return nil
	case isPending(r, e.Stage):
		return e.Before
	}
	return e.Info
}

// Number returns the number that the document keeps for life.
func (i *Info) Number() uint64 { return i.Revision.Document }

// IsPage reports whether the document is a page, and so a payload of its own.
func (i *Info) IsPage() bool { return i.Type == content.PageType }

// The root exists before anything is stored.
var (
	emptyRoot     = &content.Node{Type: "rep:root"}
	emptyRootInfo = &Info{Revision: history.Ref{Document: rootNumber}, Type: emptyRoot.Type, Extent: Extent{Documents: 1, Nodes: 1}}
)

// place is a path, and what is there.
type place struct {
	path   string
	parent uint64 // 0 for the root, or if the parent is missing too
	info   *Info  // nil if the path is free
}

func (p place) name() string {
	if p.path == "/" {
		return ""
	}
	return content.Name(p.path)
}

// lookUp follows a document's path down from the root.
func lookUp(r storage.Reader, path string) place { return follow(r, path, false) }

// follow is lookUp, which with stored passes over a draft's own writes. It names the table's methods
// itself: a key that is handed to a function value would have to be allocated.
func follow(r storage.Reader, path string, stored bool) place {
	get := func(parent uint64, name string) *Info {
		if stored {
			return entries.Stored(r, entryKey(parent, name)).visible(r)
		}
		return entries.Get(r, entryKey(parent, name)).visible(r)
	}
	found := place{path: path}
	if path == "" { // which PathOf gives for a removed document
		return found
	}
	if path == "/" {
		if found.info = get(0, ""); found.info == nil {
			found.info = emptyRootInfo
		}
		return found
	}
	found.info = emptyRootInfo
	for name := range strings.SplitSeq(path[1:], "/") {
		if found.info == nil {
			return place{path: path}
		}
		found.parent = found.info.Number()
		found.info = get(found.parent, name)
	}
	return found
}

// PathOf returns where the document with a number is now, or "" if it has been removed.
func PathOf(r storage.Reader, number uint64) string {
	path := ""
	for depth := 0; number != rootNumber; depth++ {
		at := locations.Get(r, storage.Ascending(number))
		if at == nil || depth > content.MaxDepth {
			return ""
		}
		if info := entries.Get(r, entryKey(at.Parent, at.Name)).visible(r); info == nil || info.Number() != number {
			return ""
		}
		path, number = "/"+at.Name+path, at.Parent
	}
	if path == "" {
		return "/"
	}
	return path
}

// Count returns the number of documents.
func Count(r storage.Reader) int {
	if t := tallies.Get(r, ""); t != nil {
		return t.Documents
	}
	return 0
}
