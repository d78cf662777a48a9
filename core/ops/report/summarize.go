package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// summarizer makes summaries, and looks each version of a model up once.
type summarizer struct {
	r       storage.Reader
	models  *catalog.Catalog
	now     time.Time
	layouts map[versionID]layout
}

type versionID struct {
	model  string
	number int
}

// layout has a version's steps by id. It is empty for a version that was deleted.
type layout map[string]placedStep

func newSummarizer(r storage.Reader, models *catalog.Catalog, now time.Time) *summarizer {
	return &summarizer{r: r, models: models, now: now, layouts: map[versionID]layout{}}
}

func (z *summarizer) layoutOf(instance *flow.Instance) layout {
	id := versionID{instance.Model, instance.Version}
	if z.layouts[id] == nil {
		z.layouts[id] = layout{}
		if version, err := z.models.Version(z.r, id.model, id.number); err == nil {
			for _, step := range placeSteps(version.Steps, "") {
				z.layouts[id][step.ID] = step
			}
		}
	}
	return z.layouts[id]
}

func (z *summarizer) summarize(instance *flow.Instance) *summary {
	steps, history := z.layoutOf(instance), engine.History(z.r, instance)
	return &summary{
		ID: instance.ID, Parent: instance.Parent, Children: instance.Children, Model: instance.Model, Payload: instance.Payload,
		Started: instance.Started, Ended: instance.Ended, Completed: instance.State == flow.Completed, Submission: instance.Submission,
		Visits: visitsOf(instance, history, steps, z.now), Tasks: tasksOf(instance, history, steps),
	}
}

// tasksOf replays what a history says of tasks.
func tasksOf(instance *flow.Instance, history []flow.Entry, steps layout) (tasks []task) {
	open := map[int]int{} // positions in tasks, by token
	for _, entry := range history {
		at, isOpen := open[entry.Token]
		switch {
		case entry.Kind == flow.TaskOpened:
			if isOpen {
				tasks[at].Closed = entry.Time
			}
			open[entry.Token] = len(tasks)
			tasks = append(tasks, openedTask(entry, steps[entry.Step].Step))
		case entry.Kind == flow.WasRestarted || entry.Kind == flow.WasTerminated:
			for _, at := range open {
				tasks[at].Closed = entry.Time
			}
			clear(open)
		case isOpen:
			tasks[at].follow(entry, refuses(instance, entry, steps[entry.Step].Step))
			if !tasks[at].Closed.IsZero() {
				delete(open, entry.Token)
			}
		}
	}
	for id, at := range open {
		t, token := &tasks[at], instance.Token(id)
		if token == nil || token.Wait != flow.ForTask {
			t.Closed = history[len(history)-1].Time
			continue
		}
		// The token knows best: a suspension puts the due time off, and a migration may rename the step.
		t.Assignee, t.ClaimedBy, t.Due, t.Opened = token.Task.Assignee, token.Task.ClaimedBy, token.Task.Due, token.Since
		t.Actionable = instance.State == flow.Running
	}
	return tasks
}

// openedTask takes a nil step for one that the instance's version no longer has.
func openedTask(entry flow.Entry, step *model.Step) task {
	return task{Step: entry.Step, Pool: entry.To, Assignee: entry.To, Review: step == nil || step.Task.Approval, Opened: entry.Time, Due: entry.Due}
}

func (t *task) follow(entry flow.Entry, refuses bool) {
	switch entry.Kind {
	case flow.TaskClaimed:
		t.ClaimedBy = entry.By.User
	case flow.TaskReleased:
		t.ClaimedBy = ""
	case flow.TaskDelegated, flow.TimedOut:
		if entry.To != "" {
			t.Assignee, t.ClaimedBy = entry.To, ""
		}
	case flow.TaskApproved, flow.StepCompleted:
		t.Votes = append(t.Votes, vote{By: entry.By.User, Time: entry.Time, Refuses: refuses, Late: entry.Late()})
		t.Due = cmp.Or(entry.Due, t.Due)
		if entry.Kind == flow.StepCompleted {
			t.Closed = entry.Time
		} else {
			t.Assignee, t.ClaimedBy = t.Pool, ""
		}
	case flow.SteppedBack, flow.StepCancelled, flow.StepFailed:
		t.Closed = entry.Time
	default:
	}
}

// refuses reports whether an entry's route turns the request down. An entry of format 1 does not say, so its step
// tells, or without that the refusals that still stand.
func refuses(instance *flow.Instance, entry flow.Entry, step *model.Step) bool {
	if entry.Refuses || entry.Route == "" {
		return entry.Refuses
	}
	if step != nil {
		route := step.Task.Route(entry.Route)
		return route != nil && route.Refuses
	}
	return slices.ContainsFunc(instance.Approvals, func(a flow.Approval) bool { return a.Refuses && a.Step == entry.Step && a.Route == entry.Route })
}
