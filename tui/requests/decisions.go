package requests

import (
	"cmp"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/flowview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

type decisions struct {
	*widget.Browser[api.Decision, api.Instance]
}

func instanceOf(decision api.Decision) string { return decision.Instance }

func newDecisions(session *ui.Session) decisions {
	browser := widget.NewBrowser(session, widget.Rows[api.Decision]{
		Title: "Decisions", Noun: "decision", Empty: "You have not decided anything yet. Press 1 for your inbox.",
		Uncounted: always,
		ID:        func(d api.Decision) string { return d.Task },
		Copy:      func(d api.Decision) string { return d.Payload },
		Fetch: func(_ string, paging api.Paging) ui.Job[api.Page[api.Decision]] {
			return ui.Call(api.ListDecisions, paging)
		},
		Columns: []widget.Column[api.Decision]{
			{Title: "Decision", Width: 9, Grow: 1, Cell: func(d api.Decision) draw.Line { return draw.Strong(cmp.Or(d.Route, "Completed")) }},
			{Title: "Payload", Width: 20, Grow: 4, Cell: func(d api.Decision) draw.Line { return draw.Plain(cmp.Or(d.PayloadTitle, d.Payload)) }},
			{Title: "Task", Width: 14, Grow: 2, Drop: 2, Cell: func(d api.Decision) draw.Line { return draw.Faint(d.Title) }},
			{Title: "Comment", Width: 16, Grow: 3, Drop: 3, Cell: func(d api.Decision) draw.Line { return draw.Faint(d.Comment) }},
			{Title: "Now", Width: flowview.StateWidth, Drop: 1, Cell: func(d api.Decision) draw.Line { return flowview.State(d.State) }},
			{Title: "Age", Width: 4, Right: true, Cell: func(d api.Decision) draw.Line { return draw.Faint(session.Age(d.Time)) }},
		},
	}, flowview.Details(session, instanceOf))
	browser.ShowTab("Timeline")
	return decisions{browser}
}

func (d decisions) Actions() []ui.Action {
	return append([]ui.Action{
		d.Link(ui.Action{Keys: "i", Name: "open instance", Help: "Open the decision's instance", Footer: true}, ui.Instances, instanceOf),
	}, d.Browser.Actions()...)
}
