package storage

import (
	"context"
	"slices"
)

// Process identifies one of those that use a Shared store. The owner of a Store is 0.
type Process uint64

// Shared is a back end that several processes use at once. They commit in turns, and each hears
// what the others have committed before its own turn begins.
//
// A process takes part through a session, which ends when it is paused for long or loses the back
// end. It then holds no lease and cannot finish a turn. Begin and News open a new session; they and
// turns are used by one goroutine.
type Shared interface {
	Backend
	Self() Process
	// MostSnapshots is how many can be open before the next has to wait.
	MostSnapshots() int
	// Begin waits until no other process can commit.
	Begin() (Turn, News, error)
	// Stirred receives when there may be news, and regularly besides.
	Stirred() <-chan struct{}
	News() (News, error)
	// Lease waits until no other process holds the name, or ctx ends. The name is then held until it
	// is released or the session ends, which has the cause ErrLeaseLost.
	Lease(ctx context.Context, name string) (session context.Context, release func(), err error)
}

// Turn is one process's right to commit, until Close.
type Turn interface {
	Snapshot
	// Commit is like a Store's, and passes an entry on to the other processes. For an empty one, they
	// are told that they have missed something. A key occurs in puts or in deletes, not in both.
	Commit(writes []Write, entry []byte) error
	// Dropper's work takes effect with Commit.
	Dropper
}

// News is what has happened since a process last heard.
type News struct {
	Processes  []Process // those that now have a session, in order
	Entries    [][]byte  // of the others' commits, oldest first
	Missed     bool      // there were commits whose entries are lost
	NewSession bool
}

// company is what a DB on a Shared store knows of its place there.
type company struct {
	processes []Process
	session   uint64
}

// IsShared reports whether other processes may use the store too.
func (db *DB) IsShared() bool { return db.shared != nil }

// Self returns this process.
func (db *DB) Self() Process { return db.self }

// Present reports whether a process uses the store. It is exact inside a change.
func (db *DB) Present(p Process) bool { return slices.Contains(db.company.Load().processes, p) }

// Session changes when this process has been out of touch with the store. What it read before that
// may have failed, and its work may have gone to others.
func (db *DB) Session() uint64 { return db.company.Load().session }

// ObserveDepartures calls departed when another process has left or died. It must not block.
func (db *DB) ObserveDepartures(departed func()) {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.departures = append(db.departures, departed)
}
