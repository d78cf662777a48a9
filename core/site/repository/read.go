package repository

import (
	"iter"
	"strings"

	"github.com/google/uuid"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// Node returns the node at path with the rest of its document below it, or nil.
func Node(r storage.Reader, path string) *content.Node {
	documentPath, inner := content.Split(path)
	if document := Get(r, documentPath); document != nil {
		return document.Root.Find(inner)
	}
	return nil
}

// NotFound is the error for a path that has no node.
func NotFound(path string) error { return fault.NotFound.New("there is no node at %s", path) }

// Child is one child of a node.
type Child struct {
	Name     string
	Position uint64 // rises from child to child
	IsPage   bool
}

// Children visits the children of the node at path in order, from a Position on, without reading them.
func Children(r storage.Reader, path string, from uint64) iter.Seq[Child] {
	documentPath, inner := content.Split(path)
	document := Get(r, documentPath)
	switch {
	case document == nil || document.Root.Find(inner) == nil:
		return func(func(Child) bool) {}
	case inner == "":
		return document.children(r, from)
	}
	return func(yield func(Child) bool) {
		for i, child := range document.Root.Find(inner).Children {
			if uint64(i) >= from && !yield(Child{Name: child.Name, Position: uint64(i)}) {
				return
			}
		}
	}
}

func (d *Document) children(r storage.Reader, from uint64) iter.Seq[Child] {
	return func(yield func(Child) bool) {
		body := Child{Name: content.ContentName, Position: d.ContentOrder}
		bodyDue := len(d.Root.Children) > 0 && body.Position >= from
		prefix := storage.Fields(d.Path)
		for entry, path := range documentsByParent.Entries(r, storage.Range{Prefix: prefix, From: prefix + storage.Ascending(from)}) {
			child := Child{
				Name:     content.Name(path),
				Position: storage.Number(entry[len(prefix):]),
				IsPage:   strings.HasSuffix(entry[:len(entry)-len(path)], storage.Fields(pageChild)),
			}
			if bodyDue && body.Position < child.Position {
				if bodyDue = false; !yield(body) {
					return
				}
			}
			if !yield(child) {
				return
			}
		}
		if bodyDue {
			yield(body)
		}
	}
}

// ChildNames names all the children of the node at path, in order.
func ChildNames(r storage.Reader, path string) []string {
	names := []string{}
	for child := range Children(r, path, 0) {
		names = append(names, child.Name)
	}
	return names
}

// Descendants visits the documents below path, in order of path.
func Descendants(r storage.Reader, path string) iter.Seq2[string, *Document] {
	return Documents.Scan(r, storage.Range{Prefix: content.Below(path)}.After(path))
}

// Locate returns the paths of the nodes with an id, written as a UUID. There can be several when
// content with a jcr:uuid was imported twice.
func Locate(r storage.Reader, id string) (paths []string) {
	parsed, err := uuid.Parse(id)
	if err != nil {
		return nil
	}
	for _, document := range documentsByNodeID.Scan(r, storage.Range{Prefix: storage.Fields(string(parsed[:]))}) {
		for path, node := range document.Root.Walk(document.Path) {
			if imported, ok := importedID(node); node.ID == content.ID(parsed) || ok && imported == content.ID(parsed) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
