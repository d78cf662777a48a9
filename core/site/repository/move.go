package repository

import (
	"math"
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

func (w Writer) remove(path string) error {
	node := Node(w.Tx, path)
	switch _, inner := content.Split(path); {
	case node == nil:
		return NotFound(path)
	case path == "/":
		return fault.Invalid.New("the root cannot be removed or moved")
	case inner != "":
		w.rewrite(path, func(*content.Node) *content.Node { return nil })
		return nil
	}
	for descendant := range Descendants(w.Tx, path) {
		Documents.Delete(w.Tx, descendant)
	}
	Documents.Delete(w.Tx, path)
	if childKind(node) == partChild {
		w.touch(content.Parent(path))
	}
	return nil
}

func (w Writer) move(from, to, before string) error {
	to, err := content.CleanPath(to)
	switch {
	case err != nil:
		return err
	case Node(w.Tx, from) == nil:
		return NotFound(from)
	case to == from && before == "":
		return fault.Invalid.New("%s is there already", from)
	case to != from && content.Within(to, from):
		return fault.Invalid.New("%s cannot be moved into itself", from)
	}
	var order uint64
	if before == "" && content.Parent(to) == content.Parent(from) {
		order, before = w.placeOf(from, to)
	}
	if to != from {
		tree := Tree(w.Tx, from)
		w.Stamp = false
		if err := (placer{Writer: w, keepIDs: true}).add(to, tree); err != nil {
			return err
		}
		if err := w.remove(from); err != nil {
			return err
		}
	}
	if order != 0 {
		renamed := *Get(w.Tx, to)
		renamed.Order = order
		Documents.Put(w.Tx, &renamed)
	}
	if before == "" {
		return nil
	}
	return w.reorder(content.Parent(to), content.Name(to), before)
}

// placeOf says how a node that is renamed keeps its place. A document hands on its order, which leaves
// its siblings unwritten; any other node goes before the sibling that follows it, if there is one.
func (w Writer) placeOf(from, to string) (order uint64, before string) {
	_, innerFrom := content.Split(from)
	if _, innerTo := content.Split(to); innerFrom == "" && innerTo == "" {
		return Get(w.Tx, from).Order, ""
	}
	names := ChildNames(w.Tx, content.Parent(from))
	if next := slices.Index(names, content.Name(from)) + 1; next < len(names) {
		return 0, names[next]
	}
	return 0, ""
}

// reorder puts a child ahead of one of its siblings.
func (w Writer) reorder(parent, name, before string) error {
	names := slices.DeleteFunc(ChildNames(w.Tx, parent), func(child string) bool { return child == name })
	at := slices.Index(names, before)
	if at < 0 {
		return fault.NotFound.New("%s has no other child named %q", parent, before)
	}
	if _, inner := content.Split(parent); inner != "" {
		w.rewrite(parent, func(n *content.Node) *content.Node {
			copied, i := *n, n.ChildIndex(name)
			copied.Children = slices.Insert(slices.Delete(slices.Clone(n.Children), i, i+1), at, n.Children[i])
			return &copied
		})
		return nil
	}
	for _, child := range append([]string{name}, names[at:]...) {
		if child == content.ContentName {
			w.placeBody(parent, math.MaxUint64)
			continue
		}
		document := *Get(w.Tx, content.Join(parent, child))
		document.Order = orderNumbers.Next(w.Tx)
		Documents.Put(w.Tx, &document)
	}
	w.touch(parent)
	return nil
}
