package workload

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wftui/wftui/cmd/wfbench/internal/realsite"
	"github.com/wftui/wftui/cmd/wfbench/internal/report"
	"github.com/wftui/wftui/cmd/wfbench/internal/sandbox"
	"github.com/wftui/wftui/cmd/wfbench/internal/timing"
	"github.com/wftui/wftui/cmd/wfbench/internal/wftui"
)

// betweenReviews is short enough for any stall above the target to catch a reviewer.
const betweenReviews = 25 * time.Millisecond

func site(b *bench) ([]trial, []report.Row) { return b.siteTrials(false), nil }

func sitePostgres(b *bench) ([]trial, []report.Row) { return b.siteTrials(true), nil }

// siteTrials gives each size a table of its own in the report.
func (b *bench) siteTrials(postgres bool) (trials []trial) {
	for _, pages := range b.SiteSizes {
		run := siteRun{pages, postgres}
		table := report.JobTable{Title: "Whole-site jobs, " + run.String(), Peer: "Git"}
		for _, job := range siteJobs {
			measures := run.measures(job.name)
			measures.PeerTime = run.gitTime(job)
			table.Jobs = append(table.Jobs, measures)
		}
		b.jobTables = append(b.jobTables, table)
		trials = append(trials,
			trial{"whole-site jobs, " + run.String(), func(ctx context.Context, box *sandbox.Sandbox) error { return b.measureSite(ctx, box, run) }},
			trial{fmt.Sprintf("Git: whole-site jobs, %d pages", pages), func(ctx context.Context, box *sandbox.Sandbox) error { return b.measureGit(ctx, box, run) }})
	}
	return trials
}

func (b *bench) samples() ([]string, error) {
	if b.SitePages == "" {
		return realsite.Generated(), nil
	}
	return realsite.Samples(b.SitePages)
}

func (b *bench) writeSite(box *sandbox.Sandbox, pages int) (dir string, err error) {
	samples, err := b.samples()
	if err != nil {
		return "", err
	}
	defer syscall.Sync() // or writing the pages out would compete with the first job
	dir = filepath.Join(box.Dir, "site")
	return dir, realsite.Write(dir, samples, pages)
}

func (b *bench) measureGit(ctx context.Context, box *sandbox.Sandbox, run siteRun) error {
	dir, err := b.writeSite(box, run.pages)
	if err != nil {
		return err
	}
	if _, err := sandbox.Run(ctx, dir, "sh", "-c", gitShell+"git init -q --separate-git-dir ../git"); err != nil {
		return err
	}
	for _, job := range siteJobs {
		start := time.Now()
		if _, err := sandbox.Run(ctx, dir, "sh", "-c", gitShell+job.git); err != nil {
			return err
		}
		b.results.Add("Git", run.gitTime(job), time.Since(start).Seconds())
	}
	return nil
}

func (b *bench) siteWorkspace(ctx context.Context, box *sandbox.Sandbox, run siteRun) (*wftui.Workspace, error) {
	workspace, err := b.product.NewWorkspace(ctx, box, 1, reviewModel, ownerModel, backlogModel)
	if err == nil && run.postgres {
		return workspace.OnPostgres(ctx)
	}
	return workspace, err
}

// measureSite goes on after a job that fails, which the table then shows as not measured.
func (b *bench) measureSite(ctx context.Context, box *sandbox.Sandbox, run siteRun) error {
	dir, err := b.writeSite(box, run.pages)
	if err != nil {
		return err
	}
	workspace, err := b.siteWorkspace(ctx, box, run)
	if err != nil {
		return err
	}
	for _, job := range siteJobs {
		export := filepath.Join(box.Dir, "export.zip")
		if err := b.measureJob(ctx, workspace, run.measures(job.name), command(job.arguments(dir, export)...), job.verification(run.pages)); err != nil {
			b.failures = append(b.failures, fmt.Errorf("%s, %s: %w", job.name, run, err))
		}
		if err := errors.Join(ctx.Err(), os.RemoveAll(export)); err != nil {
			return err
		}
	}
	return nil
}

// measureJob starts a new server, so that neither memory nor caches carry over from the job before.
// Verify runs on it afterwards, and is not timed.
func (b *bench) measureJob(ctx context.Context, workspace *wftui.Workspace, measures report.Job, job, verify serverJob) (err error) {
	server, err := workspace.Serve(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()

	if err := reviewOnce(ctx, newReviews(server, 1), new(timing.Latencies)); err != nil { // the server's first is slow, with or without a job
		return err
	}

	var took time.Duration
	var waits timing.Latencies
	group, reviewing := errgroup.WithContext(ctx)
	running, ended := context.WithCancel(reviewing)
	group.Go(func() error { return reviewUntil(reviewing, running, server, &waits) })
	peak, err := server.PeakMemory(func() error {
		defer ended()
		start := time.Now()
		err := job(reviewing, server)
		took = time.Since(start)
		return err
	})
	if err := errors.Join(err, group.Wait()); err != nil {
		return err
	}
	if err := verify(ctx, server); err != nil {
		return err
	}
	b.record(measures.Time, took.Seconds())
	b.record(measures.Wait, waits.Percentile(100))
	b.record(measures.Memory, mebibytes(peak))
	return nil
}

type serverJob func(context.Context, *wftui.Server) error

// command is a job that runs wftui, and confirms whatever that asks.
func command(arguments ...string) serverJob {
	return func(ctx context.Context, server *wftui.Server) error {
		_, err := server.Command(ctx, append([]string{"--yes"}, arguments...)...)
		return err
	}
}

// finds asks at once, so that a search index which lags behind the job fails it.
func finds(matches int, query string) serverJob {
	return func(ctx context.Context, server *wftui.Server) error {
		return expect(matches, func() (int, error) { return server.Find(ctx, query, 1) })
	}
}

// reviewOnce asks for a review of a page outside the site, and approves it. The request is timed like the
// decision, since a stall would otherwise hide in it.
func reviewOnce(ctx context.Context, review reviews, waits *timing.Latencies) error {
	if err := waits.Time(func() error { return review.Park(ctx, 0) }); err != nil {
		return err
	}
	return waits.Time(func() error { return review.Approve(ctx, 0) })
}

func reviewUntil(ctx, running context.Context, server *wftui.Server, waits *timing.Latencies) error {
	review := newReviews(server, 1)
	for {
		if err := reviewOnce(ctx, review, waits); err != nil {
			return err
		}
		if timing.Pause(running, betweenReviews) != nil {
			return nil
		}
	}
}
