package admin

import (
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// importAction takes a pasted table of users, or with groups one of groups, and says what it would do before doing it.
func importAction(s *ui.Session, groups bool) ui.Action {
	what, headings := "users", "name,email,groups"
	if groups {
		what, headings = "groups", "name,email,members"
	}
	form := widget.Form{Title: "Import " + what, Verb: "continue", Fields: []widget.Field{
		{Name: "table", Type: widget.CommentField, Rows: 10, Required: true, Hint: "paste CSV, with headings such as " + headings},
	}}
	return ui.Action{Keys: "I", Name: "import", Help: "Add and update " + what + " from a pasted table", Run: func() {
		request := api.ImportPeopleRequest{Groups: groups}
		widget.Ask(s, form, func(v widget.Values) ui.Job[api.ImportedPeople] {
			request.Text = v["table"]
			trial := request
			trial.DryRun = true
			return ui.Call(api.ImportPeople, trial)
		}, func(found api.ImportedPeople) {
			question := widget.Question{Verb: "import", Target: found.Summary(), Detail: ui.Sentence(strings.Join(found.Warnings, "; "))}
			widget.Confirm(s, question, func() {
				ui.Do(s, ui.Call(api.ImportPeople, request), func(done api.ImportedPeople) { s.Success("Imported %s", done.Summary()) })
			})
		})
	}}
}
