package plugins

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

func (s *screen) details() widget.Details[row, row] {
	return widget.Details[row, row]{
		Load: func(r row) ui.Job[row] {
			return ui.Map(ui.Call(api.ShowPlugin, api.PluginRequest{Name: r.plugin.Name}), func(withLog api.Plugin) row { return row{r.Part, withLog} })
		},
		Header: func(r row, width int) draw.Block {
			return draw.Block{draw.Spread(draw.Dotted(draw.Strong(r.Name), draw.Plain(r.Label)), state(r), width)}
		},
		Tabs: []widget.Tab[row]{
			{Title: "Part", Draw: s.drawPart},
			{Title: "Plugin", Draw: s.drawPlugin, Flag: func(r row) bool { return r.plugin.Health == api.HealthFailing }},
			{Title: "Log", Draw: drawLog},
		},
	}
}

func (s *screen) drawPart(r row, width int) draw.Block {
	var paused, calls, limits draw.Line
	if p := r.Paused; p != nil {
		paused = draw.Warn("by " + p.By + " " + s.session.When(p.Since) + "; holds back " + text.Count(p.Waiting, "instance"))
	}
	if r.Calls > 0 {
		calls = draw.Dotted(counted(draw.Plain, r.Calls), labelled("failed", counted(draw.Bad, r.Failures)),
			labelled("mean", latency(r.Mean)), labelled("slowest", latency(r.Slowest)))
	}
	limits = draw.Dotted(labelled("timeout", draw.Plain(r.Timeout)), labelled("at once", counted(draw.Plain, int64(r.Concurrency))))
	if r.Outside {
		limits = draw.Dotted(limits, draw.Warn("acts on other systems"))
	}
	args := make([]draw.Fact, len(r.Args))
	for i, arg := range r.Args {
		args[i] = draw.Fact{Label: arg.Name, Value: describeArg(arg)}
	}
	return draw.Paragraphs(
		draw.Facts(width,
			draw.Fact{Label: "Paused", Value: paused},
			draw.Fact{Label: "In a model", Value: draw.Plain(modelKeys[r.Kind] + ": " + r.Name)},
			draw.Fact{Label: "Calls", Value: calls},
			draw.Fact{Label: "Limits", Value: limits}),
		draw.Section("Arguments", draw.Facts(width, args...), width))
}

var modelKeys = map[string]string{"step": "process", "chooser": "chooser", "rule": "rule"}

func labelled(label string, value draw.Line) draw.Line {
	if value.Width() == 0 {
		return nil
	}
	return draw.Join(draw.Faint(label+" "), value)
}

func describeArg(arg api.PartArg) draw.Line {
	traits := arg.Type
	if arg.Required {
		traits += ", required"
	}
	if arg.Default != "" {
		traits += ", default " + strconv.Quote(arg.Default)
	}
	return draw.Dotted(draw.Plain(arg.Help), draw.Faint(traits))
}

func (s *screen) drawPlugin(r row, width int) draw.Block {
	plugin := r.plugin
	if plugin.Name == api.BuiltIn {
		return draw.Faint("This part is built in, and runs inside wftui. To add your own, run: wftui plugin new DIR --lang go|python|node").Wrap(width)
	}
	var health draw.Line
	switch plugin.Health {
	case api.HealthRunning:
		health = draw.Good("running")
	case api.HealthIdle:
		health = draw.Plain("idle; it starts with the next call")
	case api.HealthFailing:
		health = draw.Bad("failing")
	}
	if !plugin.RetryAt.IsZero() {
		health = draw.Dotted(health, draw.Warn("backing off until "+clockTime(plugin.RetryAt)))
	}
	memory := "not capped"
	if plugin.MemoryLimit > 0 {
		memory = "at most " + text.Bytes(plugin.MemoryLimit)
	}
	installed := "with wftui"
	if !plugin.Bundled {
		installed = s.session.When(plugin.Installed)
	}
	return draw.Facts(width,
		draw.Fact{Label: "Plugin", Value: draw.Dotted(draw.Plain(release(plugin)), draw.Faint(unless(!plugin.Script, "a script")))},
		draw.Fact{Label: "Health", Value: health},
		draw.Fact{Label: "Problem", Value: draw.Bad(plugin.Problem)},
		draw.Fact{Label: "Restarts", Value: draw.Plain(strconv.Itoa(plugin.Restarts))},
		draw.Fact{Label: "Memory", Value: draw.Plain(memory)},
		draw.Fact{Label: "Installed", Value: draw.Plain(installed)},
		draw.Fact{Label: "Earlier", Value: draw.Plain(strings.Join(plugin.Earlier, ", "))},
		draw.Fact{Label: "SHA-256", Value: draw.Faint(plugin.Checksum)})
}

// drawLog puts the newest line first, so that it is in view without scrolling.
func drawLog(r row, width int) (log draw.Block) {
	for _, line := range slices.Backward(r.plugin.Log) {
		log = append(log, draw.Hang(draw.Faint(clockTime(line.Time)+" "), draw.Plain(line.Text), width)...)
	}
	return log.Or("This version has logged nothing.")
}

func clockTime(t time.Time) string { return t.Local().Format(time.TimeOnly) }
