package bulk

import (
	"cmp"
	"time"

	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple deletedRun

// deletedRun marks a run that is gone, until Sweep has removed the records of its payloads too.
type deletedRun struct{ Run uint64 }

var deletedRuns = storage.NewTable("deleted run", func(d *deletedRun) string { return storage.Ascending(d.Run) })

// FinishedBy reports whether the run had completed, or a repeat had taken its place, by some time.
func (r *Run) FinishedBy(view storage.Reader, t time.Time) bool {
	finished := cmp.Or(r.Ended, r.Started) // an undo that was cut short has no end
	if r.ReplacedBy != 0 {
		if repeat := Get(view, r.ReplacedBy); repeat != nil {
			finished = repeat.Started
		}
	}
	return r.settled() && !finished.After(t)
}

// AwaitsRepair reports whether a failed payload's instance could still be retried where it stopped.
func (r *Run) AwaitsRepair(view storage.Reader) bool {
	if r.Failed == 0 {
		return false
	}
	for item := range Items(view, r.ID, 0, Failed) {
		if instance := engine.Get(view, item.Instance); instance != nil && instance.Live() {
			return true
		}
	}
	return false
}

// Delete removes a finished run from every list. Its payloads may be millions, so they are left to Sweep.
func Delete(tx *storage.Tx, id uint64) {
	if run := Get(tx, id); run != nil && run.settled() {
		Runs.Delete(tx, storage.Descending(id))
		deletedRuns.Put(tx, &deletedRun{id})
	}
}

// Sweep removes what deleted runs have left, one record for each time that hasRoom says yes. It reports
// whether it had to stop before the end.
func Sweep(tx *storage.Tx, hasRoom func() bool) (more bool) {
	for run := range deletedRuns.Scan(tx, storage.Range{}) {
		swept := hasRoom() && sweep(tx, failures, run, hasRoom) && sweep(tx, statusChunks, run, hasRoom) && sweep(tx, pathChunks, run, hasRoom)
		if !swept {
			return true
		}
		deletedRuns.Delete(tx, run)
	}
	return false
}

func sweep[T any](tx *storage.Tx, table *storage.Table[T], run string, hasRoom func() bool) (swept bool) {
	for key := range table.Scan(tx, storage.Range{Prefix: run}) {
		table.Delete(tx, key)
		if !hasRoom() {
			return false
		}
	}
	return true
}
