package repository

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
)

// Stage is a change too big for one commit. It is written beside the commit loop, in chunks that nobody
// sees, and Commit then shows all of it at once. Meanwhile only writers to its subtrees wait. If it is
// closed uncommitted, or its process dies, it is rolled back.
//
// Its edits are those of an ordinary Writer, on a draft. When the draft holds enough, its revisions are
// encoded and indexed on all cores and stored, while the next draft fills. A Stage belongs to one goroutine.
type Stage struct {
	ctx      context.Context
	db       *storage.DB
	id       uint64
	roots    []string
	claim    storage.Claim
	release  func()
	writer   Writer
	launched func(path string) bool

	chunk       *chunk     // that is being filled
	stored      chan error // of the chunk that is under way; nil if none is
	parts       uint64     // numbers the records of its logs
	indexers    []*search.Builder
	firstNumber uint64              // of the documents that it creates; 0 before the first
	written     map[uint64]struct{} // the hashes of its entries' keys
	reserved    map[storage.Sequence]*reservation
	added       int                  // documents, less those removed
	later       []func(Writer) error // edits outside its subtrees, which Commit makes
}

var errStageLost = fault.Unavailable.New("this server lost touch with the database, and the change was given up")

// Begin starts a big change to the subtrees at some paths, which need not exist. It waits for other stages
// that hold any of them. Its edits are made in the name of w, whose Tx is not used. Launched, which may be
// nil, selects the changed documents that Aftermath is to tell of. The caller must Close it.
func Begin(ctx context.Context, db *storage.DB, roots []string, w Writer, launched func(path string) bool) (*Stage, error) {
	if launched == nil {
		launched = func(string) bool { return false }
	}
	s := &Stage{ctx: ctx, db: db, writer: w, launched: launched, written: map[uint64]struct{}{}, reserved: map[storage.Sequence]*reservation{}}
	s.writer.stage = s
	s.claim, s.release = db.Claim()
	err := db.Update(ctx, func(tx *storage.Tx) error {
		s.roots = nil
		for _, root := range roots {
			root, _ = content.Split(root)
			for lookUp(tx, content.Parent(root)).info == nil && tx.Err() == nil {
				root = content.Parent(root)
			}
			if err := (Writer{Tx: tx}).await(root, true); err != nil {
				return err
			}
			s.roots = append(s.roots, root)
		}
		list := stagesIn(tx)
		s.id = list.Last + 1
		stageLists.Put(tx, &stageList{Last: s.id, Pending: append(slices.Clip(list.Pending), pendingStage{s.id, s.roots, s.claim})})
		return nil
	})
	if err != nil {
		s.release()
		return nil, err
	}
	s.open(nil)
	return s, nil
}

// Reader sees the store with the stage's edits so far. It is valid until the next of those.
func (s *Stage) Reader() storage.Reader { return s.writer.Tx }

// Incoming is a document that an import brings.
type Incoming struct {
	Path string
	// Root is merged as by content.OpMerge. A document that exists keeps its place among its siblings.
	Root *content.Node
	// Source, unless nil, becomes the document's Info.Source, and its resulting revision Info.Imported.
	Source []byte
	// Credited is whom the file names as its author; see history.Origin.
	Credited string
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
		w.credited = in.Credited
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

// Flush stores all that the stage holds in memory. It comes between the last edit and Commit.
func (s *Stage) Flush() error {
	if err := cmp.Or(s.cut(), s.awaitChunk()); err != nil {
		return err
	}
	return inParallel(len(s.indexers), func(worker int) error { return s.indexers[worker].Flush() })
}

// Commit makes the stage visible together with the rest of a change. It writes a few small records.
// Changed is as in Writer, for the edits that were left to it.
func (s *Stage) Commit(tx *storage.Tx, changed func(path string, before *content.Node)) error {
	if err := s.check(tx); err != nil {
		return err
	}
	stageLists.Put(tx, stagesIn(tx).without(s.id))
	w := s.writer
	w.Tx, w.Changed, w.stage = tx, changed, nil
	w.count(s.added)
	for _, indexer := range s.indexers {
		if err := indexer.Publish(tx); err != nil {
			return err
		}
	}
	for _, edit := range s.later {
		if err := edit(w); err != nil {
			return err
		}
	}
	return nil
}

// check fails if another process has taken the stage for abandoned.
func (s *Stage) check(tx *storage.Tx) error {
	if pending := stagesIn(tx).find(s.id); pending == nil || pending.Claim != s.claim {
		return errStageLost
	}
	return nil
}

// Close rolls the stage back unless it was committed. What it cannot do, a Keeper does later.
func (s *Stage) Close() error {
	defer s.release()
	_ = s.awaitChunk() // its failure has been reported, or no longer matters
	return finishStage(context.WithoutCancel(s.ctx), s.db, s.id)
}

// reservation is numbers of a sequence that the stage has taken, and not used yet.
type reservation struct{ last, end uint64 }

func (s *Stage) take(sequence storage.Sequence, n uint64) uint64 {
	const atOnce = 2048
	r := s.reserved[sequence]
	if r == nil || r.last+n > r.end {
		r = new(reservation)
		storage.Fail(s.writer.Tx, s.db.Update(s.ctx, func(tx *storage.Tx) error {
			r.end = sequence.Take(tx, atOnce*n)
			r.last = r.end - atOnce*n
			return nil
		}))
		s.reserved[sequence] = r
	}
	r.last += n
	if sequence == documentNumbers && s.firstNumber == 0 {
		s.firstNumber = rootNumber + r.last
	}
	return r.last
}
