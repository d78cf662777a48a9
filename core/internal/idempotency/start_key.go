package idempotency

import (
	"slices"

	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple startKey
//msgp:ignore StartKeys

// startKey is the instance that a user first started with a key of their choice.
type startKey struct {
	User, Key string
	Instance  uint64
}

var (
	startKeys           = storage.NewTable("start key", func(k *startKey) string { return storage.Fields(k.User, k.Key) })
	startKeysByInstance = startKeys.Index("instance", func(k *startKey, keys *storage.Keys) { keys.Add(storage.Ascending(k.Instance)) })
)

// StartedWith returns the instance that a user started with a key, or 0.
func StartedWith(r storage.Reader, user, key string) uint64 {
	if first := startKeys.Get(r, storage.Fields(user, key)); first != nil {
		return first.Instance
	}
	return 0
}

// RecordStart gives a user's key to an instance, until that is purged.
func RecordStart(tx *storage.Tx, user, key string, instance uint64) {
	startKeys.Put(tx, &startKey{User: user, Key: key, Instance: instance})
}

// StartKeys are the keys of some instances, looked for outside the change that frees them.
type StartKeys struct {
	instances []uint64
	keys      []string
}

// StartKeysOf finds the keys of some instances, whose ids are sorted.
func StartKeysOf(r storage.Reader, instances []uint64) StartKeys {
	return StartKeys{instances, startKeysByInstance.FiledUnder(r, instances)}
}

// Free lets the keys be used again. It spares one that has gone to a new instance since it was found.
func (s StartKeys) Free(tx *storage.Tx) {
	startKeys.Prefetch(tx, slices.Values(s.keys))
	for _, key := range s.keys {
		if start := startKeys.Get(tx, key); start != nil && slices.Contains(s.instances, start.Instance) {
			startKeys.Delete(tx, key)
		}
	}
}
