package overview

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// reviewRow is the figures of one model, group or reviewer.
type reviewRow struct {
	side string
	api.ReviewFigures
}

// reviews lists time to live, rounds, rejections and missed deadlines.
type reviews struct {
	*widget.List[reviewRow]
	scope *scope
}

func newReviews(s *scope) ui.Screen {
	figure := func(title string, width, drop int, cell func(reviewRow) string) widget.Column[reviewRow] {
		return widget.Column[reviewRow]{Title: title, Width: width, Drop: drop, Right: true, Cell: func(r reviewRow) draw.Line { return draw.Plain(cell(r)) }}
	}
	return &reviews{scope: s, List: widget.NewList(s.session, widget.Rows[reviewRow]{
		Title: "Reviews", Noun: "row", Search: "model, group or reviewer", Empty: "Nothing was decided in this period. Press f for another.",
		ID: func(r reviewRow) string { return r.side + " " + r.Name }, Order: s.describe,
		Group: func(r reviewRow) string { return "By " + r.side },
		Fetch: func(search string, _ api.Paging) ui.Job[api.Page[reviewRow]] {
			return widget.Whole(ui.Map(s.report(), reviewRows), search, func(r reviewRow) string { return r.side + " " + r.Name })
		},
		Columns: []widget.Column[reviewRow]{
			{Title: "Name", Width: 18, Grow: 1, Cell: func(r reviewRow) draw.Line { return draw.Plain(r.Name) }},
			figure("Requests", 8, 1, func(r reviewRow) string { return text.Number(r.Requests) }),
			figure("Live", 5, 2, func(r reviewRow) string { return text.Number(r.WentLive) }),
			figure("To live", 7, 0, reviewRow.ToLive),
			figure("p90", 7, 3, reviewRow.ToLiveP90),
			figure("Rounds", 6, 0, reviewRow.MeanRounds),
			figure("Rejected", 11, 0, reviewRow.Rejected),
			{Title: "Late", Width: 9, Right: true, Cell: missed},
		},
	})}
}

func (r *reviews) Actions() []ui.Action { return append(r.scope.actions(), r.List.Actions()...) }

func reviewRows(report api.Report) (rows []reviewRow) {
	for _, side := range report.Reviews.Sides() {
		for _, figures := range side.Rows {
			rows = append(rows, reviewRow{side.Name, figures})
		}
	}
	return rows
}

func missed(r reviewRow) draw.Line {
	if r.MissedDeadlines > 0 {
		return draw.Bad(r.Missed())
	}
	return draw.Plain(r.Missed())
}
