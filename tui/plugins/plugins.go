// Package plugins is the screen of steps, choosers and rules, and of the plugins that serve them.
package plugins

import (
	"slices"
	"strconv"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// Entry registers the screen. Counts move whenever instances do, so it follows those too.
func Entry() ui.Entry {
	return ui.Entry{Title: "Plugins", Admin: true, Topics: []api.Topic{api.TopicPlugins, api.TopicInstances}, New: newScreen}
}

// row is a part with its plugin.
type row struct {
	api.Part
	plugin api.Plugin
}

type screen struct {
	*widget.Browser[row, row]
	session  *ui.Session
	watching bool
}

func newScreen(session *ui.Session) ui.Screen {
	s := &screen{session: session}
	s.Browser = widget.NewBrowser(session, widget.Rows[row]{
		Title: "Steps, choosers and rules", Noun: "part", Search: "name, label or plugin", Fetch: fetch,
		ID: func(r row) string { return r.Kind + " " + r.Name }, Copy: func(r row) string { return r.Name },
		Group: func(r row) string { return release(r.plugin) },
		Columns: []widget.Column[row]{
			{Title: "Name", Width: 14, Grow: 1, Cell: func(r row) draw.Line { return draw.Plain(r.Name) }},
			{Title: "Kind", Width: 7, Drop: 2, Cell: func(r row) draw.Line { return draw.Faint(r.Kind) }},
			{Title: "Does", Width: 30, Grow: 3, Drop: 3, Cell: func(r row) draw.Line { return draw.Faint(r.Label) }},
			{Title: "State", Width: 16, Cell: state},
			{Title: "Calls", Width: 7, Right: true, Cell: func(r row) draw.Line { return counted(draw.Plain, r.Calls) }},
			{Title: "Failed", Width: 6, Right: true, Cell: func(r row) draw.Line { return counted(draw.Bad, r.Failures) }},
			{Title: "Mean", Width: 7, Right: true, Drop: 1, Cell: func(r row) draw.Line { return latency(r.Mean) }},
		},
	}, s.details())
	return s
}

func fetch(search string, _ api.Paging) ui.Job[api.Page[row]] {
	parts := ui.Map(ui.Call(api.ListPlugins, api.ListPluginsRequest{All: true}), func(plugins []api.Plugin) (rows []row) {
		for _, plugin := range plugins {
			for _, part := range plugin.Parts {
				rows = append(rows, row{part, plugin})
			}
		}
		return rows
	})
	return widget.Whole(parts, search, func(r row) string { return r.Name + " " + r.Label + " " + r.plugin.Name })
}

// Refresh looks again after a while if a call is under way, since its output comes without notice.
func (s *screen) Refresh() {
	s.Browser.Refresh()
	if s.watching {
		return
	}
	s.watching = true
	s.session.After(time.Second, func() {
		s.watching = false
		if slices.ContainsFunc(s.Loaded(), func(r row) bool { return r.Active > 0 }) {
			s.session.Refresh()
		}
	})
}

func release(plugin api.Plugin) string {
	if plugin.Name == api.BuiltIn {
		return "Built in"
	}
	return plugin.Name + " " + plugin.Version
}

func state(r row) draw.Line {
	switch {
	case r.Paused != nil:
		return draw.Dotted(draw.Warn("‖ paused"), counted(draw.Warn, int64(r.Paused.Waiting)))
	case r.plugin.Health == api.HealthFailing:
		return draw.Bad("✗ failing")
	case r.Active > 0:
		return draw.Dotted(draw.Accent("● busy"), counted(draw.Accent, r.Active))
	default:
		return draw.Faint("✓ ready")
	}
}

func counted(tone func(string) draw.Line, n int64) draw.Line {
	if n == 0 {
		return nil
	}
	return tone(strconv.FormatInt(n, 10))
}

func latency(d time.Duration) draw.Line {
	if d == 0 {
		return nil
	}
	return draw.Plain(text.Latency(d))
}
