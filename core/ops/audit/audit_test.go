package audit_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/wftui/wftui/core/ops/audit"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory/memtest"
)

func TestTheLogHasOnlyActionsThatCommittedNewestFirst(t *testing.T) {
	db, announced := memtest.Open(t), 0
	defer audit.Observe(db.DB, func() { announced++ })()
	for _, action := range []string{"first", "refused", "second", "third"} {
		_ = db.Update(t.Context(), func(tx *storage.Tx) error {
			audit.Record(tx, audit.Entry{Action: action})
			if action == "refused" {
				return errors.New("no")
			}
			return nil
		})
	}
	db.Read(func(r storage.Reader) {
		var actions []string
		for after := ""; len(actions) < audit.Count(r); {
			for cursor, entry := range audit.Newest(r, after) {
				actions, after = append(actions, entry.Action), cursor
				break // pages of one entry
			}
		}
		if !slices.Equal(actions, []string{"third", "second", "first"}) || announced != 3 {
			t.Errorf("the log has %q, announced %d times", actions, announced)
		}
	})
}
