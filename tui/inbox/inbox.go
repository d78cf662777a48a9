// Package inbox is the screen on which people read what waits for them, and decide it.
package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/preview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// Entry registers the screen.
func Entry() ui.Entry {
	return ui.Entry{Title: ui.Inbox, Topics: []api.Topic{api.TopicTasks, api.TopicContent}, New: newScreen}
}

type screen struct {
	*widget.Browser[api.Task, api.TaskDetail]
	session *ui.Session
	reader  *preview.Reader
	query   api.InboxRequest
	drafts  map[string]*draft // by task, once typed in
	// overtaken is the task whose payload was last edited while it was on screen.
	overtaken string
}

func newScreen(session *ui.Session) ui.Screen {
	s := &screen{session: session, reader: preview.NewReader(session), drafts: map[string]*draft{}}
	s.Browser = widget.NewBrowser(session, widget.Rows[api.Task]{
		Title: "Inbox", Noun: "task", Empty: "✓ Nothing waits for you. New tasks appear here by themselves.\nPress 2 for your requests and decisions.",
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

func show(id string) ui.Job[api.TaskDetail] { return ui.Call(api.ShowTask, api.TaskRequest{ID: id}) }

func subject(task api.Task) string { return cmp.Or(task.PayloadTitle, task.Payload) }

func (s *screen) columns() []widget.Column[api.Task] {
	return []widget.Column[api.Task]{
		{Title: "Payload", Width: 20, Grow: 3, Cell: func(task api.Task) draw.Line { return draw.Plain(subject(task)) }},
		{Title: "Task", Width: 12, Grow: 2, Cell: func(task api.Task) draw.Line { return draw.Plain(task.Title) }},
		{Title: "Model", Width: 16, Grow: 1, Drop: 4, Cell: func(task api.Task) draw.Line { return draw.Faint(cmp.Or(task.ModelTitle, task.Model)) }},
		{Title: "From", Width: 9, Drop: 3, Cell: func(task api.Task) draw.Line { return draw.Faint(task.Initiator) }},
		{Title: "With", Width: 11, Drop: 1, Cell: holder},
		{Title: "Due", Width: 8, Drop: 2, Right: true, Cell: s.due},
		{Title: "Age", Width: 6, Right: true, Cell: func(task api.Task) draw.Line {
			return draw.Join(flags(task), draw.Faint(fmt.Sprintf("%4s", s.session.Age(task.Created))))
		}},
	}
}

func (s *screen) due(task api.Task) draw.Line {
	switch {
	case task.Due == nil:
		return nil
	case task.Overdue:
		return draw.Bad(text.Age(s.session.Now().Sub(*task.Due)) + " late")
	default:
		return draw.Faint("in " + text.Age(s.session.Now().Sub(*task.Due)))
	}
}

// flags marks a row that was edited, and one that is overdue or else has a priority out of the ordinary.
func flags(task api.Task) draw.Line {
	var line draw.Line
	switch strings.ToLower(task.Priority) {
	case "high", "urgent", "critical":
		line = draw.Bad("↑")
	case "low":
		line = draw.Faint("↓")
	}
	if task.Overdue {
		line = draw.Bad("!")
	}
	if task.Changed {
		line = draw.Join(line, draw.Warn("Δ"))
	}
	return line
}

func holder(task api.Task) draw.Line {
	switch {
	case task.Unattended != "":
		return draw.Bad("! nobody")
	case task.ClaimedBy != "":
		return draw.Join(draw.Accent("◆ "), draw.Plain(task.ClaimedBy))
	default:
		return draw.Faint(task.Assignee)
	}
}

func (s *screen) Actions() []ui.Action {
	return slices.Concat(s.decisions(), s.handovers(), s.views(), []ui.Action{
		s.Link(ui.Action{Keys: "i", Name: "open instance", Help: "Open the task's instance"}, ui.Instances, func(task api.Task) string { return task.Instance }),
		s.Link(ui.Action{Keys: "o", Name: "open payload", Help: "Open the payload in Content"}, ui.Content, func(task api.Task) string { return task.Payload }),
		s.copyXLIFF(),
		{Keys: "L", Name: "reassign a leaver", Help: "Give all of one person's tasks to another", Admin: true, Run: s.askReassign},
	}, s.Browser.Actions())
}
