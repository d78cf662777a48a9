package badger

import (
	"bytes"
	"hash/maphash"
	"sync/atomic"
)

// hotKeys shares small values between the snapshots of one version. Each payload of a bulk run has a
// snapshot of its own, and all of them begin by looking up the same few folders.
type hotKeys struct {
	slots [256]hotSlot
	drops atomic.Uint64 // a Drop is the one change that makes no new version
}

type hotSlot struct {
	lastAsked atomic.Uint64 // a key's hash. Only a key that is asked for again is worth a copy.
	kept      atomic.Pointer[hotValue]
}

type hotValue struct {
	version, drops uint64
	key, value     []byte
}

const hotValueBytes = 512

var hotSeed = maphash.MakeSeed()

// getHot is get through the store's hotKeys.
func (s *snapshot) getHot(key []byte, use func([]byte) error) error {
	hot, hash := &s.store.hot, maphash.Bytes(hotSeed, key)
	slot, version, drops := &hot.slots[hash%uint64(len(hot.slots))], s.txn.ReadTs(), hot.drops.Load()
	if kept := slot.kept.Load(); kept != nil && kept.version == version && kept.drops == drops && bytes.Equal(kept.key, key) {
		return use(kept.value)
	}
	if slot.lastAsked.Swap(hash) != hash {
		return get(s.txn, key, use)
	}
	return get(s.txn, key, func(value []byte) error {
		if len(value) <= hotValueBytes {
			slot.kept.Store(&hotValue{version, drops, bytes.Clone(key), bytes.Clone(value)})
		}
		return use(value)
	})
}
