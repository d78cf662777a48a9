// Package repository stores the content tree, its kept revisions and what is published.
// It takes clean paths (see content.CleanPath), and checks no rights.
package repository

import (
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Document

// Document is a node with its jcr:content subtree: the unit that is stored, indexed and checked for
// conflicts. See content.Split.
type Document struct {
	Path string
	Root *content.Node // its only child, if any, is jcr:content

	Order        uint64 // places it among its siblings
	ContentOrder uint64 // places its jcr:content among its children
	HasParts     bool   // some child is, or was, not a page, and so belongs to this payload

	// Edit numbers rise across the whole tree.
	Edit      uint64 // the latest edit
	Editor    string // who made it
	OtherEdit uint64 // the latest edit by anyone but Editor

	Referrers map[string]string // who wrote the reference to each asset, if a Limited writer did
}

const (
	editNumbers  storage.Sequence = "edit"
	orderNumbers storage.Sequence = "order"
)

// The kinds of child, which end an entry of documentsByParent so that pages can be skipped unread.
const (
	pageChild = "p"
	partChild = "n"
)

var (
	// Documents is keyed by path, so a subtree is one range of keys.
	Documents = storage.NewTable("document", func(d *Document) string { return d.Path })

	documentsByParent = Documents.Index("parent", func(d *Document, keys *storage.Keys) {
		if d.Path != "/" {
			keys.Add(content.Parent(d.Path), storage.Ascending(d.Order), childKind(d.Root))
		}
	})
	documentsByNodeID = Documents.Index("node id", func(d *Document, keys *storage.Keys) { addIDs(d.Root, keys) })
	documentCount     = Documents.Counter("nothing", func(_ *Document, keys *storage.Keys) { keys.Add("") })
)

func childKind(n *content.Node) string {
	if n.Type == content.PageType {
		return pageChild
	}
	return partChild
}

// addIDs also adds an imported jcr:uuid, so that ids from AEM keep working.
func addIDs(n *content.Node, keys *storage.Keys) {
	keys.Add(string(n.ID[:]))
	if imported, ok := importedID(n); ok {
		keys.Add(string(imported[:]))
	}
	for _, child := range n.Children {
		addIDs(child, keys)
	}
}

func importedID(n *content.Node) (content.ID, bool) {
	value, ok := n.Props[content.UUIDProp]
	if !ok {
		return content.ID{}, false
	}
	id, err := uuid.Parse(value.Text())
	return content.ID(id), err == nil
}

var emptyRoot = &Document{Path: "/", Root: &content.Node{Type: "rep:root"}}

// Get returns the document at path, or nil.
func Get(r storage.Reader, path string) *Document {
	document := Documents.Get(r, path)
	if document == nil && path == "/" {
		return emptyRoot
	}
	return document
}

// Count returns the number of documents.
func Count(r storage.Reader) int { return documentCount.Sum(r) }

// Outdated reports whether a document that the draft read has changed since.
func Outdated(draft *storage.Tx, now storage.Reader) bool {
	for path, then := range Documents.Originals(draft) {
		current := Documents.Get(now, path)
		if (then == nil) != (current == nil) || then != nil && then.Edit != current.Edit {
			return true
		}
	}
	return false
}

// Changes returns what a draft has done to the content, with absolute paths.
func Changes(draft *storage.Tx) (changes []content.Difference) {
	originals := maps.Collect(Documents.Originals(draft))
	for _, path := range slices.Sorted(maps.Keys(originals)) {
		for _, change := range content.Diff(originals[path].root(), Documents.Get(draft, path).root()) {
			change.Path = content.Join(path, change.Path)
			changes = append(changes, change)
		}
	}
	return changes
}

func (d *Document) root() *content.Node {
	if d == nil {
		return nil
	}
	return d.Root
}
