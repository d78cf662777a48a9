// Package memory is a store that keeps nothing, for trying steps and for quick tests.
package memory

import (
	"bytes"
	"strings"
	"sync/atomic"

	"github.com/tidwall/btree"

	"github.com/wftui/wftui/storage"
)

type tree = btree.Map[string, []byte]

// Store is a storage.Store in memory. Each commit publishes a copy-on-write tree for readers.
type Store struct {
	writing   tree
	published atomic.Pointer[tree]
}

// New returns an empty store.
func New() *Store {
	s := &Store{}
	s.published.Store(&tree{})
	return s
}

// Snapshot implements storage.Store.
func (s *Store) Snapshot() storage.Snapshot { return snapshot{s.published.Load()} }

// Commit implements storage.Store.
func (s *Store) Commit(writes []storage.Write) error {
	for _, w := range writes {
		if w.Delete {
			s.writing.Delete(string(w.Key))
		} else {
			s.writing.Set(string(w.Key), bytes.Clone(w.Value))
		}
	}
	s.published.Store(s.writing.Copy())
	return nil
}

// Drop implements storage.Store.
func (s *Store) Drop(spaces []storage.Space) error {
	var deletions []storage.Write
	for _, space := range spaces {
		_ = s.Snapshot().Scan(space.Prefix[:], space.Prefix[:], func(key, _ []byte) bool { // it cannot fail
			deletions = append(deletions, storage.Write{Key: key, Delete: true})
			return true
		})
	}
	return s.Commit(deletions)
}

// Reclaim implements storage.Store.
func (s *Store) Reclaim() error { return nil }

// Usage implements storage.Store.
func (s *Store) Usage() (storage.Usage, error) { return storage.Usage{}, nil }

// Close implements storage.Store. The data stays, so that a test can open the store again.
func (s *Store) Close() error { return nil }

type snapshot struct{ tree *tree }

func (s snapshot) Get(key []byte, use func([]byte) error) error {
	if value, ok := s.tree.Get(string(key)); ok {
		return use(value)
	}
	return nil
}

func (s snapshot) Scan(prefix, from []byte, visit func(key, value []byte) bool) error {
	s.tree.Ascend(string(from), func(key string, value []byte) bool {
		return strings.HasPrefix(key, string(prefix)) && visit([]byte(key), value)
	})
	return nil
}

func (snapshot) Close() {}
