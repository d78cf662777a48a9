package workload

import "github.com/wftui/wftui/cmd/wfbench/internal/report"

func transient(b *bench) ([]trial, []report.Row) {
	run := b.auto5Run(usualPayloads)
	run.title, run.model.Transient = "Transient auto5", true
	return []trial{b.bulkTrial(run)}, nil
}
