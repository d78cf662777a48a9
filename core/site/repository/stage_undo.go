package repository

import (
	"context"
	"slices"

	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple undoLog

// undoLog lists what one chunk of a stage has written.
type undoLog struct {
	Stage, Part uint64
	Entries     []string
	Locations   []string
	Graves      []string
	Revisions   []history.Ref
}

// A stage's last chunk comes first, since its revisions may be differences from those of earlier ones.
var undoLogs = storage.NewTable("stage undo log", func(l *undoLog) string { return storage.Ascending(l.Stage) + storage.Descending(l.Part) })

func (c *chunk) undoLog(stage, part uint64) *undoLog {
	log := &undoLog{Stage: stage, Part: part}
	for _, e := range c.entries {
		log.Entries = append(log.Entries, e.key())
	}
	for _, l := range c.locations {
		log.Locations = append(log.Locations, storage.Ascending(l.Document))
	}
	for _, g := range c.graves {
		log.Graves = append(log.Graves, g.key())
	}
	for _, v := range slices.Concat(c.revisions...) {
		log.Revisions = append(log.Revisions, v.Ref)
	}
	return log
}

// finishStage rolls a stage back if it is pending, and deletes its undo log. It may be cut short and
// repeated, by any process.
func finishStage(ctx context.Context, db *storage.DB, id uint64) (err error) {
	const manyCommits = 16 // after which a rollback has freed space that is worth reclaiming
	rolledBack := 0
	for more := true; more && err == nil; {
		err = db.UpdateAt(ctx, storage.Background, func(tx *storage.Tx) error {
			tx.UseReserve()
			if stagesIn(tx).find(id) == nil {
				more = deleteSome(tx, undoLogs, id)
				return nil
			}
			more = rollBackSome(tx, id)
			tx.After(func() { rolledBack++ })
			return nil
		})
	}
	if err != nil || rolledBack < manyCommits {
		return err
	}
	return db.Reclaim()
}

func rollBackSome(tx *storage.Tx, id uint64) (more bool) {
	list := stagesIn(tx)
	disowned := list.without(id)
	disowned.Pending = append(disowned.Pending, pendingStage{ID: id, Roots: list.find(id).Roots})
	stageLists.Put(tx, disowned)
	if deleteSome(tx, changeLogs, id) {
		return true
	}
	for key, log := range undoLogs.Scan(tx, storage.Range{Prefix: storage.Ascending(id)}) {
		log.undo(tx)
		undoLogs.Delete(tx, key)
		return true
	}
	stageLists.Put(tx, list.without(id))
	return false
}

func (l *undoLog) undo(tx *storage.Tx) {
	entries.Prefetch(tx, slices.Values(l.Entries))
	for _, key := range l.Entries {
		switch e := entries.Get(tx, key); {
		case e == nil || e.Stage != l.Stage: // a later chunk wrote it too
		case e.Before == nil:
			entries.Delete(tx, key)
		default:
			entries.Put(tx, &entry{Parent: e.Parent, Name: e.Name, Info: e.Before})
		}
	}
	locations.DeleteAll(tx, l.Locations)
	graves.DeleteAll(tx, l.Graves)
	history.Delete(tx, l.Revisions)
}

// deleteSome deletes records of a stage's log, and reports whether there were any.
func deleteSome[T any](tx *storage.Tx, log *storage.Table[T], stage uint64) bool {
	const atOnce = 64
	var keys []string
	for key := range log.Scan(tx, storage.Range{Prefix: storage.Ascending(stage)}) {
		keys = append(keys, key)
		if len(keys) == atOnce {
			break
		}
	}
	log.DeleteAll(tx, keys)
	return len(keys) > 0
}

// abandonedStages returns the stages that their processes have left unfinished.
func abandonedStages(ctx context.Context, db *storage.DB) (ids []uint64, err error) {
	find := func(r storage.Reader) error {
		ids = nil
		list := stagesIn(r)
		for _, pending := range list.Pending {
			if pending.Claim == (storage.Claim{}) || db.Abandoned(pending.Claim) {
				ids = append(ids, pending.ID)
			}
		}
		for from, more := uint64(0), true; more; {
			more = false
			for _, log := range undoLogs.Scan(r, storage.Range{From: storage.Ascending(from)}) {
				if list.find(log.Stage) == nil { // it was committed
					ids = append(ids, log.Stage)
				}
				from, more = log.Stage+1, true
				break
			}
		}
		return r.Err()
	}
	if err := db.View(find); err != nil || len(ids) == 0 {
		return nil, err
	}
	err = db.UpdateAt(ctx, storage.Background, func(tx *storage.Tx) error { return find(tx) }) // where it is exact
	return ids, err
}
