package storage

import "slices"

// Reader is a consistent view of the tables. Reads do not return errors: the first failure is kept
// in Err, later reads find nothing, and View or Update returns it in place of the function's result.
type Reader interface {
	Err() error
	tx() *Tx
}

// Tx is a Reader that also writes, and sees its own writes. It belongs to one goroutine.
type Tx struct {
	store      Backend
	snapshot   Snapshot // nil in a draft, which takes a new one for each read
	viewOnly   bool
	beforeScan func() // brings the snapshot up to date, in the commit loop
	overlays   overlays
	drawn      uint64 // numbers that a draft has taken from sequences
	bytes      int    // see Bytes
	undo       []undo
	after      []func()
	onReserve  bool  // the change under way may write to a nearly full disk
	postponed  bool  // the change under way is to be run again later
	notes      []any // see Notes
	err        error
}

// undo restores one record to what it was before a write.
type undo struct {
	slot     interface{ restore(previous any) }
	previous any
}

func (tx *Tx) tx() *Tx { return tx }

// Err returns the first failure of a read or a write.
func (tx *Tx) Err() error { return tx.err }

func (tx *Tx) fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// Bytes grows by the size of each record that is put, or fetched by its key. Work that comes in chunks
// ends one when this has grown enough.
func (tx *Tx) Bytes() int { return tx.bytes }

// Savepoint is a moment in a transaction.
type Savepoint struct{ writes, callbacks int }

// Savepoint returns the present moment.
func (tx *Tx) Savepoint() Savepoint { return Savepoint{len(tx.undo), len(tx.after)} }

// WritesSince counts the writes after a savepoint.
func (tx *Tx) WritesSince(start Savepoint) int { return len(tx.undo) - start.writes }

// RollBack takes back all that was written since a savepoint.
func (tx *Tx) RollBack(to Savepoint) {
	for _, u := range slices.Backward(tx.undo[to.writes:]) {
		u.slot.restore(u.previous)
	}
	tx.undo, tx.after = tx.undo[:to.writes], tx.after[:to.callbacks]
}

// Try runs change, and takes back all that it wrote if it fails.
func (tx *Tx) Try(change func() error) error {
	if tx.err != nil {
		return tx.err
	}
	start := tx.Savepoint()
	err := change()
	if tx.err != nil {
		err, tx.err = tx.err, nil
	}
	if err != nil {
		tx.RollBack(start)
	}
	return err
}

// After runs f once the transaction is on disk, before its caller is answered. It must not block.
func (tx *Tx) After(f func()) { tx.after = append(tx.after, f) }

func (tx *Tx) read(use func(Snapshot) error) {
	if tx.err != nil {
		return
	}
	snapshot := tx.snapshot
	if snapshot == nil {
		snapshot = tx.store.Snapshot()
		defer snapshot.Close()
	}
	tx.fail(use(snapshot))
}

// scan visits stored keys, without their space.
func (tx *Tx) scan(s space, r Range, visit func(key string, value []byte) bool) {
	if tx.beforeScan != nil {
		tx.beforeScan()
	}
	tx.read(func(snapshot Snapshot) error {
		return snapshot.Scan(s.key(r.Prefix), s.key(max(r.Prefix, r.From)), func(key, value []byte) bool {
			return visit(string(key[len(s):]), value) && tx.err == nil
		})
	})
}
