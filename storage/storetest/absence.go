package storetest

import (
	"fmt"
	"testing"

	"github.com/wftui/wftui/storage"
)

// absenceIsExact has one DB ask for what is not there until its commit loop answers that itself, and
// then has another, which may be the same, write. The table is empty, then small, and then large.
func absenceIsExact(t *testing.T, asker, writer *storage.DB) {
	put(t, writer, &note{Key: "earlier"})
	for i := range 40 {
		expectInLoop(t, asker, fmt.Sprint("never", i, "."), false)
	}
	expectInLoop(t, asker, "earlier", true)
	remove(t, writer, "earlier")
	expectInLoop(t, asker, "earlier", false)
	for i := range 4 {
		must(t, writer.Update(t.Context(), func(tx *storage.Tx) error {
			for j := range 100 {
				key := fmt.Sprint("later", i, "-", j, ".")
				notes.Put(tx, &note{Key: key, Tags: []string{key}})
			}
			return nil
		}))
		gone, kept := fmt.Sprint("later", i, "-0."), fmt.Sprint("later", i, "-99.")
		remove(t, writer, gone)
		expectInLoop(t, asker, gone, false)
		expectInLoop(t, asker, kept, true)
	}
}

// expectInLoop looks for a note by its key, by a scan, and if it has tags by the index.
func expectInLoop(t *testing.T, db *storage.DB, key string, exists bool) {
	t.Helper()
	must(t, db.Update(t.Context(), func(tx *storage.Tx) error {
		scanned := false
		for range notes.Scan(tx, storage.Range{Prefix: key}) {
			scanned = true
		}
		found := notes.Get(tx, key)
		indexed, tagged := notesByTag.First(tx, key) != nil, found != nil && len(found.Tags) > 0
		if scanned != exists || (found != nil) != exists || indexed != tagged {
			return fmt.Errorf("%s: scanned %v, found %v, indexed %v; want it to exist: %v", key, scanned, found, indexed, exists)
		}
		return nil
	}))
}

func remove(t *testing.T, db *storage.DB, key string) {
	t.Helper()
	must(t, db.Update(t.Context(), func(tx *storage.Tx) error {
		notes.Delete(tx, key)
		return nil
	}))
}
