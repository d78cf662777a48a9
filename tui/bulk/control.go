package bulk

import (
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/launch"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

func (r *runs) controls() []ui.Action {
	control := func(action api.Action, key, help string, run func(api.Run)) ui.Action {
		return r.OnRow(ui.Action{Keys: key, Name: string(action), Help: help, Footer: true},
			func(run api.Run) string { return ui.Refusal(run.Actions, action) }, run)
	}
	resume := control(api.ActionResume, "u", "Go on after a stop or a trial", r.resume)
	if run, ok := r.Current(); ok && run.State == api.RunRunning {
		resume.Disabled = func() string { return "run " + run.ID + " is already running" }
	}
	return []ui.Action{
		control(api.ActionStop, "s", "Begin no more payloads; the active ones finish", r.stop),
		resume,
		control(api.ActionPace, "p", "Change the in-flight limit or the rate", r.askPace),
		control(api.ActionRetry, "r", "Try failed payloads again: all, or those with one cause", r.pickFailures),
		control(api.ActionRepeat, "R", "Start the run again, with its query anew", func(run api.Run) { launch.Repeat(r.session, run.ID) }),
		control(api.ActionUndo, "x", "Take back the run's edits and publications", r.confirmUndo),
	}
}

func (r *runs) stop(run api.Run) {
	ui.Do(r.session, ui.Call(api.ControlRun, api.ControlRunRequest{ID: run.ID, Action: api.ActionStop}), func(api.Run) {
		r.session.Success("Stopped run %s; u resumes it", run.ID)
	})
}

func (r *runs) resume(run api.Run) {
	question := widget.Question{Verb: "resume", Target: "run " + run.ID + " on " + launch.Payloads(run.Pending), Detail: run.Title}
	widget.Confirm(r.session, question, func() {
		ui.Do(r.session, ui.Call(api.ControlRun, api.ControlRunRequest{ID: run.ID, Action: api.ActionResume, NoWait: true}), func(api.Run) {
			r.session.Success("Resumed run %s", run.ID)
		})
	})
}

func (r *runs) askPace(run api.Run) {
	widget.Ask(r.session, widget.Form{Title: "Pace run " + run.ID, Verb: "change", Fields: launch.PaceFields(run)},
		func(values widget.Values) ui.Job[api.Run] { return ui.Call(api.ControlRun, launch.Paced(run, values)) },
		func(run api.Run) { r.session.Success("Run %s goes with %s", run.ID, run.Pace()) })
}

func (r *runs) pickFailures(run api.Run) {
	groups := map[string]api.FailureGroup{} // filled by the job, before anything can be picked
	choices := ui.Map(ui.Call(api.ShowRun, api.RunRequest{ID: run.ID}), func(run api.Run) []widget.Choice {
		choices := []widget.Choice{{Value: "All that failed", Key: failedCount(run).String()}}
		for _, group := range run.Failures {
			name := strings.TrimPrefix(group.Step+": "+group.Cause, ": ")
			groups[name] = group
			choices = append(choices, widget.Choice{Value: name, Key: groupCount(group).String()})
		}
		return choices
	})
	widget.Pick(r.session, widget.Picker{Title: "Retry in run " + run.ID, Load: choices}, func(name string) {
		request := api.ControlRunRequest{ID: run.ID, Action: api.ActionRetry, Step: groups[name].Step, Cause: groups[name].Cause, NoWait: true}
		ui.Do(r.session, ui.Call(api.ControlRun, request), func(run api.Run) {
			if run.State == api.RunStopped {
				r.session.Inform("They are pending again; u resumes run %s", run.ID)
			} else {
				r.session.Success("Retrying in run %s", run.ID)
			}
		})
	})
}
