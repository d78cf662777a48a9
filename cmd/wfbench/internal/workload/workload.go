// Package workload says what is measured and against which targets, a file for each workload.
package workload

import (
	"context"
	"fmt"

	"github.com/wftui/wftui/cmd/wfbench/internal/peer"
	"github.com/wftui/wftui/cmd/wfbench/internal/report"
	"github.com/wftui/wftui/cmd/wfbench/internal/sandbox"
	"github.com/wftui/wftui/cmd/wfbench/internal/wftui"
)

// Workload is some rows of the report, and the trials that they need.
type Workload struct {
	Name, About string
	define      func(*bench) ([]trial, []report.Row)
}

// All returns every workload, the quickest first.
func All() []Workload {
	return []Workload{
		{"idle", "memory of a server that does nothing", idle},
		{"auto5", "five steps that do nothing, on 50,000 payloads", auto5},
		{"plugin", "the same with five plugin steps", plugin},
		{"plugin-read", "five Go plugin steps that read their page, against Restate", pluginRead},
		{"script", "the same in Python and in JavaScript", script},
		{"transient", "auto5 as a transient model", transient},
		{"parallel", "five set steps, under the engine runner and the parallel runner", parallel},
		{"disk", "disk added for each finished instance", disk},
		{"renditions", "four renditions of 12-megapixel photographs, against ImageMagick and libvips", renditions},
		{"decision", "one decision, and a list of the first 50 running instances", decision},
		{"busy", "one decision beside a bulk run at full speed", busy},
		{"consoles", "200 idle consoles over SSH", consoles},
		{"servers", "three servers on one PostgreSQL against one, with steps that each server limits", servers},
		{"postgres", "auto5 with PostgreSQL as the store", postgres},
		{"site", "whole-site jobs on full-sized pages, against Git", site},
		{"site-postgres", "the same with PostgreSQL as the store", sitePostgres},
		{"upkeep", "the bounds on waiting, memory and growth in other big jobs, and a huge inbox", upkeep},
		{"upkeep-postgres", "the same with PostgreSQL as the store", upkeepPostgres},
		{"sustained", "auto5 on 500,000 payloads", sustained},
		{"million", "auto5 on 1,000,000 payloads against 100,000", million},
		{"screens", "what screens fetch, at 1,000,000 instances against 10,000", screens},
	}
}

func (w Workload) String() string { return w.Name }

// trial starts one system from nothing, and records figures. Workloads share trials of the same name.
type trial struct {
	name string
	run  func(context.Context, *sandbox.Sandbox) error
}

// bench is what trials work with.
type bench struct {
	Plan
	product *wftui.Product
	results report.Results

	jobTables []report.JobTable
	failures  []error // of trials, and of single jobs in them
}

// record notes one of wftui's figures.
func (b *bench) record(measure report.Measure, figure float64) {
	b.results.Add(report.Wftui, measure, figure)
}

// serve starts wftui on a new workspace.
func (b *bench) serve(ctx context.Context, box *sandbox.Sandbox, pages int, models ...wftui.Model) (*wftui.Server, error) {
	workspace, err := b.product.NewWorkspace(ctx, box, pages, models...)
	if err != nil {
		return nil, err
	}
	return workspace.Serve(ctx)
}

// peerTrial starts a peer for run.
func peerTrial(p peer.Peer, name string, run func(context.Context, peer.Engine) error) trial {
	return trial{p.Name + ": " + name, func(ctx context.Context, box *sandbox.Sandbox) error {
		engine, err := p.Open(ctx, box)
		if err != nil {
			return err
		}
		return run(ctx, engine)
	}}
}

func scaled(n int, scale float64) int { return max(1, int(float64(n)*scale)) }

func mebibytes(bytes int64) float64 { return float64(bytes) / (1 << 20) }

// expect fails unless a call found as many things as it should, so that a wrong answer is never a fast one.
func expect(want int, count func() (int, error)) error {
	got, err := count()
	if err == nil && got != want {
		return fmt.Errorf("found %d, and not %d", got, want)
	}
	return err
}
