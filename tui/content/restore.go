package content

import (
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

const (
	onlyItself = "only itself"
	withBelow  = "with all below it"
)

func askTime(session *ui.Session, node string) {
	widget.Collect(session, widget.Form{Title: "Restore " + node, Verb: "continue", Fields: []widget.Field{
		{Name: "at", Label: "As it was at", Required: true, Hint: "such as 2027-03-01 09:00, or 2h for two hours ago"},
		{Name: "scope", Type: api.ChoiceField, Required: true, Options: []string{onlyItself, withBelow}, Value: onlyItself},
	}}, func(values widget.Values) {
		at := strings.TrimSpace(values["at"])
		confirmRestore(session, api.RestoreContentRequest{Path: node, At: at, Tree: values["scope"] == withBelow}, "as it was at "+at)
	})
}

// confirmRestore says what a dry run would change, and then asks.
func confirmRestore(session *ui.Session, request api.RestoreContentRequest, how string) {
	request.NoWait = true
	dryRun := request
	dryRun.DryRun = true
	ui.Do(session, ui.Call(api.RestoreContent, dryRun), func(plan api.Restoration) {
		if plan.Changed()+plan.Conflicts == 0 {
			session.Inform("%s is in that state already", plan.Path)
			return
		}
		question := widget.Question{
			Verb: "restore", Target: strings.TrimSpace(plan.Path + " " + how),
			Detail: "That makes " + plan.Summary() + ". History keeps the present state, and what is published does not change.",
		}
		widget.Confirm(session, question, func() {
			ui.Do(session, ui.Call(api.RestoreContent, request), func(done api.Restoration) {
				for _, conflict := range done.Left {
					done.Warnings = append(done.Warnings, conflict.Path+": "+conflict.Reason)
				}
				session.Conclude("Restored "+done.Path, done.Warnings)
			})
		})
	})
}
