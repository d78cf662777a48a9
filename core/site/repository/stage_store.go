package repository

import (
	"errors"
	"log/slog"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
)

const maxWorkers = 8 // since each has an index batch in memory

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
