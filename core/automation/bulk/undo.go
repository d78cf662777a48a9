package bulk

import (
	"fmt"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// AsItStands returns the run, or a stopped copy if it is an undo that was cut short.
func (r *Run) AsItStands(db *storage.DB) *Run {
	if r.Undoes == 0 || r.State != Running || !db.Abandoned(r.Claim) {
		return r
	}
	stopped := *r
	stopped.State, stopped.Reason = Stopped, fmt.Sprintf("it was cut short; a server or a console does the rest, and so does undoing run %d again", r.Undoes)
	return &stopped
}

// CheckUndo says why a run cannot be undone: it could still change something.
func (r *Run) CheckUndo() error {
	switch {
	case r.State == Running:
		return fault.Conflict.New("run %d is still running; let it finish, or stop it first", r.ID)
	case r.Active > 0:
		return fault.Conflict.New("run %d still has %s; wait for that work to end, or terminate its instances", r.ID, text.Count(r.Active, "active payload"))
	default:
		return nil
	}
}

// BeginUndo stores the run that records an undo, with the payloads that are to be undone.
func BeginUndo(change *engine.Change, db *storage.DB, of uint64, by flow.Person, claim storage.Claim, payloads []string) (uint64, error) {
	undone := Get(change.Tx, of)
	if undone == nil {
		return 0, fault.NotFound.New("run %d has been purged", of)
	}
	if err := undone.AsItStands(db).CheckUndo(); err != nil {
		return 0, err
	}
	plan := Plan{Title: fmt.Sprintf("Undo of run %d", of), Runner: Parallel, InFlight: 1, NoLaunchers: undone.NoLaunchers}
	plan.Confined = undone.Confined && by.User == undone.Initiator.User // so that a lead sees their own undo
	id := Create(change, plan, by, payloads, nil)
	ledger{change, id}.edit(func(run *Run) { run.Undoes, run.Claim = of, claim })
	marked := *undone
	marked.UndoneBy = id
	Runs.Put(change.Tx, &marked)
	return id, nil
}

// ResumeUndo takes over an undo that was cut short.
func ResumeUndo(change *engine.Change, id uint64, claim storage.Claim) error {
	if Get(change.Tx, id) == nil {
		return fault.NotFound.New("run %d has been purged", id)
	}
	ledger{change, id}.edit(func(run *Run) { run.Claim = claim })
	return nil
}

// RecordUndo notes what became of an undo's payloads from a number on: each has a conflict, or "".
func RecordUndo(change *engine.Change, run uint64, from int, payloads, conflicts []string) {
	l := ledger{change, run}
	if l.current() == nil { // it has been purged meanwhile
		return
	}
	for i, conflict := range conflicts {
		if conflict == "" {
			l.move(from+i, Succeeded)
		} else {
			l.fail(from+i, payloads[i], Failure{Message: conflict}, false)
		}
	}
}
