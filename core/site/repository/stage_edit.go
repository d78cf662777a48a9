package repository

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// Incoming is a document that an import brings.
type Incoming struct {
	Path string
	// Root is merged as by content.OpMerge. A document that exists keeps its place among its siblings.
	Root *content.Node
	// Source, unless nil, becomes the document's Info.Source, and its resulting revision Info.Imported.
	Source []byte
	// Credited and CoAuthors are whom the file names as its authors; see history.Origin.
	Credited  string
	CoAuthors []string
	// Renewed lists paths inside the document that are to count as created, even if they existed.
	Renewed []string
}

// Put merges one document, and creates the folders that are missing above it. After an error the stage
// must be closed.
func (s *Stage) Put(in Incoming) error {
	path, err := content.CleanPath(in.Path)
	if err != nil {
		return err
	}
	document, _ := content.Split(path)
	s.skipLookUp(document)
	return s.write(document, func(w Writer) error {
		w.Credited, w.CoAuthors = in.Credited, in.CoAuthors
		if err := w.Apply(content.Edit{Op: content.OpMerge, Path: path, Node: in.Root}); err != nil {
			return err
		}
		if w.stage != nil && len(in.Renewed) > 0 {
			s.chunk.renewed[document] = in.Renewed
		}
		p := lookUp(w.Tx, document)
		if in.Source != nil && p.info != emptyRootInfo && (p.info.Imported != p.info.Revision || !bytes.Equal(p.info.Source, in.Source)) {
			info := *p.info
			info.Source, info.Imported = in.Source, info.Revision
			w.put(p, &info)
		}
		return nil
	})
}

// skipLookUp saves asking the store for a path that must be free: its parent is new, and the stage has not
// written it. That is nearly every path of a first import.
func (s *Stage) skipLookUp(path string) {
	parent := lookUp(s.writer.Tx, content.Parent(path)).info
	if parent == nil || s.firstNumber == 0 || parent.Number() < s.firstNumber {
		return
	}
	key := entryKey(parent.Number(), content.Name(path))
	if _, maybe := s.written[xxhash.Sum64String(key)]; !maybe {
		entries.AssumeAbsent(s.writer.Tx, key)
	}
}

// Apply makes any edit but a move to another path. One outside the stage's subtrees is left to Commit.
// After an error the stage must be closed.
func (s *Stage) Apply(edit content.Edit) error {
	path, err := content.CleanPath(edit.Path)
	if err != nil {
		return err
	}
	if edit.Op == content.OpMove { // the order of children is their parent's
		path = content.Parent(path)
	}
	return s.write(path, func(w Writer) error { return w.Apply(edit) })
}

func (s *Stage) write(path string, edit func(Writer) error) error {
	if s.writer.deferred(path, edit) {
		return nil
	}
	if err := cmp.Or(s.ctx.Err(), edit(s.writer), s.writer.Tx.Err()); err != nil {
		return err
	}
	return s.cutIfFull()
}

// deferred leaves an edit to the commit of the writer's stage, if it has one that does not hold the path.
func (w Writer) deferred(path string, edit func(Writer) error) bool {
	if w.stage == nil || slices.ContainsFunc(w.stage.roots, func(root string) bool { return content.Within(path, root) }) {
		return false
	}
	w.stage.later = append(w.stage.later, edit)
	return true
}

// Expect prepares the move or the removal of a subtree that the stage holds, and measures it. The caller
// makes the edit itself, right after Commit, with the result as its Writer.Surveyed.
func (s *Stage) Expect(edit content.Edit) (extent Extent, err error) {
	err = s.db.View(func(r storage.Reader) (err error) {
		if Stat(r, edit.Path) == nil {
			return NotFound(edit.Path)
		}
		extent = survey(r, edit.Path, func(p place) {
			if err != nil {
				return
			}
			if to := edit.To + p.path[len(edit.Path):]; edit.Op == content.OpMove && s.launched(to) {
				s.chunk.log(change{Path: to, After: p.info.Revision, Bytes: p.info.Extent.Bytes})
			}
			if s.launched(p.path) {
				s.chunk.log(change{Path: p.path, Before: p.info.Revision, Bytes: p.info.Extent.Bytes})
			}
			err = s.cutIfFull()
		})
		return err
	})
	return extent, err
}
