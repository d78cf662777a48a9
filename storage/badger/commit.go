package badger

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/dgraph-io/badger/v4"

	"github.com/wftui/wftui/storage"
)

// stagingKey exists while a commit too big for one Badger transaction is being written in parts.
// Its version is the first that must be undone if the last part never arrives.
var stagingKey = []byte("\x00staging")

// Commit implements storage.Store.
func (s *Store) Commit(writes []storage.Write) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.commits.Add(1)
	if time.Since(s.freedBuilders) > buildersKept {
		s.freedBuilders = time.Now()
		freeBuilders(builderPool(s.db))
	}
	return s.commit(writes)
}

func (s *Store) commit(writes []storage.Write) error {
	if broken := s.broken.Load(); broken != nil {
		return *broken
	}
	if err := s.checkSpace(writes); err != nil {
		return err
	}
	writes = s.buffer.absorb(writes)
	s.countDeleted(writes)
	s.closeGaps(writes)
	version := s.visible + 1
	err := s.commitWhole(version, writes)
	if errors.Is(err, badger.ErrTxnTooBig) {
		version, err = s.commitInParts(version, writes)
	}
	if err != nil {
		// How much reached the disk is unknown. Opening the store again settles that.
		err = fmt.Errorf("the store cannot be written until wftui is restarted: %w", err)
		s.broken.Store(&err)
		return err
	}
	s.hot.noteWrites(writes, version)
	s.publish(version)
	s.drainAfter(drainDelay)
	return nil
}

func (s *Store) countDeleted(writes []storage.Write) {
	var deleted int64
	for _, w := range writes {
		if w.Delete {
			deleted++
		}
	}
	s.deleted.Add(deleted)
}

type writer interface {
	SetEntry(entry *badger.Entry) error
	Delete(key []byte) error
}

func apply(to writer, writes []storage.Write) (err error) {
	entries := make([]badger.Entry, len(writes)) // one allocation, where Set makes one for each
	for i, w := range writes {
		if w.Delete {
			err = to.Delete(w.Key)
		} else {
			entries[i].Key, entries[i].Value = w.Key, w.Value
			err = to.SetEntry(&entries[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) commitWhole(version uint64, writes []storage.Write) error {
	txn := s.db.NewTransactionAt(version-1, true)
	defer txn.Discard()
	if err := apply(txn, writes); err != nil {
		return err
	}
	return txn.CommitAt(version, nil)
}

// commitInParts uses two versions, and returns the later.
func (s *Store) commitInParts(version uint64, writes []storage.Write) (uint64, error) {
	if err := s.commitWhole(version, []storage.Write{{Key: stagingKey}}); err != nil {
		return 0, err
	}
	return s.finishStaging(version+1, writes)
}

func (s *Store) finishStaging(version uint64, writes []storage.Write) (uint64, error) {
	parts := s.db.NewWriteBatchAt(version)
	defer parts.Cancel()
	parts.SetMaxPendingTxns(2)
	if err := apply(parts, writes); err != nil {
		return 0, err
	}
	if err := parts.Flush(); err != nil {
		return 0, err
	}
	return version, s.commitWhole(version, []storage.Write{{Key: stagingKey, Delete: true}})
}

// rollBack undoes a commit that a crash cut short, by writing the earlier values over its parts.
// Nobody was told that it had happened, and compaction has kept those values.
func (s *Store) rollBack() error {
	latest := s.db.NewTransactionAt(s.visible, false)
	defer latest.Discard()
	staging, err := latest.Get(stagingKey)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	earlier := s.db.NewTransactionAt(staging.Version(), false)
	defer earlier.Discard()

	var restores []storage.Write
	it := latest.NewIterator(badger.IteratorOptions{AllVersions: true, SinceTs: staging.Version()})
	defer it.Close()
	for it.Rewind(); it.Valid(); it.Next() {
		restore := storage.Write{Key: it.Item().KeyCopy(nil), Delete: true}
		err := get(earlier, restore.Key, func(value []byte) error {
			restore.Value, restore.Delete = bytes.Clone(value), false
			return nil
		})
		if err != nil {
			return err
		}
		restores = append(restores, restore)
	}
	s.visible, err = s.finishStaging(s.visible+1, restores)
	return err
}
