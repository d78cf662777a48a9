package badger

import (
	"bytes"
	"hash/maphash"
	"sync/atomic"

	"github.com/wftui/wftui/storage"
)

// hotKeys shares small values between snapshots. Each request, and each payload of a bulk run, has a
// snapshot of its own, and all of them begin by looking up the same few users, models and folders.
//
// A kept value was right at its own version. It is right for a snapshot too, older or newer, if nothing has
// been written to its slot since the earlier of the two versions.
type hotKeys struct {
	slots [1024]hotSlot
	drops atomic.Uint64 // a Drop is the one change that makes no new version
}

type hotSlot struct {
	written   atomic.Uint64 // the last version that wrote any of the keys which share the slot
	lastAsked atomic.Uint64 // a key's hash. Only a key that is asked for again is worth a copy.
	kept      atomic.Pointer[hotValue]
}

type hotValue struct {
	version, drops uint64 // when it was read
	key, value     []byte
	exists         bool
}

const hotValueBytes = 512

var hotSeed = maphash.MakeSeed()

func (h *hotKeys) slot(key []byte) (_ *hotSlot, hash uint64) {
	hash = maphash.Bytes(hotSeed, key)
	return &h.slots[hash%uint64(len(h.slots))], hash
}

// noteWrites keeps hot keys up to date. It must be called before any snapshot can have the version.
func (h *hotKeys) noteWrites(writes []storage.Write, version uint64) {
	for _, w := range writes {
		slot, _ := h.slot(w.Key)
		slot.written.Store(version)
		kept := slot.kept.Load()
		switch {
		case kept == nil || !bytes.Equal(kept.key, w.Key):
		case len(w.Value) > hotValueBytes:
			slot.kept.Store(nil) // it may be from an earlier write of this very version
		default:
			slot.kept.Store(&hotValue{version: version, drops: h.drops.Load(), key: kept.key, value: bytes.Clone(w.Value), exists: !w.Delete})
		}
	}
}

// getHot is get through the store's hotKeys.
func (s *snapshot) getHot(key []byte, use func([]byte) error) error {
	slot, hash := s.store.hot.slot(key)
	version, drops := s.txn.ReadTs(), s.store.hot.drops.Load()
	kept := slot.kept.Load()
	if kept != nil && slot.written.Load() <= min(kept.version, version) && kept.drops == drops && bytes.Equal(kept.key, key) {
		if !kept.exists {
			return nil
		}
		return use(kept.value)
	}
	if slot.lastAsked.Swap(hash) != hash {
		return get(s.txn, key, use)
	}
	read, small := &hotValue{version: version, drops: drops, key: bytes.Clone(key)}, true
	err := get(s.txn, key, func(value []byte) error {
		if small = len(value) <= hotValueBytes; small {
			read.value, read.exists = bytes.Clone(value), true
		}
		return use(value)
	})
	if err == nil && small {
		slot.kept.Store(read)
	}
	return err
}
