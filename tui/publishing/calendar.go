package publishing

import (
	"cmp"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/preview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// calendar lists, day by day, all that is to go live or come down.
type calendar struct {
	*widget.List[api.CalendarEntry]
	session *ui.Session
}

func newCalendar(session *ui.Session) *calendar {
	return &calendar{session: session, List: widget.NewList(session, widget.Rows[api.CalendarEntry]{
		Title: "Calendar", Noun: "event", Search: "path or release",
		Empty: "Nothing is scheduled. Releases, schedules, onTimes and offTimes appear here.",
		ID:    func(e api.CalendarEntry) string { return e.ID },
		Group: func(e api.CalendarEntry) string { return e.Time.Format("Monday 2 January 2006") },
		Fetch: func(search string, _ api.Paging) ui.Job[api.Page[api.CalendarEntry]] {
			return widget.Whole(ui.Call(api.ListCalendar, api.None{}), search, api.CalendarEntry.Subject)
		},
		Columns: []widget.Column[api.CalendarEntry]{
			{Title: "Time", Width: 9, Cell: func(e api.CalendarEntry) draw.Line { return draw.Plain(e.Time.Format("15:04 MST")) }},
			{Title: "Action", Width: 10, Cell: func(e api.CalendarEntry) draw.Line { return preview.Action(e.Action) }},
			{Title: "What", Width: 24, Grow: 3, Path: true, Cell: func(e api.CalendarEntry) draw.Line { return draw.Plain(e.Subject()) }},
			{Title: "Note", Width: 16, Grow: 2, Drop: 1, Cell: func(e api.CalendarEntry) draw.Line { return draw.Faint(cmp.Or(e.Note, string(e.Kind))) }},
			{Title: "By", Width: 9, Drop: 2, Cell: func(e api.CalendarEntry) draw.Line { return draw.Faint(e.By) }},
		},
	})}
}

func (c *calendar) Actions() []ui.Action {
	return append([]ui.Action{
		c.OnRow(ui.Action{Keys: "m e", Name: "move", Help: "Give it another time", Footer: true}, nil, c.move),
		c.OnRow(ui.Action{Keys: "x", Name: "cancel", Help: "Call it off", Footer: true}, nil, c.cancel),
		c.OnRow(ui.Action{Keys: "enter", Name: "open", Help: "Open the release, or the page", Footer: true}, nil, c.open),
	}, c.List.Actions()...)
}

func (c *calendar) open(entry api.CalendarEntry) {
	if entry.Release != "" {
		c.session.Open(ui.Publishing, api.ReleasePrefix+entry.Release)
	} else {
		c.session.Open(ui.Content, entry.Path)
	}
}

func (c *calendar) move(entry api.CalendarEntry) {
	widget.Ask(c.session, widget.Form{Title: "Move " + entry.Subject(), Verb: "move", Fields: []widget.Field{
		{Name: "at", Label: ui.Sentence(string(entry.Action)) + " at", Required: true, Value: entry.Time.UTC().Format("2006-01-02 15:04 MST"), Hint: timeHint},
	}}, func(values widget.Values) ui.Job[api.None] {
		return ui.Call(api.MoveCalendarEntry, api.CalendarRequest{ID: entry.ID, At: strings.TrimSpace(values["at"])})
	}, func(api.None) { c.session.Success("Moved %s", entry.Subject()) })
}

func (c *calendar) cancel(entry api.CalendarEntry) {
	question := widget.Question{Verb: "call off", Target: "the publication of " + entry.Subject()}
	if entry.Kind == api.ReleaseEnd {
		question.Target = "the end of " + entry.Subject()
	} else if entry.Action == api.Withdraw {
		question.Target = "the withdrawal of " + entry.Subject()
	}
	widget.Confirm(c.session, question, func() {
		ui.Do(c.session, ui.Call(api.CancelCalendarEntry, api.CalendarRequest{ID: entry.ID}), func(api.None) {
			c.Remove(entry.ID)
			c.session.Success("Called off %s", question.Target)
		})
	})
}
