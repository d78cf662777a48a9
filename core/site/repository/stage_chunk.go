package repository

import (
	"cmp"
	"errors"
	"log/slog"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
)

// A chunk ends at whichever of these it reaches first, so that its commit keeps nobody waiting.
const (
	chunkBytes   = 1536 << 10 // of nodes, before compression
	chunkEntries = 256
	chunkChanges = 2048

	maxWorkers = 8 // since each has an index batch in memory
)

// chunk is the part of a stage that one draft holds.
type chunk struct {
	start   storage.Savepoint // before which the draft has only what the last chunk wrote
	bytes   int
	changes []change
	open    map[string]int // the changes that still lack their After, by path
	renewed map[string][]string

	// Filled in when it is cut.
	entries   []*entry
	replaced  []string // the keys of those entries that are in use
	locations []*location
	graves    []*grave
	revisions [][]*history.Revision // by document
}

// open begins a chunk. Its draft has the writes of the one before, which may not be stored yet.
func (s *Stage) open(last *chunk) {
	draft := s.db.Draft()
	stageLists.Put(draft, stagesIn(draft).without(s.id))
	if last != nil {
		for _, e := range last.entries {
			entries.Insert(draft, e)
			s.written[xxhash.Sum64String(e.key())] = struct{}{}
		}
		for _, v := range slices.Concat(last.revisions...) {
			history.Insert(draft, v)
		}
	}
	s.writer.Tx = draft
	s.chunk = &chunk{start: draft.Savepoint(), open: map[string]int{}, renewed: map[string][]string{}}
}

func (s *Stage) noteChange(p place) {
	c := s.chunk
	if _, noted := c.open[p.path]; noted {
		return
	}
	next := change{Path: p.path}
	if p.info != nil {
		next.Before, next.Bytes = p.info.Revision, p.info.Extent.Bytes
	}
	c.open[p.path] = len(c.changes)
	c.log(next)
}

func (c *chunk) log(next change) { c.changes = append(c.changes, next) }

func (s *Stage) cutIfFull() error {
	const writesPerEntry = 4
	c := s.chunk
	if c.bytes < chunkBytes && s.writer.Tx.WritesSince(c.start) < writesPerEntry*chunkEntries && len(c.changes) < chunkChanges {
		return nil
	}
	return s.cut()
}

// cut has the present chunk stored in the background, once the one before it is, and begins the next.
func (s *Stage) cut() error {
	c, draft := s.chunk, s.writer.Tx
	c.collect(draft)
	if err := cmp.Or(draft.Err(), s.awaitChunk()); err != nil {
		return err
	}
	s.open(c)
	logs := s.changeLogs(c)
	s.parts++
	undo := c.undoLog(s.id, s.parts)
	s.stored = make(chan error, 1)
	go func(stored chan<- error) { stored <- s.store(c, undo, logs) }(s.stored)
	return nil
}

func (s *Stage) awaitChunk() error {
	stored := s.stored
	if stored == nil {
		return nil
	}
	s.stored = nil
	return <-stored
}

// collect takes the chunk's writes out of its draft.
func (c *chunk) collect(draft *storage.Tx) {
	seen := map[string]bool{}
	for key, before := range entries.WrittenSince(draft, c.start) {
		if seen[key] {
			continue
		}
		seen[key] = true
		c.entries = append(c.entries, entries.Get(draft, key))
		if before != nil {
			c.replaced = append(c.replaced, key)
		}
	}
	for key := range locations.WrittenSince(draft, c.start) {
		c.locations = append(c.locations, locations.Get(draft, key))
	}
	for key := range graves.WrittenSince(draft, c.start) {
		c.graves = append(c.graves, graves.Get(draft, key))
	}
	positions := map[uint64]int{}
	for v := range history.AppendedSince(draft, c.start) {
		if _, known := positions[v.Document]; !known {
			positions[v.Document] = len(c.revisions)
			c.revisions = append(c.revisions, nil)
		}
		c.revisions[positions[v.Document]] = append(c.revisions[positions[v.Document]], v)
	}
	for path, i := range c.open {
		if info := lookUp(draft, path).info; info != nil {
			c.changes[i].After, c.changes[i].Renewed = info.Revision, c.renewed[path]
			c.changes[i].Bytes += info.Extent.Bytes
		}
	}
}

// store encodes and indexes a chunk, and commits it unseen.
func (s *Stage) store(c *chunk, undo *undoLog, logs []*changeLog) error {
	if len(c.entries)+len(logs) == 0 {
		return nil
	}
	sealed, err := s.seal(c.revisions)
	if err != nil {
		return err
	}
	return s.db.UpdateAt(s.ctx, storage.Background, func(tx *storage.Tx) error {
		if err := s.check(tx); err != nil {
			return err
		}
		entries.Prefetch(tx, slices.Values(c.replaced))
		for _, key := range c.replaced {
			entries.Get(tx, key) // so that Insert knows what it replaces
		}
		for _, e := range c.entries {
			entries.Insert(tx, e)
		}
		for _, l := range c.locations {
			locations.Insert(tx, l)
		}
		for _, g := range c.graves {
			graves.Insert(tx, g)
		}
		for _, v := range slices.Concat(sealed...) {
			history.Insert(tx, v)
		}
		for _, log := range logs {
			changeLogs.Insert(tx, log)
		}
		undoLogs.Insert(tx, undo)
		return nil
	})
}

func (s *Stage) seal(drafted [][]*history.Revision) ([][]*history.Revision, error) {
	const perTake = 16 // neighbouring numbers make shorter postings
	workers := min(runtime.GOMAXPROCS(0), maxWorkers, (len(drafted)+perTake-1)/perTake)
	for len(s.indexers) < workers {
		s.indexers = append(s.indexers, search.NewBuilder(s.ctx, s.db, s.claim))
	}
	sealed := make([][]*history.Revision, len(drafted))
	var taken atomic.Int64
	return sealed, inParallel(workers, func(worker int) error {
		return s.db.View(func(r storage.Reader) (err error) {
			for err == nil {
				end := int(taken.Add(perTake))
				if end-perTake >= len(drafted) {
					return nil
				}
				for i := end - perTake; i < min(end, len(drafted)); i++ {
					sealed[i] = history.Sealed(r, drafted[i])
					err = errors.Join(err, indexLatest(r, s.indexers[worker], drafted[i]))
				}
			}
			return err
		})
	})
}

// indexLatest indexes the last nodes that some revisions of a document wrote, if any did.
func indexLatest(r storage.Reader, indexer *search.Builder, revisions []*history.Revision) error {
	for _, v := range slices.Backward(revisions) {
		switch {
		case v.Action != history.Created && v.Action != history.Edited:
		case revisions[0].Action == history.Created:
			return indexer.AddNew(v.Document, v.Root(r))
		default:
			return indexer.AddEdited(v.Document, nil, v.Root(r))
		}
	}
	return nil
}

// inParallel runs work once for each worker. A panic fails the stage, and not the process.
func inParallel(workers int, work func(worker int) error) error {
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() (err error) {
			defer fault.Recover(slog.Default(), "a big change", &err)
			return work(worker)
		})
	}
	return group.Wait()
}
