package storage

import "slices"

// Change is one record before and after a commit. Old is nil for a new record, New for a deleted one.
type Change[T any] struct {
	Old, New *T
	Foreign  bool // another process made it
}

// observer is a func([]Change[T]) for its table's T.
type observer any

// Observe calls observe after each commit that changed the table, before the commit's callers are
// answered, until stop is called. The next commit waits for it, so it must not block.
//
// On a Shared store it hears of other processes' commits too, in order. If this process has missed
// some, observe is called without changes: anything may then be different.
func (t *Table[T]) Observe(db *DB, observe func([]Change[T])) (stop func()) {
	entry := new(observer(observe))
	db.mu.Lock()
	defer db.mu.Unlock()
	db.observers[t.number] = append(slices.Clip(db.observers[t.number]), entry)
	return func() {
		db.mu.Lock()
		defer db.mu.Unlock()
		db.observers[t.number] = slices.DeleteFunc(slices.Clone(db.observers[t.number]), func(o *observer) bool { return o == entry })
	}
}

func (t *Table[T]) announce(db *DB, changes []Change[T]) {
	db.mu.Lock()
	observers := db.observers[t.number]
	db.mu.Unlock()
	for _, observe := range observers {
		notify("an observer", func() { (*observe).(func([]Change[T]))(changes) })
	}
}

func (t *Table[T]) announceMissed(db *DB) { t.announce(db, nil) }
