package bulk

import (
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/flowview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

func (r *runs) details() widget.Details[api.Run, api.Run] {
	return widget.Details[api.Run, api.Run]{
		Load:   func(run api.Run) ui.Job[api.Run] { return ui.Call(api.ShowRun, api.RunRequest{ID: run.ID}) },
		Header: r.header,
		Tabs: []widget.Tab[api.Run]{
			{Title: "Progress", Draw: r.progress},
			{Title: "Plan", Draw: plan},
		},
	}
}

func (r *runs) header(run api.Run, width int) draw.Block {
	share := percent(run)
	return draw.Block{
		draw.Spread(draw.Strong(run.Title), draw.Dotted(r.timing(run), state(run)), width),
		draw.Spread(bar(run, width-len(" 100%")), share, width),
		counts(run),
	}
}

// timing is the rate and the time left, or what they came to.
func (r *runs) timing(run api.Run) draw.Line {
	if run.Ended != nil {
		return draw.Faint("took " + text.Span(run.Ended.Sub(run.Started)))
	}
	if run.Waiting {
		return draw.Faint("waiting")
	}
	rate := run.PerSecond
	if m := r.meters[run.ID]; m != nil {
		rate = m.recentRate(r.session.Now(), rate)
	}
	if left, known := run.TimeLeft(rate); known {
		return draw.Dotted(draw.Plain(text.Rate(rate)), draw.Plain(text.Span(left)+" left"))
	}
	return nil
}

func (r *runs) progress(run api.Run, width int) draw.Block {
	active := "Active"
	if len(run.ActiveItems) < run.Active {
		active = fmt.Sprintf("Active, the first %d", len(run.ActiveItems))
	}
	stack := draw.Stack
	if r.chartHeight > 2 {
		stack = draw.Paragraphs
	}
	return stack(
		draw.Warn(ui.Sentence(run.Reason)).Wrap(width),
		r.rateChart(run, width),
		draw.Section("Failures", failures(run, width), width),
		draw.Section(active, activePayloads(run, width), width),
	).Or("No payload has failed; enter lists them all")
}

func (r *runs) rateChart(run api.Run, width int) draw.Block {
	m := r.meters[run.ID]
	if m == nil {
		return nil
	}
	const labelWidth = len("peak 10,000/s ")
	rates := m.rates(r.session.Now(), width-labelWidth)
	if m.ended && len(rates) == 0 {
		return nil
	}
	chart, peak := sparkline(rates, r.chartHeight)
	labels := draw.Block{draw.Faint("peak " + text.Rate(peak))}.Fit(labelWidth, r.chartHeight)
	return draw.Beside(labels, chart)
}

func failures(run api.Run, width int) (rows draw.Block) {
	rest, countWidth := run.Failed, failedCount(run).Width()
	for _, group := range run.Failures {
		count := draw.Join(draw.Space(countWidth-groupCount(group).Width()), groupCount(group), draw.Space(2))
		rows = append(rows, draw.Hang(count, draw.Dotted(draw.Strong(group.Step), draw.Plain(group.Cause)), width)...)
		rest -= group.Count
	}
	if rest > 0 {
		rows = append(rows, draw.Faint("and "+text.Number(rest)+" with other causes; F lists them"))
	}
	return rows
}

func activePayloads(run api.Run, width int) (rows draw.Block) {
	for _, item := range run.ActiveItems {
		step := draw.Faint(item.Step).Clip(width / 3)
		rows = append(rows, draw.Spread(draw.Plain(item.Payload).ClipStart(width-step.Width()-2), step, width))
	}
	return rows
}

func plan(run api.Run, width int) draw.Block {
	var ended draw.Line
	if run.Ended != nil {
		ended = flowview.Moment(*run.Ended)
	}
	var model, runner string
	if run.Undoes == "" {
		model, runner = fmt.Sprintf("%s, version %d", run.Model, run.Version), run.Runner+", "+run.Pace()
	}
	facts := draw.Facts(width,
		draw.Fact{Label: "Undoes", Value: draw.Plain(runNamed(run.Undoes))},
		draw.Fact{Label: "Undone by", Value: draw.Warn(runNamed(run.UndoneBy))},
		draw.Fact{Label: "Model", Value: draw.Plain(model)},
		draw.Fact{Label: "Query", Value: draw.Plain(run.Query)},
		draw.Fact{Label: "List", Value: draw.Plain(run.List)},
		draw.Fact{Label: "Relative path", Value: draw.Plain(run.Relative)},
		draw.Fact{Label: "Runner", Value: draw.Plain(runner)},
		draw.Fact{Label: "Options", Value: draw.Plain(strings.Join(run.Options(), ", "))},
		draw.Fact{Label: "Started", Value: draw.Dotted(flowview.Moment(run.Started), draw.Plain(run.Initiator))},
		draw.Fact{Label: "Ended", Value: ended},
		draw.Fact{Label: "As CSV", Value: draw.Faint("wftui bulk export " + run.ID)})
	return draw.Paragraphs(facts, draw.Section("Variables", draw.Values(run.Variables, width), width))
}
