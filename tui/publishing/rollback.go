package publishing

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/flowview"
	"github.com/wftui/wftui/tui/preview"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

func (l *log) rollbacks() []ui.Action {
	return []ui.Action{
		l.OnRow(ui.Action{Keys: "r", Name: "roll back", Help: "Put the path's previous publication back", Footer: true}, nil,
			func(row api.Publication) { l.previewRollback(api.RollbackRequest{Path: row.Path}) }),
		l.OnRow(ui.Action{Keys: "R", Name: "put back", Help: "Put this row's revision back"}, nil,
			func(row api.Publication) { l.previewRollback(api.RollbackRequest{Path: row.Path, To: row.Revision}) }),
	}
}

// previewRollback shows what would change in public, and offers to go ahead.
func (l *log) previewRollback(request api.RollbackRequest) {
	dryRun := request
	dryRun.DryRun = true
	ui.Do(l.session, ui.Call(api.Rollback, dryRun), func(plan api.RolledBack) {
		if len(plan.Manifest) == 0 {
			l.session.Inform("That revision of %s is live already", plan.Path)
			return
		}
		widget.Tell(l.session, "Roll back "+plan.Path+"?", func(width int) draw.Block { return l.describeRollback(plan, width) },
			ui.Action{Keys: "y", Name: "roll back", Run: func() {
				ui.Do(l.session, ui.Call(api.Rollback, request), l.rolledBack)
			}})
	})
}

func (l *log) rolledBack(done api.RolledBack) {
	if err := done.Undelivered.Err(); err != nil {
		l.session.Fail(err)
		return
	}
	l.session.Success("Rolled back %s", done.Path)
}

func (l *log) describeRollback(plan api.RolledBack, width int) draw.Block {
	parts := []draw.Block{draw.Join(draw.Plain("Its draft stays. The public gets what was published at "), flowview.Moment(plan.Published)).Wrap(width)}
	for _, warning := range rollbackWarnings(plan.LeftOut, plan.Breaks) {
		parts = append(parts, draw.Join(draw.Plain(warning)).Wrap(width))
	}
	for _, entry := range plan.Manifest {
		heading := draw.Dotted(preview.Action(entry.Action), draw.Strong(entry.Path)).Wrap(width)
		parts = append(parts, draw.Stack(heading, preview.Differences(l.session.Theme(), entry.Changes, width)))
	}
	return draw.Paragraphs(parts...)
}

// rollbackWarnings names the first few paths that a rollback leaves alone, and that it breaks.
func rollbackWarnings(leftAlone []api.Omission, breaks []api.Breakage) (lines []string) {
	const listed = 3
	for _, spared := range leftAlone[:min(len(leftAlone), listed)] {
		lines = append(lines, spared.Path+" "+spared.Reason+", and is left alone.")
	}
	if len(leftAlone) > listed {
		lines = append(lines, "In all, "+text.Count(len(leftAlone), "path")+" are.")
	}
	for _, breakage := range breaks[:min(len(breaks), listed)] {
		lines = append(lines, breakage.String()+".")
	}
	if len(breaks) > listed {
		lines = append(lines, "More links break, too.")
	}
	return lines
}
