package inbox

import (
	"cmp"
	"context"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/preview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// verdict is a way of deciding: with a route of each task's own, or with one that the form asks for.
type verdict struct {
	verb  string
	route func(api.Task) (route string, ok bool) // nil asks
}

var (
	approve = verdict{"approve", func(task api.Task) (string, bool) {
		return task.ApproveRoute, task.ApproveRoute != "" || len(task.Routes) == 0
	}}
	reject   = verdict{"reject", func(task api.Task) (string, bool) { return task.RejectRoute, task.RejectRoute != "" }}
	resubmit = verdict{"resubmit", approve.route}
	choose   = verdict{verb: "complete"}
)

func (v verdict) refusal(task api.Task) string {
	if v.route != nil {
		if _, ok := v.route(task); !ok {
			return "no route of this task means " + v.verb + "; d shows its routes"
		}
	}
	return ui.Refusal(task.Actions, api.ActionComplete)
}

func (s *screen) decisions() []ui.Action {
	action := func(v verdict, key, help string) ui.Action {
		return s.onTasks(ui.Action{Keys: key, Name: v.verb, Help: help, Footer: true}, v.refusal, func(tasks []api.Task) { s.decide(v, tasks) })
	}
	agree := approve
	task, _ := s.Current()
	if task.Resubmits && (s.reading != nil || len(s.Marked()) == 0) {
		agree = resubmit
	}
	other := action(choose, "d", "Complete with a route of your choice")
	other.Footer = len(task.Routes) > 2 || len(task.Routes) > 0 && task.ApproveRoute == ""
	return []ui.Action{
		s.undo(),
		action(agree, "a", "Approve the revision on screen, or resubmit what you have revised"),
		action(reject, "x", "Reject the revision on screen"),
		other,
	}
}

// decide asks for the comment and the fields. The tasks are copies made as the key was pressed, so
// the decision names the revisions that were on screen then, whatever arrives later.
func (s *screen) decide(v verdict, tasks []api.Task) {
	detail, loaded := s.Detail()
	if !loaded {
		detail = api.TaskDetail{}
	}
	// The cursor's task would load behind the form, and so count as read.
	cursor, _ := s.Current()
	for _, task := range tasks {
		if task.Changed && task.ID != detail.ID && (len(tasks) == 1 || task.ID == cursor.ID) {
			s.session.Warn("“%s” has been edited since its task opened; decide while it is on screen", subject(task))
			return
		}
	}
	tasks = withReadRevisions(tasks, detail.Task)
	d := decision{verdict: v, tasks: tasks}
	if v.route == nil && len(d.routes()) == 0 && slices.ContainsFunc(tasks, func(task api.Task) bool { return len(task.Routes) > 0 }) {
		s.session.Warn("The marked tasks have no route in common; a approves and x rejects them")
		return
	}
	form := widget.Form{
		Title: title(v.verb, tasks), Verb: v.verb, Fields: d.fields(), Waived: d.turnsDown,
		Intro: func(width int) draw.Block { return s.intro(tasks, width) },
	}
	var typed widget.Values
	check := func(values widget.Values) ui.Job[[]result] {
		typed = values
		return d.send(values, true)
	}
	hold := func(checked []result) { s.hold(form.Title, d, typed, checked) }
	if len(tasks) > 1 {
		widget.Ask(s.session, form, check, hold)
		return
	}
	id := tasks[0].ID
	form.Changed = func(values widget.Values) { s.saveDraft(tasks[0], toDraft(values)) }
	open := widget.Ask(s.session, form, check, hold)
	if id == detail.ID {
		open.Fill(s.startingValues(detail))
		return
	}
	ui.Go(s.session, show(id), func(detail api.TaskDetail, err error) {
		if err == nil { // submitting meets the same error
			open.Fill(s.startingValues(detail))
		}
	})
}

// withReadRevisions has the task on screen as its pane shows it, and takes the revision off each other edited task.
// Nobody need have read a row's revision; without one, the service goes by what this person was last shown.
func withReadRevisions(tasks []api.Task, onScreen api.Task) []api.Task {
	tasks = slices.Clone(tasks)
	for i, task := range tasks {
		if task.ID == onScreen.ID {
			tasks[i] = onScreen
		} else if task.Changed {
			tasks[i].Revision = ""
		}
	}
	return tasks
}

// mostCheckLines leaves a small form room for its fields. Longer findings get a line each.
const mostCheckLines = 4

// intro says what is being decided, and warns if that is no longer what the list holds.
func (s *screen) intro(tasks []api.Task, width int) draw.Block {
	if len(tasks) > 1 {
		return draw.Stack(listed(tasks, width), s.overtakenAmong(tasks).Wrap(width))
	}
	task := tasks[0]
	warning := s.warning(task, false)
	detail, loaded := s.Detail()
	if !loaded || detail.ID != task.ID {
		return draw.Stack(listed(tasks, width), warning.Wrap(width))
	}
	if detail.Revision != task.Revision {
		warning = draw.Bad("Δ It was edited after you opened this form, so this decision will be refused. Press esc and read it again; your text is kept.")
	}
	var unresolved draw.Line
	if detail.OpenThreads > 0 {
		unresolved = draw.Warn("¶ " + text.Count(detail.OpenThreads, "open thread"))
	}
	checks := preview.Checks(detail.Checks, width)
	if brief := preview.FailuresInBrief(detail.Checks, width); len(checks) > mostCheckLines && len(brief) > 0 {
		checks = brief
	}
	// A small form cuts off the end, so the warning comes first.
	return draw.Stack(listed(tasks, width), warning.Wrap(width), draw.Dotted(preview.Outline(detail.Manifest), unresolved).Wrap(width),
		preview.GravestConcern(detail.Concerns).Wrap(width), checks)
}

// overtakenAmong warns if one of several tasks was edited while it was on screen.
func (s *screen) overtakenAmong(tasks []api.Task) draw.Line {
	i := slices.IndexFunc(tasks, func(task api.Task) bool { return task.ID == s.overtaken })
	if i < 0 {
		return nil
	}
	return draw.Warn("Δ “" + subject(tasks[i]) + "” has been edited while you were reading")
}

type decision struct {
	verdict
	tasks []api.Task
}

// routes lists those that every task has.
func (d decision) routes() []string {
	return slices.DeleteFunc(slices.Clone(d.tasks[0].Routes), func(route string) bool {
		return slices.ContainsFunc(d.tasks, func(task api.Task) bool { return !slices.Contains(task.Routes, route) })
	})
}

func (d decision) fields() (fields []widget.Field) {
	if routes := d.routes(); d.route == nil && len(routes) > 0 {
		route := widget.Field{Name: routeKey, Type: api.ChoiceField, Options: routes, Required: true}
		if len(routes) == 1 {
			route.Value = routes[0]
		}
		fields = append(fields, route)
	}
	first := d.tasks[0]
	if !slices.ContainsFunc(d.tasks, func(task api.Task) bool { return task.Model != first.Model || task.Step != first.Step }) {
		for _, f := range first.Form {
			fields = append(fields, widget.Field{Name: fieldPrefix + f.Name, Label: cmp.Or(f.Label, f.Name), Type: f.Type, Required: f.Required, Options: f.Options})
		}
	}
	return append(fields, commentField)
}

func (d decision) routeOf(task api.Task, values widget.Values) string {
	if d.route == nil {
		return values[routeKey]
	}
	route, _ := d.route(task)
	return route
}

// turnsDown reports whether the route is other than the approving one. Whether such a route needs
// the fields is for the service to say.
func (d decision) turnsDown(values widget.Values) bool {
	route := d.routeOf(d.tasks[0], values)
	return route != "" && route != d.tasks[0].ApproveRoute
}

// send makes one request for each route, and waits for the work that follows. In a dry run, a lone
// task's refusal is an error, so its form stays open.
func (d decision) send(values widget.Values, dryRun bool) ui.Job[[]result] {
	return func(ctx context.Context, client api.Client) ([]result, error) {
		results, byRoute := make([]result, len(d.tasks)), map[string][]int{}
		for i, task := range d.tasks {
			route := d.routeOf(task, values)
			results[i] = result{task: task, done: doneTo(task, route), leaves: true, problem: d.refusal(task)}
			if results[i].problem == "" {
				byRoute[route] = append(byRoute[route], i)
			}
		}
		for route, positions := range byRoute {
			request := api.CompleteRequest{Route: route, Comment: values[commentKey], Fields: toFields(values), DryRun: dryRun}
			for _, i := range positions {
				request.Tasks = append(request.Tasks, api.Shown{ID: d.tasks[i].ID, Revision: d.tasks[i].Revision})
			}
			outcomes, err := api.CompleteTasks.Call(ctx, client, request)
			if dryRun && len(d.tasks) == 1 {
				return results, cmp.Or(err, refusalOf(outcomes))
			}
			for n, i := range positions {
				if err != nil {
					results[i].problem = err.Error()
					continue
				}
				results[i].problem, results[i].warnings = outcomes[n].Error, outcomes[n].Warnings
				results[i].aftermath = aftermathOf(outcomes[n].Instance, route != "" && route == d.tasks[i].RejectRoute)
			}
		}
		return results, nil
	}
}

func doneTo(task api.Task, route string) string {
	if task.Resubmits {
		return cmp.Or(route, "Resubmitted")
	}
	return cmp.Or(route, "Completed")
}

func refusalOf(outcomes []api.Outcome) error {
	for _, outcome := range outcomes {
		if len(outcome.FieldErrors) > 0 {
			problems := widget.FieldErrors{}
			for name, problem := range outcome.FieldErrors {
				problems[fieldPrefix+name] = problem
			}
			return problems
		}
		if outcome.Error != "" {
			return fault.Conflict.New("%s", outcome.Error)
		}
	}
	return nil
}
