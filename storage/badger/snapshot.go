package badger

import (
	"errors"

	"github.com/dgraph-io/badger/v4"

	"github.com/wftui/wftui/storage"
)

type snapshot struct {
	store   *Store
	txn     *badger.Txn
	bundles bundles
	gets    int
	walks   []*walk
}

// Snapshot implements storage.Store.
func (s *Store) Snapshot() storage.Snapshot {
	s.mu.Lock()
	version, bundles := s.visible, s.bundles
	s.readers[version]++
	s.mu.Unlock()
	return &snapshot{store: s, txn: s.db.NewTransactionAt(version, false), bundles: bundles}
}

// publish shows a version to new snapshots, and lets compaction drop what no reader can see.
func (s *Store) publish(version uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.visible, s.bundles = version, s.buffer.bundles
	for read := range s.readers {
		version = min(version, read)
	}
	s.db.SetDiscardTs(version)
}

func (s *snapshot) Close() {
	for _, w := range s.walks {
		w.close()
	}
	s.txn.Discard()
	s.store.mu.Lock()
	defer s.store.mu.Unlock()
	version := s.txn.ReadTs()
	if s.store.readers[version]--; s.store.readers[version] == 0 {
		delete(s.store.readers, version)
	}
}

func (s *snapshot) Get(key []byte, use func([]byte) error) error {
	if buffered := s.bundles.find(key); buffered != nil {
		if buffered.Delete {
			return nil
		}
		return use(buffered.Value)
	}
	if w := s.walkFor(key); w != nil {
		if item, reached := w.reach(s.txn, key); item != nil {
			return item.Value(use)
		} else if reached {
			return nil
		}
	}
	return s.getHot(key, use)
}

func get(txn *badger.Txn, key []byte, use func([]byte) error) error {
	item, err := txn.Get(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return item.Value(use)
}
