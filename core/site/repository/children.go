package repository

import (
	"iter"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// Child is one child of a node.
type Child struct {
	Name     string
	Position uint64 // rises from child to child
	IsPage   bool
}

// A key of entriesByOrder says all that a listing needs, so that no entry is read: the parent, the order,
// the kind of child, and for what a Stage wrote, on which side of that stage's commit it holds.
const (
	pageChild = "p"
	partChild = "n"

	afterStage  = "a"
	beforeStage = "b"
)

func (e *entry) orderKeys(keys *storage.Keys) {
	add := func(info *Info, side string) {
		if info == nil || e.Parent == 0 {
			return
		}
		kind := partChild
		if info.IsPage() {
			kind = pageChild
		}
		keys.Add(storage.Ascending(e.Parent) + storage.Ascending(info.Order) + kind + side)
	}
	if e.Stage == 0 || e.Info != nil && e.Before != nil && e.Info.Order == e.Before.Order && e.Info.IsPage() == e.Before.IsPage() {
		add(e.Info, "")
		return
	}
	add(e.Info, afterStage+storage.Ascending(e.Stage))
	add(e.Before, beforeStage+storage.Ascending(e.Stage))
}

// childDocuments visits the documents directly below one, in order, from a Position on.
func childDocuments(r storage.Reader, parent *Info, from uint64) iter.Seq[Child] {
	const orderAt, kindAt, sideAt, stageAt = 8, 16, 17, 18
	return func(yield func(Child) bool) {
		if !parent.HasChildren {
			return
		}
		prefix := storage.Ascending(parent.Number())
		for key, record := range entriesByOrder.Entries(r, storage.Range{Prefix: prefix, From: prefix + storage.Ascending(from)}) {
			side := key[sideAt:stageAt]
			if (side == afterStage || side == beforeStage) && isPending(r, storage.Number(key[stageAt:])) != (side == beforeStage) {
				continue
			}
			if !yield(Child{Name: record[len(prefix):], Position: storage.Number(key[orderAt:]), IsPage: key[kindAt:sideAt] == pageChild}) {
				return
			}
		}
	}
}

// children is childDocuments with the document's jcr:content in its place.
func (i *Info) children(r storage.Reader, from uint64) iter.Seq[Child] {
	return func(yield func(Child) bool) {
		body := Child{Name: content.ContentName, Position: i.ContentOrder}
		bodyDue := i.HasContent && body.Position >= from
		for child := range childDocuments(r, i, from) {
			if bodyDue && body.Position < child.Position {
				bodyDue = false
				if !yield(body) {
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

// Children visits the children of the node at path in order, from a Position on, without reading them.
func Children(r storage.Reader, path string, from uint64) iter.Seq[Child] {
	if _, inner := content.Split(path); inner == "" {
		if info := Stat(r, path); info != nil {
			return info.children(r, from)
		}
	}
	node := Node(r, path)
	return func(yield func(Child) bool) {
		for i := from; node != nil && i < uint64(len(node.Children)); i++ {
			if !yield(Child{Name: node.Children[i].Name, Position: i}) {
				return
			}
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
