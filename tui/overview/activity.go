package overview

import (
	"fmt"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/theme"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

const roomForBottlenecks = 32 // rows

// activity charts throughput and open tasks.
type activity struct {
	*scope
	loader ui.Loader
	shown  *api.Report
	err    error
}

func (a *activity) Actions() []ui.Action { return a.actions() }

func (a *activity) Refresh() {
	ui.Load(a.session, &a.loader, a.report(), func(report api.Report, err error) { a.shown, a.err = &report, err })
}

func (a *activity) View(width, height int) draw.Block {
	switch {
	case a.err != nil:
		return draw.Stack(draw.Bad(ui.Sentence(a.err.Error())).Wrap(width), draw.Block{draw.Faint("Press ctrl+r to try again.")}).Centre(width, height)
	case a.shown == nil:
		return draw.Block{draw.Faint("Loading…")}.Centre(width, height)
	}
	var bottlenecks draw.Block
	if height >= roomForBottlenecks {
		table := widget.Table(modelColumns, a.shown.Models, width-draw.FrameWidth).Or("No instance started in this period.")
		bottlenecks = panel("Bottlenecks", "", table, width, min(len(table)+draw.FrameHeight, height/3))
	}
	height -= len(bottlenecks)
	taskRows := max(len(a.shown.Tasks.Ages)+2, len(a.shown.Tasks.Assignees)) // with room for the overdue ones
	top, left := max(height*11/20, height-taskRows-draw.FrameHeight), width*2/5
	return draw.Stack(a.throughput(width, top), draw.Beside(a.ages(left, height-top), a.assignees(width-left, height-top)), bottlenecks)
}

func panel(title, note string, content draw.Block, width, height int) draw.Block {
	return draw.Frame{Title: draw.Strong(title), Note: draw.Faint(note)}.Around(content, width, height)
}

func (a *activity) throughput(width, height int) draw.Block {
	flow, inner := a.shown.Throughput, width-draw.FrameWidth
	started := text.Number(flow.Started)
	summary := draw.Dotted(draw.Accent(started+" started"), draw.Good(text.Number(flow.Completed)+" of them completed"), draw.Faint("a column is "+flow.Every))
	basis := draw.Faint(flow.Basis).Wrap(inner)
	chart := columns(flow.Intervals, inner, height-draw.FrameHeight-1-len(basis))
	return panel("Throughput", a.describe(), draw.Stack(draw.Block{summary}, chart, basis), width, height)
}

func (a *activity) ages(width, height int) draw.Block {
	tones := []theme.Tone{theme.Accent, theme.Accent, theme.Warn, theme.Bad}
	var rows []bar
	for i, band := range a.shown.Tasks.Ages {
		rows = append(rows, bar{label: band.Age, value: band.Open, figure: text.Number(band.Open), tone: tones[min(i, len(tones)-1)]})
	}
	inner := width - draw.FrameWidth
	content := bars(rows, inner)
	if overdue := a.shown.Tasks.Overdue; overdue > 0 {
		content = append(content, draw.Bad(text.Number(overdue)+" overdue"))
	}
	return panel("Open tasks by age", text.Number(a.shown.Tasks.Open), content, width, height)
}

func (a *activity) assignees(width, height int) draw.Block {
	all, note := a.shown.Tasks.Assignees, ""
	fitting := max(0, min(len(all), height-draw.FrameHeight))
	if fitting < len(all) {
		note = fmt.Sprintf("busiest %d of %d", fitting, len(all))
	}
	var rows []bar
	for _, load := range all[:fitting] {
		row := bar{label: load.Assignee, value: load.Open, figure: text.Number(load.Open), tone: theme.Accent}
		if load.Oldest != nil {
			row.remark = "oldest " + a.session.Age(*load.Oldest)
		}
		rows = append(rows, row)
	}
	return panel("By assignee", note, bars(rows, width-draw.FrameWidth).Or("No task is open."), width, height)
}
