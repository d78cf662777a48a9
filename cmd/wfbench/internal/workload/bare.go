package workload

import (
	"context"
	"fmt"
	"regexp"
	"strconv"

	"github.com/wftui/wftui/cmd/wfbench/internal/report"
	"github.com/wftui/wftui/cmd/wfbench/internal/sandbox"
)

var (
	bareRate     = report.Measure{Name: "auto5 on the bare engine", Unit: report.PerSecond}
	reportedRate = regexp.MustCompile(`(\S+) instances/s`)
)

// bare shows what a bulk run's own records cost, against the engine's Go benchmark.
func bare(b *bench) ([]trial, []report.Row) {
	run := b.auto5Run(usualPayloads)
	benchmark := trial{bareRate.Name, func(ctx context.Context, box *sandbox.Sandbox) error {
		printed, err := sandbox.Run(ctx, b.product.Source, "env", "CGO_ENABLED=0", "TMPDIR="+box.Dir,
			"go", "test", "-run=^$", "-bench=^BenchmarkAuto5$", fmt.Sprintf("-benchtime=%dx", run.payloads), "./core/workflow/engine")
		if err != nil {
			return err
		}
		match := reportedRate.FindSubmatch(printed)
		if match == nil {
			return fmt.Errorf("BenchmarkAuto5 reported no instances/s:\n%s", printed)
		}
		rate, err := strconv.ParseFloat(string(match[1]), 64)
		if err == nil {
			b.record(bareRate, rate)
		}
		return err
	}}
	return []trial{b.bulkTrial(run), benchmark},
		[]report.Row{{Measure: run.rate(), Against: report.Own("the bare engine", bareRate), Target: report.AtLeast(0.8)}}
}
