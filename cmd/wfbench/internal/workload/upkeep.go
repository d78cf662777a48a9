package workload

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/wftui/wftui/cmd/wfbench/internal/photo"
	"github.com/wftui/wftui/cmd/wfbench/internal/realsite"
	"github.com/wftui/wftui/cmd/wfbench/internal/report"
	"github.com/wftui/wftui/cmd/wfbench/internal/sandbox"
	"github.com/wftui/wftui/cmd/wfbench/internal/wftui"
)

// Every job is also done this many times smaller, to see how it grows.
const upkeepSmaller = 5

// upkeepSize is how much there is of everything.
type upkeepSize struct {
	siteRun
	decided, longPages, images, siblings int
}

// tasks is the same for each page, since they are opened by runs over the site.
func (s upkeepSize) tasks() int { return s.pages * tasksPerPage }

func upkeep(b *bench) ([]trial, []report.Row) { return b.upkeepTrials(false) }

func upkeepPostgres(b *bench) ([]trial, []report.Row) { return b.upkeepTrials(true) }

func (b *bench) upkeepTrials(postgres bool) (trials []trial, rows []report.Row) {
	sizeOf := func(times int) upkeepSize {
		of := func(usual int) int { return times * scaled(usual/upkeepSmaller, b.Scale) }
		return upkeepSize{siteRun: siteRun{of(10_000), postgres}, decided: of(5000), longPages: of(500), images: of(10), siblings: of(20_000)}
	}
	small, full := sizeOf(1), sizeOf(upkeepSmaller)
	table := report.JobTable{Title: "Upkeep, " + full.String(), Smaller: upkeepSmaller}
	for _, job := range upkeepJobs {
		measures := full.measures(job.name)
		measures.Name, measures.SmallerTime = fmt.Sprintf("%s (%d)", job.name, job.items(full)), small.measures(job.name).Time
		table.Jobs = append(table.Jobs, measures)
	}
	b.jobTables = append(b.jobTables, table)
	for _, size := range []upkeepSize{small, full} {
		trials = append(trials, trial{"upkeep, " + size.String(), func(ctx context.Context, box *sandbox.Sandbox) error {
			return b.measureUpkeep(ctx, box, size)
		}})
	}
	return trials, append(inboxRows(full), reorderingRow(full))
}

// upkeepTrial is a workspace that goes through all jobs.
type upkeepTrial struct {
	*bench
	upkeepSize
	workspace *wftui.Workspace
	dir       string
	samples   []string
	listed    []string // the open tasks
}

// measureUpkeep goes on after a job that fails, like measureSite.
func (b *bench) measureUpkeep(ctx context.Context, box *sandbox.Sandbox, size upkeepSize) (err error) {
	u := &upkeepTrial{bench: b, upkeepSize: size, dir: box.Dir}
	if u.samples, err = b.samples(); err != nil {
		return err
	}
	if u.workspace, err = b.siteWorkspace(ctx, box, size.siteRun); err != nil {
		return err
	}
	site, err := b.writeSite(box, size.pages)
	if err == nil {
		_, err = u.workspace.Command(ctx, "import", site)
	}
	if err != nil {
		return err
	}
	for _, job := range upkeepJobs {
		if err := job.run(u, ctx, size.measures(job.name)); err != nil {
			b.failures = append(b.failures, fmt.Errorf("%s, %s: %w", job.name, size, err))
		}
	}
	return errors.Join(ctx.Err(), u.onServer(ctx, u.timeReordering))
}

// onServer does something that is not measured as a job.
func (u *upkeepTrial) onServer(ctx context.Context, work serverJob) error {
	server, err := u.workspace.Serve(ctx)
	if err != nil {
		return err
	}
	return errors.Join(work(ctx, server), server.Stop())
}

// upkeepJob is one row. Each starts from what the one before left.
type upkeepJob struct {
	name  string
	items func(upkeepSize) int
	run   func(*upkeepTrial, context.Context, report.Job) error
}

var upkeepJobs = []upkeepJob{
	{"Import Markdown", func(s upkeepSize) int { return s.pages }, (*upkeepTrial).importMarkdown},
	{"Open tasks", upkeepSize.tasks, (*upkeepTrial).openTasks},
	{"List the inbox by priority", upkeepSize.tasks, (*upkeepTrial).listInbox},
	{"Check", upkeepSize.tasks, (*upkeepTrial).check},
	{"Back up", upkeepSize.tasks, (*upkeepTrial).backUp},
	{"Restore that", upkeepSize.tasks, (*upkeepTrial).restore},
	{"Decide tasks in one request", func(s upkeepSize) int { return s.decided }, (*upkeepTrial).decide},
	{"Purge", upkeepSize.tasks, (*upkeepTrial).purge},
	{"Set and publish 400 KiB pages", func(s upkeepSize) int { return s.longPages }, (*upkeepTrial).runOnLongPages},
	{"Import 48-megapixel images", func(s upkeepSize) int { return s.images }, (*upkeepTrial).importImages},
}

// exitsWell verifies a command that fails unless it has done its job.
func exitsWell(context.Context, *wftui.Server) error { return nil }

// input has files written to a new folder, and to disk, where they would compete with the job.
func (u *upkeepTrial) input(name string, write func(dir string) error) (string, error) {
	defer syscall.Sync()
	dir := filepath.Join(u.dir, name)
	return dir, errors.Join(os.Mkdir(dir, 0o700), write(dir))
}

func (u *upkeepTrial) importMarkdown(ctx context.Context, measures report.Job) error {
	dir, err := u.input("markdown", func(dir string) error { return realsite.WriteMarkdown(dir, u.samples, u.pages) })
	if err != nil {
		return err
	}
	return u.measureJob(ctx, u.workspace, measures, command("import", dir, "--to", "/content/docs"), finds(u.pages, "path=/content/docs&type=cq:Page&nodename=p*"))
}

func (u *upkeepTrial) check(ctx context.Context, measures report.Job) error {
	return u.measureJob(ctx, u.workspace, measures, command("check"), exitsWell)
}

func (u *upkeepTrial) backupFile() string { return filepath.Join(u.dir, "backup") }

func (u *upkeepTrial) backUp(ctx context.Context, measures report.Job) error {
	return u.measureJob(ctx, u.workspace, measures, command("backup", u.backupFile()), exitsWell)
}

func (u *upkeepTrial) restore(ctx context.Context, measures report.Job) error {
	empty, err := u.workspace.Empty(ctx, u.postgres)
	if err != nil {
		return err
	}
	start := time.Now()
	peak, err := empty.Restore(ctx, u.backupFile())
	if err == nil {
		u.record(measures.Time, time.Since(start).Seconds())
		u.record(measures.Memory, mebibytes(peak))
	}
	return err
}

func (u *upkeepTrial) runOnLongPages(ctx context.Context, measures report.Job) error {
	dir, err := u.input("long", func(dir string) error { return realsite.WriteLong(dir, u.samples, u.longPages, 400<<10) })
	if err == nil {
		_, err = u.workspace.Command(ctx, "import", dir)
	}
	if err != nil {
		return err
	}
	all := pagesBelow(realsite.LongPath)
	both := func(ctx context.Context, server *wftui.Server) error {
		return errors.Join(
			command("bulk", "start", "--model", ownerModel.ID, "--query", all)(ctx, server),
			command("bulk", "start", "--model", "publish_example", "--query", all)(ctx, server))
	}
	return u.measureJob(ctx, u.workspace, measures, both, finds(u.longPages, all+"&property=jcr:content/owner&property.value=web"))
}

var hugePhotograph = sync.OnceValues(func() ([][]byte, error) { return photo.Series(1, 8000, 6000) })

// importImages includes the renditions, which a launcher has made.
func (u *upkeepTrial) importImages(ctx context.Context, measures report.Job) error {
	one, err := hugePhotograph()
	if err != nil {
		return err
	}
	series := make([][]byte, u.images)
	for i := range series {
		series[i] = fmt.Append(slices.Clip(one[0]), i) // bytes after its end make it another file
	}
	dir, err := u.input("images", func(dir string) error {
		_, err := writePhotographs(filepath.Join(dir, "huge"), series)
		return err
	})
	if err != nil {
		return err
	}
	return u.measureJob(ctx, u.workspace, measures, command("import", dir, "--to", "/content/dam/bench"), finds(4*u.images, "type=nt:file&nodename=cq5dam.*"))
}
