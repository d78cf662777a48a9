// Package storage keeps typed records in tables, with the indexes and counters that each table
// declares, and changes them only through one group-committing loop.
//
// A package declares its tables once (NewTable), reads them through a Reader, and writes them inside
// DB.Update. Records are shared between goroutines: never change one that was read or put; put a copy.
package storage

// Backend is an ordered map with consistent reads. It holds no decisions. Package storetest checks
// an implementation, which is either a Store or Shared.
type Backend interface {
	// Snapshot sees every commit that has returned, and none that has not yet been made durable.
	// Its moment is no later than its first read.
	Snapshot() Snapshot
	// Reclaim gives back the disk space of what was deleted, if that is worth the work. It may take
	// long, and holds commits up only briefly.
	Reclaim() error
	Usage() (Usage, error)
	Close() error
}

// Store is a back end that one process owns.
type Store interface {
	Backend
	// Commit applies all the writes or none, however many, and returns once they are on disk.
	// It is never called concurrently, and does not keep the slices.
	Commit(writes []Write) error
	Dropper
}

// Scrubber is a back end that can rid its files of all that was deleted, whatever that costs.
type Scrubber interface {
	Scrub() error
}

// Dropper removes whole spaces, at far less cost than key by key.
type Dropper interface {
	// Drop deletes every key of the spaces, which need not be declared. Nothing else uses them meanwhile.
	// A crash may leave some of the keys.
	Drop(spaces []Space) error
}

// Usage is the space that a store takes, in bytes.
type Usage struct {
	OnDisk   int64
	InTables int64 // the part that holds compacted records, and not logs of recent commits
}

// Write sets or deletes one key.
type Write struct {
	Key    []byte
	Value  []byte
	Delete bool
	IsNew  bool // the key is known to have no value, so a deletion soon after may cancel the write
}

// Snapshot is the store at one moment. The slices that it passes to a function are valid only
// during that call.
type Snapshot interface {
	// Get calls use with the key's value, if it has one.
	Get(key []byte, use func(value []byte) error) error
	// Scan visits the keys that have the prefix, in order, starting at from, until visit says false.
	Scan(prefix, from []byte, visit func(key, value []byte) bool) error
	Close()
}
