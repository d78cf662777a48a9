package badger

import (
	"bytes"
	"slices"

	"github.com/dgraph-io/badger/v4"

	"github.com/wftui/wftui/storage"
)

// Until compaction, deleted keys and old versions lie between the live ones, and a list behind a million
// completed tasks would wade through them each time. So a scan sees them itself, and seeks past them.
const (
	worthSeeking = 64   // dead entries in a row
	worthNoting  = 1024 // as a gap
	maxGaps      = 32
)

// gap is a range of keys in which none has been live since a version.
type gap struct {
	from, to []byte // to is not part of it
	since    uint64
}

func (g gap) holds(key []byte) bool {
	return bytes.Compare(g.from, key) <= 0 && bytes.Compare(key, g.to) < 0
}

func (s *snapshot) scanStored(prefix, from []byte, visit func(key, value []byte) bool) error {
	it := s.txn.NewIterator(badger.IteratorOptions{Prefix: prefix, AllVersions: true})
	defer it.Close()
	var key, firstDead []byte
	dead, oldVersions, wanted := 0, 0, true
	use := func(value []byte) error {
		wanted = visit(key, value)
		return nil
	}
	for it.Seek(from); it.Valid(); {
		item := it.Item()
		if bytes.Equal(item.Key(), key) {
			if oldVersions++; oldVersions == worthSeeking {
				it.Seek(append(slices.Clip(key), 0))
			} else {
				it.Next()
			}
			continue
		}
		if item.IsDeletedOrExpired() {
			key, oldVersions = item.KeyCopy(key), 0
			if dead++; dead == 1 {
				firstDead = append(firstDead[:0], key...)
			}
			s.passDead(it, key, dead)
			continue
		}
		s.noteGap(firstDead, key, dead)
		key, oldVersions, dead = item.KeyCopy(key), 0, 0
		if err := item.Value(use); err != nil || !wanted {
			return err
		}
		it.Next()
	}
	s.noteGap(firstDead, key, dead)
	return nil
}

func (s *snapshot) passDead(it *badger.Iterator, key []byte, dead int) {
	if dead%worthSeeking == 0 {
		for _, g := range *s.store.gaps.Load() {
			if g.holds(key) && g.since <= s.txn.ReadTs() {
				it.Seek(g.to)
				return
			}
		}
	}
	it.Next()
}

// noteGap remembers a long run of dead keys, unless a commit may have put a live one among them since.
func (s *snapshot) noteGap(first, last []byte, dead int) {
	if dead < worthNoting || !s.store.writing.TryLock() {
		return
	}
	defer s.store.writing.Unlock()
	if version := s.txn.ReadTs(); version == s.store.visible {
		found := gap{from: bytes.Clone(first), to: append(bytes.Clone(last), 0), since: version}
		gaps := slices.DeleteFunc(slices.Clone(*s.store.gaps.Load()), func(g gap) bool { return found.holds(g.from) })
		gaps = append(gaps[max(0, len(gaps)+1-maxGaps):], found)
		s.store.gaps.Store(&gaps)
	}
}

// closeGaps forgets the gaps that writes fall into.
func (s *Store) closeGaps(writes []storage.Write) {
	gaps := *s.gaps.Load()
	for i := 0; i < len(writes) && len(gaps) > 0; i++ {
		hit := func(g gap) bool { return g.holds(writes[i].Key) }
		if !writes[i].Delete && slices.ContainsFunc(gaps, hit) {
			gaps = slices.DeleteFunc(slices.Clone(gaps), hit)
			s.gaps.Store(new(gaps))
		}
	}
}
