package bulk

import (
	"fmt"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/launch"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// confirmUndo says what a dry run would do, and then asks.
func (r *runs) confirmUndo(run api.Run) {
	ui.Do(r.session, ui.Call(api.UndoRun, api.UndoRequest{ID: run.ID, DryRun: true}), func(plan api.Undo) {
		if plan.Undone+plan.Conflicts == 0 {
			r.session.Inform("Run %s has left nothing to undo", run.ID)
			return
		}
		detail := "Its edits and publications are taken back, and later edits stay. The undo is a run that can be undone in turn."
		if plan.Conflicts > 0 {
			detail += fmt.Sprintf(" In conflict: %s, such as %s: %s.", launch.Payloads(plan.Conflicts), plan.Left[0].Path, plan.Left[0].Reason)
		}
		widget.Confirm(r.session, widget.Question{Verb: "undo", Target: "run " + run.ID + " on " + launch.Payloads(plan.Undone), Detail: detail}, func() {
			ui.Do(r.session, ui.Call(api.UndoRun, api.UndoRequest{ID: run.ID, NoWait: true}), r.showUndo)
		})
	})
}

func (r *runs) showUndo(done api.Undo) {
	if done.ID == "" {
		r.session.Warn("Run %s has left nothing more that can be undone", done.Undoes)
		return
	}
	r.Seek(done.ID)
	if done.Conflicts > 0 {
		r.session.Warn("Undid %s; F lists the %s in conflict", launch.Payloads(done.Undone), launch.Payloads(done.Conflicts))
	} else {
		r.session.Success("Undid run %s on %s", done.Undoes, launch.Payloads(done.Undone))
	}
}

func runNamed(id string) string {
	if id == "" {
		return ""
	}
	return "run " + id
}
