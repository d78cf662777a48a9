// Package inbox is the screen on which people read what waits for them, and decide it.
package inbox

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/preview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// Entry registers the screen.
func Entry() ui.Entry {
	return ui.Entry{Title: ui.Inbox, Topics: []api.Topic{api.TopicTasks, api.TopicContent, api.TopicInstances}, New: newScreen}
}

type screen struct {
	*widget.Browser[api.Task, api.TaskDetail]
	session *ui.Session
	reader  *preview.Reader
	query   api.InboxRequest
	drafts  map[string]*draft       // by task, once typed in
	unsent  map[string][]api.Unsent // by instance
	// overtaken is the task whose payload was last edited while it was on screen.
	overtaken string

	reading  *reading        // nil while the list is shown
	held     []*heldDecision // oldest first
	failures []string        // after decisions, until they have been read
}

func newScreen(session *ui.Session) ui.Screen {
	s := &screen{session: session, reader: preview.NewReader(session), drafts: map[string]*draft{}, unsent: map[string][]api.Unsent{}}
	s.Browser = widget.NewBrowser(session, widget.Rows[api.Task]{
		Title: "Inbox", Noun: "task", Empty: emptyText(session.Who),
		Search: "any text, variable or property", Marks: true, Columns: s.columns(),
		Fetch: s.fetch, Group: s.group, Filter: s.describeFilter, Clear: s.clearFilter, Order: s.describeOrder,
		ID:   func(task api.Task) string { return task.ID },
		Copy: func(task api.Task) string { return task.Payload },
		One: func(id string) ui.Job[api.Task] {
			return ui.Map(show(id), func(detail api.TaskDetail) api.Task { return detail.Task })
		},
	}, s.details())
	return s
}

func show(id string) ui.Job[api.TaskDetail] {
	return ui.Call(api.ShowTask, api.TaskRequest{ID: id, Passages: true})
}

func emptyText(who api.Session) string {
	const nothing = "✓ Nothing waits for you. New tasks appear here by themselves.\n"
	if !who.Admin && who.Reaches(api.Overseers) {
		return nothing + "E switches between your tasks and those that you oversee."
	}
	return nothing + "Press 2 for your requests and decisions."
}

func subject(task api.Task) string { return cmp.Or(task.PayloadTitle, task.Payload) }

// View shows the list, or the task that is open.
func (s *screen) View(width, height int) draw.Block {
	banner := s.failureBanner(width)
	if s.stillReading() {
		return draw.Stack(banner, s.reading.view(width, height-len(banner)))
	}
	return draw.Stack(banner, s.Browser.View(width, height-len(banner)))
}

func (s *screen) Actions() []ui.Action {
	if s.stillReading() {
		return slices.Concat(s.decisions(), s.reading.ownActions(), s.taskActions(), s.reading.motions())
	}
	return slices.Concat([]ui.Action{
		s.OnRow(ui.Action{Keys: "enter", Name: "open", Help: "Read the task on the whole screen, and comment on its text", Footer: true}, nil, s.read),
	}, s.decisions(), s.taskActions(), s.views(), []ui.Action{
		{Keys: "L", Name: "reassign a leaver", Help: "Give all of one person's tasks to another", Needs: api.Leads, Run: s.askReassign},
		s.chase(),
	}, s.Browser.Actions())
}

// taskActions lists what can be done with a task short of deciding it, in the list or while it is open.
func (s *screen) taskActions() []ui.Action {
	return slices.Concat(s.handovers(), []ui.Action{
		s.Link(ui.Action{Keys: "i", Name: "open instance", Help: "Open the task's instance"}, ui.Instances, func(task api.Task) string { return task.Instance }),
		s.Link(ui.Action{Keys: "o", Name: "open payload", Help: "Open the payload in Content"}, ui.Content, func(task api.Task) string { return task.Payload }),
		s.OnRow(ui.Action{Keys: "p", Name: "preview link", Help: "Copy the link to the page on your preview site"}, lacksPreview, func(task api.Task) {
			s.session.Copy(task.PreviewURL)
		}),
		s.copyXLIFF(), s.readFailures(), s.listEntries(),
	})
}

func lacksPreview(task api.Task) string {
	if task.PreviewURL == "" {
		return "no preview site is set for this payload"
	}
	return ""
}

// onTasks is OnTargets, except that the keys of an open task never reach the marked ones.
func (s *screen) onTasks(action ui.Action, refusal func(api.Task) string, run func([]api.Task)) ui.Action {
	if s.reading == nil {
		return s.OnTargets(action, refusal, run)
	}
	action.Footer = action.Footer && (action.Keys == "a" || action.Keys == "x")
	return s.OnRow(action, refusal, func(task api.Task) { run([]api.Task{task}) })
}

// Parts gives the key reference a table for the list, and one for an open task.
func (s *screen) Parts() []ui.Part {
	return []ui.Part{{Title: "The list", Screen: s}, {Title: "An open task", Screen: readingKeys{&reading{screen: s}}}}
}
