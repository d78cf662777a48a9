package repository

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/search"
)

func (w Writer) move(from string, edit content.Edit) error {
	before := edit.Before
	to, err := content.CleanPath(edit.To)
	if err == nil {
		err = w.await(to, true)
	}
	switch {
	case err != nil:
		return err
	case !Exists(w.Tx, from):
		return NotFound(from)
	case to == from && edit.Order != 0:
		return w.returnToOrder(from, edit.Order)
	case to == from && before == "":
		return fault.Invalid.New("%s is there already", from)
	case to != from && content.Within(to, from):
		return fault.Invalid.New("%s cannot be moved into itself", from)
	case to != from && w.stage != nil:
		return fault.Invalid.New("%s cannot be moved as part of a big change", from)
	}
	w.Stamp = w.Stamp && to == from
	_, innerFrom := content.Split(from)
	switch _, innerTo := content.Split(to); {
	case to == from:
	case innerFrom == "" && innerTo == "":
		err = w.moveDocument(from, to, edit.Order)
	default:
		before = cmp.Or(before, w.nextSibling(from, to))
		err = w.moveNodes(from, to)
	}
	if err != nil || before == "" {
		return err
	}
	return w.reorder(content.Parent(to), content.Name(to), before)
}

// moveDocument gives a document's entry another place. All below it follow, unwritten. Order may be 0.
func (w Writer) moveDocument(from, to string, order uint64) error {
	target, err := w.freePlace(to)
	if err != nil {
		return err
	}
	extent := w.survey(from, func(p place) {
		w.reportArriving(to + p.path[len(from):])
		w.reportLeaving(p)
	})
	if err := checkReach(to, extent); err != nil {
		return err
	}
	source := w.at(from)
	info := w.noteMove(source, to)
	switch renamed := target.parent == source.parent; {
	case renamed && (order == 0 || order == info.Order): // it keeps its place among its siblings
	case order == 0:
		info.Order = w.nextOrder()
	default:
		info.Order = freeOrder(w.Tx, target, order)
	}
	if target.name() != source.name() {
		w.index(search.State{Ref: source.info.Revision}, search.State{Ref: info.Revision})
	}
	w.put(source, nil)
	w.link(target, info)
	if !info.IsPage() {
		w.touch(content.Parent(from))
	}
	return nil
}

// freePlace makes the ancestors of a document's path, which must be free.
func (w Writer) freePlace(path string) (place, error) {
	if w.at(path).info != nil {
		return place{}, errTaken(path)
	}
	placer{Writer: w}.makeAncestors(path)
	return lookUp(w.Tx, path), nil
}

// link puts an existing document in a free place.
func (w Writer) link(p place, info *Info) {
	w.adopt(p.path, info)
	w.put(p, info)
	locations.Put(w.Tx, &location{Document: info.Number(), Parent: p.parent, Name: p.name()})
}

// checkReach refuses a subtree whose paths would be too long or too deep.
func checkReach(path string, extent Extent) error {
	if len(path)+extent.PathBytes > content.MaxPathBytes || strings.Count(path, "/")+extent.Depth > content.MaxDepth {
		return fault.Invalid.New("a path below %.40q… would be longer than %d bytes or deeper than %d levels", path, content.MaxPathBytes, content.MaxDepth)
	}
	return nil
}

// moveNodes moves nodes into a document, out of one or within one. They keep their ids, and their links their writers.
func (w Writer) moveNodes(from, to string) error {
	source, _ := content.Split(from)
	w.carried = Stat(w.Tx, source).Referrers
	if err := (placer{Writer: w, keepIDs: true}).add(to, Tree(w.Tx, from)); err != nil {
		return err
	}
	return w.remove(from)
}

// nextSibling names the node before which one that is only renamed keeps its place, or "".
func (w Writer) nextSibling(from, to string) string {
	if content.Parent(from) != content.Parent(to) {
		return ""
	}
	names := ChildNames(w.Tx, content.Parent(from))
	if next := slices.Index(names, content.Name(from)) + 1; next < len(names) {
		return names[next]
	}
	return ""
}
