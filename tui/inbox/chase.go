package inbox

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

func (s *screen) chase() ui.Action {
	return s.OnTargets(ui.Action{Keys: "N", Name: "chase", Help: "Remind whoever holds the task, by email", Needs: api.Leads}, nil, s.askChase)
}

func (s *screen) askChase(tasks []api.Task) {
	request := api.ChaseRequest{NoWait: true}
	for _, task := range tasks {
		request.Tasks = append(request.Tasks, task.ID)
	}
	form := widget.Form{Title: "Chase " + text.Count(len(tasks), "task"), Verb: "send", Fields: []widget.Field{
		{Name: "comment", Type: widget.CommentField, Hint: "optional; it goes into the email and the history"},
	}}
	widget.Ask(s.session, form, func(values widget.Values) ui.Job[api.Chased] {
		request.Comment = values["comment"]
		return ui.Call(api.ChaseTasks, request)
	}, func(chased api.Chased) {
		s.session.Conclude("Chased "+text.Count(chased.Count, "task"), chased.Warnings)
	})
}
