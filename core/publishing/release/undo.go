package release

import (
	"cmp"

	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Undo

// Undo is the change that puts back what a release has replaced.
type Undo struct {
	Release string
	Plan    gate.Undo
}

var undos = storage.NewTable("release undo", func(u *Undo) string { return u.Release })

// PlanUndo works out how a live release would be taken back now, by its End or a RollBack. It reads all its
// rows, so it does not belong in the commit loop.
func (r *Release) PlanUndo(from storage.Reader, kind JobKind) (*Undo, error) {
	var rows []*live.Row
	for number := r.FirstRow; number <= r.LastRow; number++ {
		if row := live.RowNumbered(from, number); row != nil {
			rows = append(rows, row)
		}
	}
	plan, err := gate.PlanRollback(from, rows, Lapsed(from)).Undo(from, kind == End)
	if err != nil {
		return nil, err
	}
	return &Undo{Release: r.Name, Plan: *plan}, nil
}

// Lapsed returns the test that gate.PlanRollback needs.
func Lapsed(from storage.Reader) gate.Lapsed {
	kept := map[string]map[string]bool{} // by release, the paths that it has left as they were on purpose
	return func(row *live.Row) bool {
		name := row.Grounds.Origin.Release
		if name == "" || row.EndsRelease() {
			return false
		}
		r := releases.Get(from, name)
		if r == nil || r.State != Ended && r.State != RolledBack {
			return false
		}
		if kept[name] == nil {
			kept[name] = map[string]bool{}
			for _, omission := range r.Undone(from).Manifest.LeftOut {
				kept[name][omission.Path] = omission.Why != gate.Superseded
			}
		}
		return row.Idle || !kept[name][row.Path] && !isUndone(from, row)
	}
}

// isUndone reports whether the end of a row's release has changed its path.
func isUndone(from storage.Reader, row *live.Row) bool {
	for _, later := range live.RowsAt(from, row.Path) {
		if later.Number <= row.Number {
			break
		}
		if later.Grounds.Origin.Release == row.Grounds.Origin.Release {
			return true
		}
	}
	return false
}

// Keep stores the plan for its release's job.
func (u *Undo) Keep(tx *storage.Tx) {
	if r := Get(tx, u.Release); r.needsPlan() {
		undos.Put(tx, u)
		r.Job.Planned = true
		r.save(tx)
	}
}

func (r *Release) needsPlan() bool {
	return (r.Job.Kind == End || r.Job.Kind == RollBack) && !r.Job.Planned
}

// Undone returns what the release's end or rollback has done. It is empty before that.
func (r *Release) Undone(from storage.Reader) *gate.Undo {
	if r.State != Ended && r.State != RolledBack {
		return new(gate.Undo)
	}
	return &cmp.Or(undos.Get(from, r.Name), new(Undo)).Plan
}
