// Package bulk is the screen of bulk runs.
package bulk

import (
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/launch"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// Entry registers the screen.
func Entry() ui.Entry {
	return ui.Entry{Title: ui.Bulk, Needs: api.Leads, Topics: []api.Topic{api.TopicRuns}, New: newScreen}
}

// screen shows the runs, or the payloads of one.
type screen struct {
	ui.Screen
	runs *runs
}

func newScreen(session *ui.Session) ui.Screen {
	s := &screen{}
	s.runs = newRuns(session, func(run api.Run, status string) {
		s.show(newPayloads(session, run, status, func() { s.show(s.runs) }))
	})
	s.Screen = s.runs
	return s
}

func (s *screen) show(part ui.Screen) {
	s.Screen = part
	part.Refresh()
}

func (s *screen) Open(id string) {
	s.Screen = s.runs
	s.runs.Open(id)
}

func (s *screen) Parts() []ui.Part {
	return []ui.Part{{Title: "Runs", Screen: s.runs}, {Title: "Payloads", Screen: newPayloads(s.runs.session, api.Run{}, "", nil)}}
}

type runs struct {
	*widget.Browser[api.Run, api.Run]
	session      *ui.Session
	showPayloads func(run api.Run, status string)
	meters       map[string]*meter
	ticking      bool
	chartHeight  int
}

func newRuns(session *ui.Session, showPayloads func(api.Run, string)) *runs {
	r := &runs{session: session, showPayloads: showPayloads, meters: map[string]*meter{}}
	r.Browser = widget.NewBrowser(session, widget.Rows[api.Run]{
		Title: "Bulk runs", Noun: "run", Empty: "No bulk run yet. Press n to run a model over a query or a list of paths.",
		Fetch: func(_ string, paging api.Paging) ui.Job[api.Page[api.Run]] { return ui.Call(api.ListRuns, paging) },
		ID:    func(run api.Run) string { return run.ID },
		Columns: []widget.Column[api.Run]{
			{Title: "Run", Width: 3, Right: true, Drop: 2, Cell: func(run api.Run) draw.Line { return draw.Faint(run.ID) }},
			{Title: "State", Width: stateWidth, Cell: state},
			{Title: "Title", Width: 14, Grow: 2, Cell: func(run api.Run) draw.Line { return draw.Plain(run.Title) }},
			{Title: "Model", Width: 16, Grow: 1, Drop: 5, Cell: func(run api.Run) draw.Line { return draw.Faint(run.Model) }},
			{Title: "Done", Width: 4, Right: true, Cell: percent},
			{Title: "Payloads", Width: 9, Right: true, Drop: 3, Cell: func(run api.Run) draw.Line { return draw.Plain(text.Number(run.Total)) }},
			{Title: "Failed", Width: 7, Right: true, Drop: 1, Cell: failedCount},
			{Title: "Age", Width: 4, Right: true, Drop: 4, Cell: func(run api.Run) draw.Line { return draw.Faint(session.Age(run.Started)) }},
		},
	}, r.details())
	return r
}

func (r *runs) Actions() []ui.Action {
	return slices.Concat([]ui.Action{
		{Keys: "n", Name: "new run", Help: "Run a model over a query or a list of paths", Footer: true, Run: func() { launch.Run(r.session, launch.Selection{}) }},
	}, r.controls(), []ui.Action{
		r.OnRow(ui.Action{Keys: "enter", Name: "payloads", Help: "List the run's payloads", Footer: true}, nil, func(run api.Run) { r.showPayloads(run, "") }),
		r.OnRow(ui.Action{Keys: "F", Name: "failed payloads", Help: "List the payloads that failed"}, nil, func(run api.Run) { r.showPayloads(run, api.ItemFailed) }),
	}, r.Browser.Actions())
}

func (r *runs) View(width, height int) draw.Block {
	const rowsPerChartRow = 9
	r.chartHeight = max(1, height/rowsPerChartRow)
	r.measure()
	return r.Browser.View(width, height)
}
