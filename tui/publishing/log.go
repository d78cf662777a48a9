package publishing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/flowview"
	"github.com/wftui/wftui/tui/preview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// log lists each change of what is public, or what was live at one time.
type log struct {
	*widget.Browser[api.Publication, api.Publication]
	session *ui.Session
	filter  api.PublicationsRequest
}

func pathOf(row api.Publication) string { return row.Path }

func newLog(session *ui.Session) *log {
	l := &log{session: session}
	l.Browser = widget.NewBrowser(session, widget.Rows[api.Publication]{
		Title: "Log", Noun: "row", Empty: "Nothing that you may read has been published. Press w on a page in Content to ask for that.",
		ID: func(row api.Publication) string {
			return fmt.Sprint(row.Time.UnixNano(), row.Action, row.Revision, row.Path)
		},
		Copy: pathOf, Uncounted: func() bool { return true },
		Fetch: func(_ string, paging api.Paging) ui.Job[api.Page[api.Publication]] {
			request := l.filter
			request.Paging = paging
			return ui.Call(api.ListPublications, request)
		},
		Filter: l.describeFilter, Clear: func() { l.filter = api.PublicationsRequest{} },
		Columns: []widget.Column[api.Publication]{
			{Title: "Action", Width: 10, Cell: func(row api.Publication) draw.Line { return preview.Action(row.Action) }},
			{Title: "Path", Width: 24, Grow: 4, Path: true, Cell: func(row api.Publication) draw.Line { return draw.Plain(row.Path) }},
			{Title: "Written by", Width: 10, Grow: 1, Drop: 2, Cell: func(row api.Publication) draw.Line { return draw.Faint(strings.Join(row.Authors, ", ")) }},
			{Title: "Approved by", Width: 11, Grow: 1, Drop: 1, Cell: approvers},
			{Title: "Age", Width: 4, Right: true, Cell: func(row api.Publication) draw.Line { return draw.Faint(session.Age(row.Time)) }},
		},
	}, widget.Details[api.Publication, api.Publication]{
		Load: widget.Itself[api.Publication], Tabs: []widget.Tab[api.Publication]{{Title: "Details", Draw: describe}},
	})
	return l
}

func approvers(row api.Publication) draw.Line {
	names := strings.Join(row.Approvers, ", ")
	switch {
	case row.Override != "":
		return draw.Warn("! override")
	case row.Cause == "rollback":
		return draw.Plain("↶ rollback")
	case row.SelfApproved:
		return draw.Warn("! " + names)
	case names != "":
		return draw.Plain(names)
	case slices.Contains(row.Unknown, "approvers"):
		return draw.Faint("unknown")
	default:
		return draw.Faint("nobody")
	}
}

func describe(row api.Publication, width int) draw.Block {
	return draw.Facts(width,
		draw.Fact{Label: "Path", Value: draw.Strong(row.Path)},
		draw.Fact{Label: "Action", Value: draw.Dotted(preview.Action(row.Action), flowview.Moment(row.Time))},
		draw.Fact{Label: "Note", Value: draw.Warn(row.Note())},
		draw.Fact{Label: "Written by", Value: draw.Plain(strings.Join(row.Authors, ", "))},
		draw.Fact{Label: "Approved by", Value: draw.Plain(strings.Join(row.Approvers, ", "))},
		draw.Fact{Label: "Asked by", Value: draw.Dotted(draw.Plain(row.By), draw.Faint(row.Actor))},
		draw.Fact{Label: "Through", Value: draw.Plain(row.Model)},
		draw.Fact{Label: "Instance", Value: draw.Plain(row.Instance)},
		draw.Fact{Label: "Bulk run", Value: draw.Plain(row.Run)},
		draw.Fact{Label: "Revision", Value: draw.Plain(row.Revision)})
}

func (l *log) Actions() []ui.Action {
	return slices.Concat([]ui.Action{
		{Keys: "f", Name: "filter", Help: "Show the log of a path, or what was live at a time", Footer: true, Run: l.askFilter},
		l.Link(ui.Action{Keys: "o", Name: "open page", Help: "Open the path in Content", Footer: true}, ui.Content, pathOf),
		l.Link(ui.Action{Keys: "i", Name: "open instance", Help: "Open the instance that made the change", Footer: true}, ui.Instances,
			func(row api.Publication) string { return row.Instance }),
	}, l.rollbacks(), l.Browser.Actions())
}

func (l *log) askFilter() {
	widget.Ask(l.session, widget.Form{Title: "Filter the log", Verb: "filter", Fields: []widget.Field{
		{Name: "path", Value: l.filter.Path, Hint: "with all below it"},
		{Name: "at", Label: "Live at", Value: l.filter.At, Hint: "such as 2027-03-01 09:00, or 3d for three days ago"},
	}}, func(values widget.Values) ui.Job[api.PublicationsRequest] {
		filter := api.PublicationsRequest{Path: strings.TrimSpace(values["path"]), At: strings.TrimSpace(values["at"])}
		check := filter
		check.Limit = 1
		return ui.Map(ui.Call(api.ListPublications, check), func(api.Page[api.Publication]) api.PublicationsRequest { return filter })
	}, l.narrow)
}

func (l *log) narrow(filter api.PublicationsRequest) {
	l.filter = filter
	l.Reset()
}

func (l *log) describeFilter() string {
	if l.filter.At == "" {
		return l.filter.Path
	}
	return strings.TrimSpace(l.filter.Path + " live at " + l.filter.At)
}
