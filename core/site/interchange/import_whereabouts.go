package interchange

import (
	"cmp"
	"sync"

	"github.com/wftui/wftui/core/site/content"
)

// whereabouts knows what has become of the documents that packages from AEM have brought, by the hashes of their
// paths there. Each table is built when it is first needed, so a package whose pages are all in place needs none.
type whereabouts struct {
	moved    func() map[uint64]string
	deleted  func() map[uint64]*Deleted
	packaged func() map[uint64]bool // the documents of this package that have files of their own
}

func newWhereabouts(m *importer) *whereabouts {
	return &whereabouts{
		moved:   sync.OnceValue(func() map[uint64]string { return movedIn(m.tree) }),
		deleted: sync.OnceValue(func() map[uint64]*Deleted { return deletedIn(m.tree) }),
		packaged: sync.OnceValue(func() map[uint64]bool {
			hashes := map[uint64]bool{}
			addPaths(hashes, m.first(m.tree))
			return hashes
		}),
	}
}

func movedIn(tree Tree) map[uint64]string {
	moved := map[uint64]string{}
	for path, record := range tree.Below("/") {
		// Of several that came from one path, every import must pick the same.
		if last := originOf(record); last.isMovedTo(path) {
			moved[last.Path] = min(path, cmp.Or(moved[last.Path], path))
		}
	}
	return moved
}

// deletedIn leaves out what an import has pruned, since that comes back when a package has it again.
func deletedIn(tree Tree) map[uint64]*Deleted {
	deleted := map[uint64]*Deleted{}
	for _, document := range tree.Deleted() {
		switch last := originOf(document.Record); {
		case last.Format != FileVault:
		case document.IsPruned:
			delete(deleted, last.Path)
		default:
			deleted[last.Path] = &document
		}
	}
	return deleted
}

func addPaths(hashes map[uint64]bool, p part) {
	hashes[hashOfNames(p.path)] = true
	if p.below != nil {
		for _, child := range p.below(nil) {
			addPaths(hashes, child)
		}
	}
}

// placeOf returns where a package's path leads in the workspace. What is new goes to where its parent is, and
// what has been deleted returns to where it was last.
func (m *importer) placeOf(path string) string {
	moved, deleted := m.whereabouts.moved(), m.whereabouts.deleted()
	if len(moved)+len(deleted) == 0 || path == "/" {
		return path
	}
	if record, _ := m.tree.Record(path); originOf(record).isOf(path) {
		return path
	}
	if to, found := moved[hashOfNames(path)]; found {
		return to
	}
	if last := deleted[hashOfNames(path)]; last != nil && last.Place != "" {
		return last.Place
	}
	return content.Join(m.placeOf(content.Parent(path)), content.Name(path))
}

// lookElsewhere is for a document that the last import has not left at its path.
func (e *examination) lookElsewhere() {
	if at := e.placeOf(e.path); at != e.path {
		if e.isBarred = e.MayWrite(at) != nil; e.isBarred {
			e.warnings.add("%s is left out, since it has been moved to where you may not write", e.path)
			return
		}
		e.at = at
		e.record, e.exists = e.tree.Record(at)
		e.last = originOf(e.record)
	}
	// A page that AEM has moved likewise is no longer in the package at its old path, and is simply taken over.
	isTaken := e.last.isMovedTo(e.path) && e.whereabouts.packaged()[e.last.Path]
	if isTaken {
		e.isBarred = true
		e.warnings.add("%s is left out, since another of the package's pages has been moved to %s", e.path, e.at)
	} else if !e.last.isOf(e.path) && !e.Overwrite { // whatever else is there now does not undo the deletion
		e.deleted = e.whereabouts.deleted()[hashOfNames(e.path)]
	}
}

// staysAway passes over a part that is barred, or is deleted and has the files of its last import, without parsing it.
func (e *examination) staysAway() (bool, error) {
	if e.deleted == nil || e.part.mustRead || e.isWanted(e.deleted.Type) {
		return e.isBarred, nil
	}
	files, err := e.part.fingerprint()
	if err != nil || files != originOf(e.deleted.Record).Files {
		return false, err
	}
	e.leaveDeleted()
	return true, nil
}

// isAsWhenDeleted reports whether AEM has changed no more than stamps since a deleted document's last import.
func (e *examination) isAsWhenDeleted(incoming *content.Node) bool {
	base := originOf(e.deleted.Record).baseOf(e.deleted.Imported)
	return base != nil && isSameContent(base, e.filter.install(e.path, base, new(filler).fill(base, incoming, content.FolderType)))
}

// mayHaveLeft is for an absent document above the filter's roots, which has no origin that would tell.
func (e *examination) mayHaveLeft() bool {
	return e.whereabouts != nil && !e.Overwrite && len(e.whereabouts.moved())+len(e.whereabouts.deleted()) > 0
}

func (e *examination) leaveDeleted() {
	overwriting, p := *e.importer, e.part
	overwriting.Overwrite, e.isReplaced = true, e.exists
	e.status, e.revive = leftDeleted, func() (outcome, error) {
		result, _, err := overwriting.examine(p, false)
		return result, cmp.Or(err, result.problem)
	}
}

// reviveAbove brings back the deleted pages above one that is added, where there would else be bare folders.
func (l *ledger) reviveAbove(o outcome) error {
	for path := o.path; len(l.absent) > 0 && (o.status == added || o.status == ignored) && path != "/"; {
		path = content.Parent(path)
		above, isDeleted := l.absent[path]
		if !isDeleted || above.isReplaced || !content.Within(o.at, above.at) {
			continue
		}
		delete(l.absent, path)
		revived, err := above.revive()
		if err != nil {
			return err
		}
		l.report.Missing = append(l.report.Missing, revived.missing...)
		return l.carryOut(revived)
	}
	return nil
}

// noteMove reports a document that is not at its path, unless it has only gone along with its parent.
func (l *ledger) noteMove(o outcome) {
	if o.at == o.path {
		return
	}
	l.places[o.path] = o.at
	if parent, isMoved := l.places[content.Parent(o.path)]; !isMoved || content.Join(parent, content.Name(o.path)) != o.at {
		l.report.Moved = append(l.report.Moved, Move{From: o.path, To: o.at})
	}
}
