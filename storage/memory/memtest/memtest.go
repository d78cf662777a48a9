// Package memtest gives a test a store in memory, for packages that need tables and no service.
package memtest

import (
	"testing"

	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory"
)

// DB ends its test if a change or a read fails.
type DB struct {
	*storage.DB
	t testing.TB
}

// Open returns an empty store that is closed when the test ends.
func Open(t testing.TB) DB {
	t.Helper()
	db, err := storage.Open(memory.New())
	opened := DB{db, t}
	opened.Must(err)
	t.Cleanup(func() { opened.Must(db.Close()) })
	return opened
}

// Must ends the test on an error.
func (db DB) Must(err error) {
	db.t.Helper()
	if err != nil {
		db.t.Fatal(err)
	}
}

// Write commits a change. It runs in the commit loop, so it must not end the test itself.
func (db DB) Write(change func(*storage.Tx)) {
	db.t.Helper()
	db.Must(db.Update(db.t.Context(), func(tx *storage.Tx) error {
		change(tx)
		return nil
	}))
}

// Read looks at the store as it is now.
func (db DB) Read(read func(storage.Reader)) {
	db.t.Helper()
	db.Must(db.View(func(r storage.Reader) error {
		read(r)
		return nil
	}))
}
