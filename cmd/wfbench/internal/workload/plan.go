package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/wftui/wftui/cmd/wfbench/internal/peer"
	"github.com/wftui/wftui/cmd/wfbench/internal/report"
	"github.com/wftui/wftui/cmd/wfbench/internal/sandbox"
	"github.com/wftui/wftui/cmd/wfbench/internal/wftui"
)

// Plan is what to measure.
type Plan struct {
	Workloads        []Workload
	Peers            []peer.Peer
	Runs             int
	Scale, PeerScale float64
	SiteSizes        []int  // in pages
	SitePages        string // a FileVault folder whose pages are copied, or "" for generated ones
	Source           string // the checkout
	Binary           string // a wftui to measure in place of the checkout's
	Dir              string // for data
	MemoryMiB        int64  // that one trial may take
}

// Run carries the plan out. A trial that fails is reported at the end, and the others go on.
func (p Plan) Run(ctx context.Context, out, progress io.Writer) error {
	dir, err := filepath.Abs(p.Dir)
	if err != nil {
		return err
	}
	b := &bench{Plan: p}
	trials, rows := b.gather()
	return sandbox.Use(dir, func(box *sandbox.Sandbox) (err error) {
		fmt.Fprintln(progress, "building wftui")
		if b.product, err = wftui.Build(ctx, box, p.Source, p.Binary); err != nil {
			return err
		}
		defer b.writeReport(out, rows)
		err = b.interleave(ctx, box.Dir, trials, progress)
		return errors.Join(err, errors.Join(b.failures...))
	})
}

func (b *bench) gather() (trials []trial, rows []report.Row) {
	for _, workload := range b.Workloads {
		needed, shown := workload.define(b)
		for _, t := range needed {
			if !slices.ContainsFunc(trials, func(other trial) bool { return other.name == t.name }) {
				trials = append(trials, t)
			}
		}
		rows = append(rows, shown...)
	}
	return trials, rows
}

// interleave runs every trial once before it repeats any, so that a slow spell of the machine hits all systems.
func (b *bench) interleave(ctx context.Context, dir string, trials []trial, progress io.Writer) error {
	for run := range b.Runs {
		for _, t := range trials {
			debug.FreeOSMemory() // a peer should not pay for the last one's garbage
			fmt.Fprintf(progress, "run %d of %d: %s", run+1, b.Runs, t.name)
			start := time.Now()
			err := sandbox.CapMemory(ctx, b.MemoryMiB<<20, func(ctx context.Context) error {
				return sandbox.Use(dir, func(box *sandbox.Sandbox) error { return t.run(ctx, box) })
			})
			fmt.Fprintf(progress, " (%s)\n", time.Since(start).Round(time.Second))
			if err != nil {
				b.failures = append(b.failures, fmt.Errorf("%s: %w", t.name, err))
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
	}
	return nil
}

func (b *bench) writeReport(out io.Writer, rows []report.Row) {
	if len(rows) > 0 {
		fmt.Fprintln(out, b.results.Targets(rows))
	}
	for _, table := range b.jobTables {
		fmt.Fprintln(out, b.results.Jobs(table))
	}
	fmt.Fprintln(out, b.results.Figures())
	if len(b.jobTables) > 0 {
		fmt.Fprintf(out, "The site's pages are copies of those in %s.\n", cmp.Or(b.SitePages, "a generated sample"))
	}
	fmt.Fprintf(out, "Measured on %d cores, %s/%s, with %s. Memory leaves mapped files aside.\n\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	for _, p := range b.Peers {
		fmt.Fprintf(out, "- **%s**, %d auto5 instances, %d at once: %s\n", p.Name, scaled(p.Instances, b.PeerScale), p.InFlight, p.Settings)
	}
}
