package storage

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/wftui/wftui/core/fault"
)

// DB is a back end with its commit loop.
type DB struct {
	store   Backend
	shared  Shared // nil if this process owns the store
	self    Process
	company atomic.Pointer[company]

	backgroundSeats seats // nil if this process owns the store

	mu         sync.Mutex
	queues     [priorities][]update
	shortLeft  int // batches that are still to be short; only the commit loop uses it
	closing    bool
	observers  map[byte][]*observer
	departures []func()

	progress progress
	claims   sync.Map // that hold: each is a key

	wake    chan struct{}
	stopped chan struct{}
}

// Open starts the commit loop on a store, and takes charge of closing it.
// It refuses a store that a newer build has written. One that an older build wrote needs Upgrade.
func Open(store Store) (*DB, error) {
	db := newDB(store)
	go db.commitLoop(store)
	return db.checkFormat()
}

// Join is Open for a store that other processes use too.
func Join(shared Shared) (*DB, error) {
	db := newDB(shared)
	db.shared, db.self = shared, shared.Self()
	db.backgroundSeats = make(seats, max(1, shared.MostSnapshots()/4))
	go db.turnLoop()
	return db.checkFormat()
}

func newDB(store Backend) *DB {
	db := &DB{store: store, observers: map[byte][]*observer{}, wake: make(chan struct{}, 1), stopped: make(chan struct{})}
	db.company.Store(&company{processes: []Process{0}})
	go db.watchForStalls()
	return db
}

// Close commits what is queued and closes the store. Reads must have ended.
func (db *DB) Close() error {
	db.mu.Lock()
	db.closing = true
	db.mu.Unlock()
	db.signal()
	<-db.stopped
	return db.store.Close()
}

// Reclaim gives back the disk space of deleted records; see Store.
func (db *DB) Reclaim() error { return db.store.Reclaim() }

// Scrub is Reclaim for data that must not stay on disk, however little it is.
func (db *DB) Scrub() error {
	if scrubber, ok := db.store.(Scrubber); ok {
		return scrubber.Scrub()
	}
	return db.Reclaim()
}

// Usage returns the space that the store takes.
func (db *DB) Usage() (Usage, error) { return db.store.Usage() }

// View runs read on the store as it is now.
func (db *DB) View(read func(r Reader) error) error {
	tx := &Tx{snapshot: db.store.Snapshot(), viewOnly: true}
	defer tx.snapshot.Close()
	return tx.Try(func() error { return read(tx) })
}

// Draft returns a transaction that is never committed, for work that must see its own writes. It pins
// nothing, so it may live long: each record is read when first asked for, and then stays as it was.
func (db *DB) Draft() *Tx { return &Tx{store: db.store} }

// Update runs change in the commit loop, ahead of background work, and returns once its writes are on
// disk. If change fails, none of them happen. Changes run one at a time, so change must be quick, must
// not call Update, and must act on the world outside only through Tx.After.
func (db *DB) Update(ctx context.Context, change func(tx *Tx) error) error {
	return db.UpdateAt(ctx, Urgent, change)
}

// UpdateAt is Update with a choice of priority.
func (db *DB) UpdateAt(ctx context.Context, priority Priority, change func(tx *Tx) error) error {
	done := make(chan error, 1)
	db.Submit(priority, func(tx *Tx) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return change(tx)
	}, func(err error) { done <- err })
	return <-done
}

// Submit is Update without the waiting. The next commit waits for done, so it must not block.
func (db *DB) Submit(priority Priority, change func(tx *Tx) error, done func(error)) {
	db.enqueue(update{change: change, done: done, priority: priority})
}

func (db *DB) enqueue(u update) {
	db.mu.Lock()
	closing := db.closing
	if !closing {
		db.progress.submitted.Add(1)
		if u.priority == Background {
			db.progress.background.Add(1)
		}
		db.queues[u.priority] = append(db.queues[u.priority], u)
	}
	db.mu.Unlock()
	if closing {
		u.done(fault.Unavailable.New("the store is closing"))
	}
	db.signal()
}

func (db *DB) signal() {
	select {
	case db.wake <- struct{}{}:
	default:
	}
}
