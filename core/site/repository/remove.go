package repository

import (
	"iter"
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple grave

// grave is the entry of a removed document. The entries below it stay as they are, with no path leading
// to them.
type grave struct {
	Parent uint64
	Name   string
	Info   *Info
	Stage  uint64 // while that is pending, the grave is not there
}

// Graves with one name come newest first.
var graves = storage.NewTable("entry grave", (*grave).key)

func (g *grave) key() string {
	return storage.Fields(entryKey(g.Parent, g.Name)) + storage.Descending(g.Info.Edit)
}

func (w Writer) remove(path string) error {
	switch _, inner := content.Split(path); {
	case !Exists(w.Tx, path):
		return NotFound(path)
	case path == "/":
		return fault.Invalid.New("the root cannot be removed or moved")
	case inner != "":
		w.rewrite(path, func(*content.Node) *content.Node { return nil })
		return nil
	}
	p := w.at(path)
	w.count(-w.survey(path, w.reportLeaving).Documents)
	buried := &grave{Parent: p.parent, Name: p.name(), Info: w.note(p, history.Removed)}
	if w.stage != nil {
		buried.Stage = w.stage.id
	}
	graves.Insert(w.Tx, buried)
	w.put(p, nil)
	if !p.info.IsPage() {
		w.touch(content.Parent(path))
	}
	return nil
}

// survey measures the subtree of a document and visits each of its places, unless that has been done.
func (w Writer) survey(path string, visit func(place)) Extent {
	if w.Surveyed != nil {
		return *w.Surveyed
	}
	return survey(w.Tx, path, visit)
}

func (w Writer) reportLeaving(p place) {
	noteRead(w.Tx, p.path)
	w.report(p)
}

func (w Writer) reportArriving(path string) { w.reportLeaving(place{path: path}) }

// former is a document that no path leads to any more.
type former struct {
	info   *Info
	parent uint64
	grave  *grave // nil if it was removed with its parent
}

// formerly returns the removed documents that were at a path, the last to be removed first.
func formerly(r storage.Reader, path string) (found []former) {
	if path == "/" {
		return nil
	}
	name := content.Name(path)
	addGraves := func(parent uint64) {
		for _, g := range graves.Scan(r, storage.Range{Prefix: storage.Fields(entryKey(parent, name))}) {
			if !isPending(r, g.Stage) {
				found = append(found, former{g.Info, parent, g})
			}
		}
	}
	if parent := lookUp(r, content.Parent(path)).info; parent != nil {
		addGraves(parent.Number())
	}
	for _, parent := range formerly(r, content.Parent(path)) {
		if info := entries.Get(r, entryKey(parent.info.Number(), name)).visible(r); info != nil {
			found = append(found, former{info: info, parent: parent.info.Number()})
		}
		addGraves(parent.info.Number())
	}
	return found
}

// Deleted returns the documents that were at a path when they, or something above them, were removed;
// the last to be removed first. What is removed follows the moves of what remains above it.
func Deleted(r storage.Reader, path string) (deleted []*Info) {
	for _, f := range formerly(r, path) {
		deleted = append(deleted, f.info)
	}
	return deleted
}

// Removals visits the top document of each removed subtree. Its latest revision says where it was, and who
// removed it when.
func Removals(r storage.Reader) iter.Seq[*Info] {
	return func(yield func(*Info) bool) {
		for _, g := range graves.Scan(r, storage.Range{}) {
			if !isPending(r, g.Stage) && !yield(g.Info) {
				return
			}
		}
	}
}

// RemovedWith visits one of the Removals, and all that was removed with it.
func RemovedWith(r storage.Reader, top *Info) iter.Seq[*Info] {
	return func(yield func(*Info) bool) {
		if yield(top) {
			walker{r, func(_ string, info *Info) bool { return yield(info) }}.walk("", top, "")
		}
	}
}

// Undelete puts one of the documents that are Deleted at a path back, with all that was removed with it
// from below it. They keep their numbers, ids, history and order. Missing ancestors become folders.
func (w Writer) Undelete(path string, number uint64) error {
	if err := w.await(path, true); err != nil {
		return err
	}
	candidates := formerly(w.Tx, path)
	i := slices.IndexFunc(candidates, func(f former) bool { return f.info.Number() == number })
	if i < 0 {
		return fault.NotFound.New("nothing has been removed from %s", path)
	}
	target, err := w.freePlace(path)
	if err != nil {
		return err
	}
	found := candidates[i]
	if found.grave != nil {
		graves.Delete(w.Tx, found.grave.key())
	} else {
		entries.Delete(w.Tx, entryKey(found.parent, target.name()))
	}
	info := w.note(place{path: path, info: found.info}, history.Undeleted)
	info.Order = freeOrder(w.Tx, target, info.Order)
	w.link(target, info)
	extent := w.survey(path, func(p place) { w.reportArriving(p.path) })
	w.count(extent.Documents)
	return checkReach(path, extent)
}
