package repository

import (
	"cmp"
	"context"
	"slices"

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

// Flush stores all that the stage holds in memory. It comes between the last edit and Commit.
func (s *Stage) Flush() error {
	if err := cmp.Or(s.cut(), s.awaitChunk()); err != nil {
		return err
	}
	return inParallel(len(s.indexers), func(worker int) error { return s.indexers[worker].Flush() })
}

// Commit makes the stage visible together with the rest of a change. It writes a few small records.
// Changed is as in Writer, for the edits that were left to it.
func (s *Stage) Commit(tx *storage.Tx, changed func(EditedDocument)) error {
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
