package storage

import (
	"sync"
	"time"

	"github.com/wftui/wftui/core/fault"
)

// ErrOutdated says that a record which a ConsistentDraft read has changed since.
var ErrOutdated = fault.Conflict.New("content that was read has changed meanwhile")

// ConsistentDraft is a Draft whose reads all agree with one state of the store.
//
// It may live as long as a slow step, so it gives its snapshot back whenever it stops reading: on
// PostgreSQL a snapshot is a pooled connection. Before it reads from a new snapshot, it checks that
// what it has read so far is unchanged there. If not, the read panics with a fault.Unwind of
// ErrOutdated, since its caller could make no sense of any answer. So use it below a fault.Recover.
type ConsistentDraft struct {
	Tx
	source snapshotSource
}

// ConsistentDraft begins a draft, which must be closed. Changed reports whether any of the draft's
// reads that matter would give another answer now.
func (db *DB) ConsistentDraft(priority Priority, changed func(now Reader) bool) *ConsistentDraft {
	d := &ConsistentDraft{source: snapshotSource{Backend: db.store, changed: changed}}
	if priority == Background {
		d.source.seats = db.backgroundSeats
	}
	d.store = &d.source
	return d
}

// Rehearse runs a change on a draft of the store as it is now, and gives up what it wrote.
func (db *DB) Rehearse(change func(tx *Tx) error) error {
	d := db.ConsistentDraft(Urgent, func(Reader) bool { return false })
	defer d.Close()
	defer d.source.Snapshot().Close() // held throughout, so no other is ever taken
	return d.Try(func() error { return change(&d.Tx) })
}

// Stored runs read on the state that the draft sees, without the draft's own writes.
func (d *ConsistentDraft) Stored(read func(r Reader) error) error {
	tx := &Tx{snapshot: d.source.Snapshot(), viewOnly: true}
	defer tx.snapshot.Close()
	return tx.Try(func() error { return read(tx) })
}

// Outdated reports whether a read has ended with ErrOutdated.
func (d *ConsistentDraft) Outdated() bool { return d.source.outdated }

// Close gives the snapshot back. What the draft read and wrote can still be looked at; any other
// record is then read as it is at that moment.
func (d *ConsistentDraft) Close() {
	d.store = d.source.Backend
	if d.source.idle != nil {
		d.source.idle.Stop()
	}
	d.source.release()
}

// DropRecords frees all that a closed draft has read and written, apart from its Notes.
func (d *ConsistentDraft) DropRecords() { d.overlays, d.undo, d.after = overlays{}, nil, nil }

// snapshotSource is a Backend that hands out the same snapshot until that has been idle for a while.
type snapshotSource struct {
	Backend
	changed  func(now Reader) bool
	seats    seats // nil unless it has to wait for one
	outdated bool
	idle     *time.Timer
	patience time.Duration // how long an idle snapshot is kept

	mu      sync.Mutex // against the idle timer; all else belongs to the draft's goroutine
	current Snapshot
	readers int
}

// Snapshot implements Backend.
func (s *snapshotSource) Snapshot() Snapshot {
	s.mu.Lock()
	held := s.current != nil
	if held {
		s.readers++
	}
	s.mu.Unlock()
	if !held {
		s.renew()
	}
	return sharedSnapshot{s}
}

// renew takes a new snapshot for one reader. The longer the check took, the longer the snapshot is
// kept, so a step that reads much does not spend its time on checks.
func (s *snapshotSource) renew() {
	now := &Tx{snapshot: s.seats.snapshot(s.Backend), viewOnly: true}
	began := time.Now()
	s.outdated = s.outdated || s.changed(now) || now.err != nil
	if s.outdated {
		now.snapshot.Close()
		panic(fault.Unwind{Err: ErrOutdated})
	}
	s.patience = time.Millisecond + 10*time.Since(began)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current, s.readers = now.snapshot, 1
}

func (s *snapshotSource) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil && s.readers == 0 {
		s.current.Close()
		s.current = nil
	}
}

// sharedSnapshot is one reader's hold on a source's snapshot.
type sharedSnapshot struct{ source *snapshotSource }

func (r sharedSnapshot) Get(key []byte, use func(value []byte) error) error {
	return r.source.current.Get(key, use)
}

func (r sharedSnapshot) Scan(prefix, from []byte, visit func(key, value []byte) bool) error {
	return r.source.current.Scan(prefix, from, visit)
}

func (r sharedSnapshot) Close() {
	s := r.source
	s.mu.Lock()
	s.readers--
	s.mu.Unlock()
	if s.idle == nil {
		s.idle = time.AfterFunc(s.patience, s.release)
	} else {
		s.idle.Reset(s.patience)
	}
}
