package repository

import (
	"fmt"
	"iter"
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// Document is a node with its jcr:content subtree: the unit that is stored, indexed and checked for
// conflicts. See content.Split.
type Document struct {
	Path string
	Root *content.Node // its only child, if any, is jcr:content
	*Info
}

// Stat describes the document at path without reading its nodes, or returns nil.
func Stat(r storage.Reader, path string) *Info {
	noteRead(r, path)
	return lookUp(r, path).info
}

// Get returns the document at path, or nil.
func Get(r storage.Reader, path string) *Document { return Stat(r, path).document(r, path) }

// document may be called on nil.
func (i *Info) document(r storage.Reader, path string) *Document {
	root := i.Read(r)
	if root == nil {
		return nil
	}
	return &Document{Path: path, Root: root, Info: i}
}

// Read returns the document's nodes. It may be called on nil.
func (i *Info) Read(r storage.Reader) *content.Node {
	switch i {
	case nil:
		return nil
	case emptyRootInfo:
		return emptyRoot
	}
	return i.latest(r).Root(r)
}

// Outline is Read for a caller that needs only the document's top. It may be called on nil.
func (i *Info) Outline(r storage.Reader) *content.Node {
	if i == nil || i == emptyRootInfo {
		return i.Read(r)
	}
	return i.latest(r).Outline(r)
}

// latest returns the document's latest revision. If that is missing, the reader fails.
func (i *Info) latest(r storage.Reader) *history.Revision {
	v := history.Get(r, i.Revision)
	if v == nil {
		storage.Fail(r, fmt.Errorf("the store is damaged: document %d has lost its revision %d", i.Number(), i.Revision.Number))
	}
	if reads := storage.Notes[draftReads](r); reads != nil && len(reads.found) > 0 && reads.found[0].info == i {
		reads.first = v
	}
	return v
}

// Node returns the node at path with the rest of its document below it, or nil.
func Node(r storage.Reader, path string) *content.Node {
	documentPath, inner := content.Split(path)
	if latest := firstDocument(r, documentPath); latest != nil {
		return latest.Root(r).Find(inner)
	}
	return Stat(r, documentPath).Read(r).Find(inner)
}

// Outline is Node for a caller that needs only the top of a document; see content.LazyTree.
func Outline(r storage.Reader, path string) *content.Node {
	if _, inner := content.Split(path); inner != "" {
		return Node(r, path)
	}
	if latest := firstDocument(r, path); latest != nil {
		return latest.Outline(r)
	}
	return Stat(r, path).Outline(r)
}

// Exists is Node != nil, but reads no nodes for the path of a document.
func Exists(r storage.Reader, path string) bool {
	if _, inner := content.Split(path); inner != "" {
		return Node(r, path) != nil
	}
	return Stat(r, path) != nil
}

// NotFound is the error for a path that has no node.
func NotFound(path string) error { return fault.NotFound.New("there is no node at %s", path) }

// Prefetch says which documents are about to be read; see storage.Table.Prefetch.
func Prefetch(r storage.Reader, paths iter.Seq[string]) {
	if !storage.IsDistant(r) {
		return
	}
	var keys []string
	for path := range paths {
		if parent := lookUp(r, content.Parent(path)).info; parent != nil {
			keys = append(keys, entryKey(parent.Number(), content.Name(path)))
		}
	}
	entries.Prefetch(r, slices.Values(keys))
	var found []place
	for _, key := range keys {
		if info := entries.Get(r, key).visible(r); info != nil {
			found = append(found, place{info: info})
		}
	}
	prefetchNodes(r, found)
}

// prefetchNodes asks a distant store for as many of the documents as a reader's cache holds, and returns
// how many that is.
func prefetchNodes(r storage.Reader, documents []place) int {
	const mostBytes = 1 << 20
	var latest []history.Ref
	for bytes := 0; len(latest) < len(documents) && bytes < mostBytes; {
		info := documents[len(latest)].info
		latest, bytes = append(latest, info.Revision), bytes+info.Extent.Bytes
	}
	history.Prefetch(r, latest)
	return len(latest)
}

// Observe tells, after each commit that has changed content, where: at a path, and perhaps below it.
// A part is a document that belongs to the payload above it. See storage.Table.Observe.
func Observe(db *storage.DB, observe func(changed []Changed)) {
	history.Observe(db, func(added []*history.Revision) {
		changed := make([]Changed, 0, len(added))
		for _, v := range added {
			changed = append(changed, Changed{Path: v.Path, Below: v.From != "" || v.Action == history.Removed || v.Action == history.Undeleted, IsPart: !v.IsPage})
			if v.From != "" {
				changed = append(changed, Changed{Path: v.From, Below: true, IsPart: !v.IsPage})
			}
		}
		observe(changed)
	})
	stageLists.Observe(db, func(changes []storage.Change[stageList]) {
		var changed []Changed
		for _, change := range changes {
			for _, root := range change.Old.roots() {
				changed = append(changed, Changed{Path: root, Below: true, IsPart: true})
			}
		}
		observe(changed)
	})
}

// Changed is a place where content has changed.
type Changed struct {
	Path          string
	Below, IsPart bool
}
