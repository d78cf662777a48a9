// Package transfer connects the file formats of package interchange with the repository.
package transfer

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

// Tree is some subtrees as they were at one moment. It implements interchange.Tree and interchange.Content.
// It holds a small entry for each document. Revisions never change, so they are read when they are
// needed, on any goroutine, and no view stays open while a slow client downloads.
type Tree struct {
	db        *storage.DB
	roots     []string
	documents map[string]*document
	children  func() map[string][]child
}

// document is the little that is needed of a repository.Info.
type document struct {
	nodeType            string
	source              []byte
	revision, imported  history.Ref
	order, contentOrder uint64
	hasContent          bool
}

type child struct {
	name  string
	order uint64
}

// List returns the documents at, below and above some paths.
func List(db *storage.DB, r storage.Reader, roots ...string) *Tree {
	t := &Tree{db: db, roots: roots, documents: map[string]*document{}}
	t.children = sync.OnceValue(t.sortChildren)
	for _, root := range roots {
		path, inner := content.Split(root)
		if inner == "" {
			for below, info := range repository.Below(r, path) {
				t.add(below, info)
			}
		}
		for ; path != "/"; path = content.Parent(path) {
			t.add(path, repository.Stat(r, path))
		}
	}
	t.add("/", repository.Stat(r, "/"))
	return t
}

func (t *Tree) add(path string, info *repository.Info) {
	if info != nil {
		t.documents[path] = &document{
			nodeType: info.Type, source: info.Source, revision: info.Revision, imported: info.Imported,
			order: info.Order, contentOrder: info.ContentOrder, hasContent: info.HasContent,
		}
	}
}

func (d *document) record() interchange.Record {
	return interchange.Record{Type: d.nodeType, Source: d.source}
}

// Record implements interchange.Tree.
func (t *Tree) Record(path string) (interchange.Record, bool) {
	if d := t.documents[path]; d != nil {
		return d.record(), true
	}
	return interchange.Record{}, false
}

// Document returns the number of the document at a path, or 0.
func (t *Tree) Document(path string) uint64 {
	if d := t.documents[path]; d != nil {
		return d.revision.Document
	}
	return 0
}

// Below implements interchange.Tree.
func (t *Tree) Below(root string) iter.Seq2[string, interchange.Record] {
	return func(yield func(string, interchange.Record) bool) {
		for path, d := range t.documents {
			if path != root && content.Within(path, root) && !yield(path, d.record()) {
				return
			}
		}
	}
}

// Node implements interchange.Tree and interchange.Content.
func (t *Tree) Node(path string) *content.Node {
	path, inner := content.Split(path)
	d := t.documents[path]
	if d == nil {
		return nil
	}
	var root *content.Node
	t.view(func(r storage.Reader) {
		if path == "/" { // which exists before it has a revision
			root = repository.Node(r, path)
		} else {
			root = history.Read(r, d.revision)
		}
	})
	if root == nil {
		panic(fault.Unwind{Err: fault.Conflict.New("%s was erased meanwhile; try again", path)})
	}
	return root.Find(inner)
}

// Imported implements interchange.Tree.
func (t *Tree) Imported(path string) *content.Node {
	if d := t.documents[path]; d != nil {
		return t.read(d.imported)
	}
	return nil
}

func (t *Tree) read(ref history.Ref) (root *content.Node) {
	if !ref.IsZero() {
		t.view(func(r storage.Reader) { root = history.Read(r, ref) })
	}
	return root
}

// IsEdited implements interchange.Tree. A later revision need not differ, since a move makes one too.
func (t *Tree) IsEdited(path string) (edited bool) {
	d := t.documents[path]
	if d == nil || d.imported == (history.Ref{}) {
		return true
	}
	if d.imported != d.revision {
		t.view(func(r storage.Reader) {
			then, now := history.Get(r, d.imported), history.Get(r, d.revision)
			edited = then == nil || now == nil || then.Name() != now.Name()
		})
	}
	return edited
}

// view gives up the import or export if the store fails.
func (t *Tree) view(read func(storage.Reader)) {
	err := t.db.View(func(r storage.Reader) error {
		read(r)
		return nil
	})
	if err != nil {
		panic(fault.Unwind{Err: err})
	}
}

// ChildNames implements interchange.Content.
func (t *Tree) ChildNames(path string) (names []string) {
	for _, c := range t.children()[path] {
		names = append(names, c.name)
	}
	return names
}

func (t *Tree) sortChildren() map[string][]child {
	children := make(map[string][]child, len(t.documents))
	for path, d := range t.documents {
		if d.hasContent {
			children[path] = append(children[path], child{content.ContentName, d.contentOrder})
		}
		if parent := content.Parent(path); path != "/" {
			children[parent] = append(children[parent], child{content.Name(path), d.order})
		}
	}
	for _, siblings := range children {
		slices.SortFunc(siblings, func(a, b child) int { return cmp.Compare(a.order, b.order) })
	}
	return children
}
