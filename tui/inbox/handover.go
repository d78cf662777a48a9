package inbox

import (
	"context"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// handovers lists what can be done to a task short of deciding it.
func (s *screen) handovers() []ui.Action {
	on := func(action api.Action, spec ui.Action, run func([]api.Task)) ui.Action {
		return s.onTasks(spec, func(task api.Task) string { return ui.Refusal(task.Actions, action) }, run)
	}
	return []ui.Action{
		on(api.ActionComment, ui.Action{Keys: "c", Name: "comment", Help: "Comment on the request as a whole", Footer: true}, func(tasks []api.Task) {
			s.askComment(title("comment on", tasks), "comment", handover{tasks: tasks, action: api.ActionComment, done: "Commented"})
		}),
		on(api.ActionDelegate, ui.Action{Keys: "D", Name: "delegate", Help: "Hand the task to someone else", Footer: true}, s.pickDelegate),
		on(api.ActionBack, ui.Action{Keys: "b", Name: "step back", Help: "Return the request to the task before this one"}, func(tasks []api.Task) {
			s.askComment(title("step back from", tasks), "step back", handover{tasks: tasks, action: api.ActionBack, done: "Stepped back", leaves: true})
		}),
		on(api.ActionClaim, ui.Action{Keys: "C", Name: "claim", Help: "Claim the task, so that others leave it to you"}, func(tasks []api.Task) {
			ui.Do(s.session, handover{tasks: tasks, action: api.ActionClaim, done: "Claimed"}.submit(nil), s.report(title("claim", tasks)))
		}),
		on(api.ActionRelease, ui.Action{Keys: "R", Name: "release", Help: "Release your claim"}, func(tasks []api.Task) {
			ui.Do(s.session, handover{tasks: tasks, action: api.ActionRelease, done: "Released"}.submit(nil), s.report(title("release", tasks)))
		}),
	}
}

func (s *screen) pickDelegate(tasks []api.Task) {
	candidates := ui.Map(ui.Call(api.ListDelegates, api.TaskRequest{ID: tasks[0].ID}), widget.Choices)
	widget.Pick(s.session, widget.Picker{Title: title("delegate", tasks) + " to", Load: candidates, Other: "another user"}, func(to string) {
		s.askComment(title("delegate", tasks)+" to "+to, "delegate", handover{
			tasks: tasks, action: api.ActionDelegate, to: to, done: "Delegated to " + to,
			leaves: !s.query.All && to != s.session.Who.User,
		})
	})
}

func (s *screen) askComment(heading, verb string, h handover) {
	comment := commentField
	if h.action == api.ActionComment {
		comment.Required, comment.Hint = true, ""
	}
	widget.Ask(s.session, widget.Form{
		Title: heading, Verb: verb, Fields: []widget.Field{comment},
		Intro: func(width int) draw.Block { return listed(h.tasks, width) },
	}, h.submit, s.report(heading))
}

type handover struct {
	tasks    []api.Task
	action   api.Action
	to, done string
	leaves   bool
}

// submit acts on each task in turn. A lone task's refusal is an error, so its form stays open.
func (h handover) submit(values widget.Values) ui.Job[[]result] {
	return func(ctx context.Context, client api.Client) ([]result, error) {
		results := make([]result, len(h.tasks))
		for i, task := range h.tasks {
			results[i] = result{task: task, done: h.done, leaves: h.leaves}
			request := api.TaskActionRequest{ID: task.ID, Action: h.action, To: h.to, Comment: values[commentKey], NoWait: true}
			if _, err := api.ActOnTask.Call(ctx, client, request); err != nil {
				if len(h.tasks) == 1 {
					return nil, err
				}
				results[i].problem = err.Error()
			}
		}
		return results, nil
	}
}
