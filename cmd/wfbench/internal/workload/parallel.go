package workload

import (
	"context"
	"fmt"

	"github.com/wftui/wftui/cmd/wfbench/internal/peer"
	"github.com/wftui/wftui/cmd/wfbench/internal/report"
	"github.com/wftui/wftui/cmd/wfbench/internal/wftui"
)

func parallel(b *bench) ([]trial, []report.Row) {
	model := wftui.Model{ID: "set5"}
	for i := range peer.Steps {
		model.Steps = append(model.Steps, fmt.Sprintf("{id: step%[1]d, process: set, args: {step%[1]d: done}}", i))
	}
	through := func(runner wftui.Runner) bulkRun {
		return bulkRun{
			title: fmt.Sprintf("Five set steps, %s runner", runner), model: model, runner: runner,
			payloads: scaled(usualPayloads, b.Scale), check: everyPageIsSet,
		}
	}
	return []trial{b.bulkTrial(through(wftui.Engine)), b.bulkTrial(through(wftui.Parallel))}, nil
}

func everyPageIsSet(ctx context.Context, server *wftui.Server) error {
	for i := range peer.Steps {
		query := wftui.PagesWith(fmt.Sprintf("step%d", i), "done")
		if err := expect(server.Pages, func() (int, error) { return server.Find(ctx, query, 0) }); err != nil {
			return fmt.Errorf("pages that step%d has set: %w", i, err)
		}
	}
	return nil
}
