package overview

import (
	"cmp"
	"fmt"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// trail lists who did what, newest first.
type trail struct {
	*widget.Browser[api.TrailEntry, api.TrailEntry]
	scope *scope
}

func newTrail(s *scope) ui.Screen {
	return &trail{scope: s, Browser: widget.NewBrowser(s.session, widget.Rows[api.TrailEntry]{
		Title: "Trail", Noun: "event", Search: "who, event, target or comment", Empty: "Nothing happened in this period. Press f for another.",
		ID:    func(e api.TrailEntry) string { return fmt.Sprint(e) }, // an entry has no id of its own
		Copy:  func(e api.TrailEntry) string { return e.Target },
		Order: s.describe,
		Fetch: func(search string, paging api.Paging) ui.Job[api.Page[api.TrailEntry]] {
			request := api.ListTrailRequest{Period: s.request.Period, Payload: s.request.Payload, SearchRequest: api.SearchRequest{Search: search, Paging: paging}}
			if request.Period == (api.Period{}) {
				request.Since = text.FormatDuration(api.DefaultReportSince)
			}
			return ui.Call(api.ListTrail, request)
		},
		Columns: []widget.Column[api.TrailEntry]{
			{Title: "Age", Width: 4, Right: true, Cell: func(e api.TrailEntry) draw.Line { return draw.Faint(s.session.Age(e.Time)) }},
			{Title: "By", Width: 12, Grow: 1, Cell: doer},
			{Title: "Of", Width: 10, Drop: 1, Cell: func(e api.TrailEntry) draw.Line { return draw.Faint(e.Source) }},
			{Title: "Event", Width: 12, Cell: func(e api.TrailEntry) draw.Line { return draw.Plain(cmp.Or(e.Route, e.Event)) }},
			{Title: "Target", Width: 24, Grow: 3, Path: true, Cell: func(e api.TrailEntry) draw.Line { return draw.Plain(e.Target) }},
		},
	}, widget.Details[api.TrailEntry, api.TrailEntry]{
		Load: widget.Itself[api.TrailEntry],
		Tabs: []widget.Tab[api.TrailEntry]{{Title: "Event", Draw: describeEntry}},
	})}
}

func (t *trail) Actions() []ui.Action { return append(t.scope.actions(), t.Browser.Actions()...) }

func doer(e api.TrailEntry) draw.Line {
	return draw.Between(draw.Faint(" as "), draw.Plain(e.Actor), draw.Plain(e.By))
}

func describeEntry(e api.TrailEntry, width int) draw.Block {
	return draw.Facts(width,
		draw.Fact{Label: "Time", Value: draw.Plain(e.Time.UTC().Format(time.DateTime) + " UTC")},
		draw.Fact{Label: "By", Value: doer(e)},
		draw.Fact{Label: "Event", Value: draw.Dotted(draw.Plain(e.Event), draw.Plain(e.Route))},
		draw.Fact{Label: "Target", Value: draw.Plain(e.Target)},
		draw.Fact{Label: "Instance", Value: draw.Dotted(draw.Plain(e.Instance), draw.Plain(e.Model), draw.Plain(e.Step))},
		draw.Fact{Label: "Revision", Value: draw.Plain(e.Revision)},
		draw.Fact{Label: "Comment", Value: draw.Plain(e.Comment)},
		draw.Fact{Label: "Detail", Value: draw.Plain(e.Detail)})
}
