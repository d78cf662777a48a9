// Package launchers is the screen of the rules that start workflows when content changes.
package launchers

import (
	"cmp"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// Entry registers the screen. A launcher's warnings depend on models and plugins, so it follows those too.
func Entry() ui.Entry {
	return ui.Entry{Title: "Launchers", Admin: true, Topics: []api.Topic{api.TopicLaunchers, api.TopicModels, api.TopicPlugins}, New: newScreen}
}

type screen struct {
	*widget.Browser[api.Launcher, api.Launcher]
	session   *ui.Session
	explained string // the path last asked about
}

func newScreen(session *ui.Session) ui.Screen {
	s := &screen{session: session}
	s.Browser = widget.NewBrowser(session, widget.Rows[api.Launcher]{
		Title: "Launchers", Noun: "launcher", Search: "id, glob or model", Fetch: fetch,
		Empty: "No launcher yet. Press n to write one.",
		ID:    func(l api.Launcher) string { return l.ID },
		Columns: []widget.Column[api.Launcher]{
			{Title: "Launcher", Width: 18, Grow: 2, Cell: func(l api.Launcher) draw.Line { return draw.Plain(l.ID) }},
			{Title: "State", Width: 10, Cell: state},
			{Title: "When", Width: 9, Cell: func(l api.Launcher) draw.Line { return draw.Plain(l.Event) }},
			{Title: "Glob", Width: 16, Grow: 3, Drop: 2, Path: true, Cell: func(l api.Launcher) draw.Line { return draw.Faint(l.Selection()) }},
			{Title: "Starts", Width: 14, Grow: 2, Drop: 1, Cell: func(l api.Launcher) draw.Line { return draw.Plain(l.Model) }},
		},
	}, widget.Details[api.Launcher, api.Launcher]{
		Load: func(l api.Launcher) ui.Job[api.Launcher] {
			return ui.Call(api.ShowLauncher, api.LauncherRequest{ID: l.ID})
		},
		Header: func(l api.Launcher, width int) draw.Block {
			return draw.Block{draw.Spread(draw.Strong(l.ID), state(l), width)}
		},
		Tabs: []widget.Tab[api.Launcher]{{Title: "Launcher", Draw: s.drawLauncher}},
	})
	return s
}

func fetch(search string, _ api.Paging) ui.Job[api.Page[api.Launcher]] {
	return widget.Whole(ui.Call(api.ListLaunchers, api.None{}), search, func(l api.Launcher) string { return l.ID + " " + l.Selection() + " " + l.Model })
}

func state(l api.Launcher) draw.Line {
	switch {
	case l.Held:
		return draw.Warn("‖ " + l.State())
	case l.Idle != "":
		return draw.Faint("○ " + l.State())
	case len(l.Warnings) > 0:
		return draw.Bad("! " + l.State())
	default:
		return draw.Good("● " + l.State())
	}
}

func (s *screen) drawLauncher(l api.Launcher, width int) draw.Block {
	list := func(names []string) draw.Line { return draw.Plain(strings.Join(names, ", ")) }
	when, next, last := "a "+cmp.Or(l.NodeType, "node")+" is "+l.Event, "", ""
	if l.NextRun != nil {
		when, next = l.Timetable(), s.session.When(*l.NextRun)
	}
	if l.LastRun != nil {
		last = s.session.When(l.LastRun.Time) + ": " + l.LastRun.Summary()
	}
	return draw.Facts(width,
		draw.Fact{Label: "Never fires", Value: draw.Warn(l.Idle)},
		draw.Fact{Label: "Warning", Value: draw.Bad(strings.Join(l.Warnings, "; "))},
		draw.Fact{Label: "Starts", Value: draw.Strong(l.Model)},
		draw.Fact{Label: "When", Value: draw.Plain(when)},
		draw.Fact{Label: "Next run", Value: draw.Plain(next)},
		draw.Fact{Label: "Last run", Value: draw.Plain(last)},
		draw.Fact{Label: "Query", Value: draw.Plain(l.Query)},
		draw.Fact{Label: "Glob", Value: draw.Plain(l.Glob)},
		draw.Fact{Label: "Conditions", Value: draw.Plain(strings.Join(l.Conditions, " and "))},
		draw.Fact{Label: "Exclude", Value: list(l.Exclude)},
		draw.Fact{Label: "Run modes", Value: list(l.RunModes)},
		draw.Fact{Label: "With features", Value: list(l.Features)},
		draw.Fact{Label: "Without features", Value: list(l.DisabledFeatures)},
		draw.Fact{Label: "About", Value: draw.Plain(l.Description)},
		draw.Fact{Label: "Saved", Value: draw.Faint(s.session.When(l.Saved) + " by " + l.SavedBy)})
}
