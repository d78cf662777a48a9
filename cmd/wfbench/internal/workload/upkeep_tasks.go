package workload

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/cmd/wfbench/internal/realsite"
	"github.com/wftui/wftui/cmd/wfbench/internal/report"
	"github.com/wftui/wftui/cmd/wfbench/internal/timing"
	"github.com/wftui/wftui/cmd/wfbench/internal/wftui"
)

const (
	tasksPerPage = 10
	fewSamples   = 9
)

// backlogModel keeps the many tasks apart from those of the reviewer who decides meanwhile.
var backlogModel = wftui.Review("backlog")

// inboxQuery is a first page that has to be quick. Each is reversed, so that none is the plain inbox.
type inboxQuery struct {
	search, sort string
	findsAll     bool // or else nothing
}

var inboxQueries = []inboxQuery{
	{"nowhere0", "age", false}, {"content big", "priority", true},
	{"", "age", true}, {"", "due", true}, {"", "model", true}, {"", "step", true},
	{"", "payload", true}, {"", "assignee", true}, {"", "initiator", true}, {"", "priority", true},
}

func (q inboxQuery) measure(size upkeepSize) report.Measure {
	name := fmt.Sprintf("First page of %d tasks on %s, by %s", size.tasks(), size, q.sort)
	if q.search != "" {
		name += fmt.Sprintf(", searched for %q", q.search)
	}
	return report.Measure{Name: name, Unit: report.Milliseconds}
}

func inboxRows(size upkeepSize) (rows []report.Row) {
	for _, query := range inboxQueries {
		rows = append(rows, report.Row{Measure: query.measure(size), Target: report.AtMost(100)})
	}
	return rows
}

func (u *upkeepTrial) openTasks(ctx context.Context, measures report.Job) error {
	onEveryPage := command("bulk", "start", "--model", backlogModel.ID, "--in-flight", strconv.Itoa(u.pages), "--query", pagesBelow(realsite.Path))
	openAll := func(ctx context.Context, server *wftui.Server) (err error) {
		for i := 0; i < tasksPerPage && err == nil; i++ {
			err = onEveryPage(ctx, server)
		}
		return err
	}
	return u.measureJob(ctx, u.workspace, measures, openAll, u.timeInbox)
}

func (u *upkeepTrial) timeInbox(ctx context.Context, server *wftui.Server) error {
	for _, query := range inboxQueries {
		matches := 0
		if query.findsAll {
			matches = u.tasks()
		}
		took, err := timing.Sample(fewSamples, func(int) error {
			return expect(matches, func() (int, error) { return server.QueryInbox(ctx, query.search, query.sort, pageSize) })
		})
		if err != nil {
			return err
		}
		u.record(query.measure(u.upkeepSize), took.Percentile(50))
	}
	return nil
}

func (u *upkeepTrial) listInbox(ctx context.Context, measures report.Job) error {
	var printed []byte
	list := func(ctx context.Context, server *wftui.Server) (err error) {
		printed, err = server.Command(ctx, "inbox", "--as", wftui.Reviewer, "--model", backlogModel.ID, "--sort", "priority")
		return err
	}
	return u.measureJob(ctx, u.workspace, measures, list, func(context.Context, *wftui.Server) error {
		var tasks []struct{ ID string }
		err := json.Unmarshal(printed, &tasks)
		for _, task := range tasks {
			u.listed = append(u.listed, task.ID)
		}
		return expect(u.tasks(), func() (int, error) { return len(tasks), err })
	})
}

func (u *upkeepTrial) decide(ctx context.Context, measures report.Job) error {
	const mostAtOnce = 5000
	some := u.listed[:min(u.decided, len(u.listed), mostAtOnce)]
	u.listed = u.listed[len(some):]
	decideSome := func(ctx context.Context, server *wftui.Server) error { return server.Approve(ctx, some...) }
	return u.measureJob(ctx, u.workspace, measures, decideSome, func(ctx context.Context, server *wftui.Server) error {
		rest := slices.Collect(slices.Chunk(u.listed, mostAtOnce/5)) // for the purge
		return timing.Each(ctx, len(rest), 8, func(ctx context.Context, i int) error { return server.Approve(ctx, rest[i]...) })
	})
}

func (u *upkeepTrial) purge(ctx context.Context, measures report.Job) error {
	return u.measureJob(ctx, u.workspace, measures, func(ctx context.Context, server *wftui.Server) error {
		purged, err := server.Purge(ctx) // with the reviewer's own
		return expect(u.tasks(), func() (int, error) { return min(purged, u.tasks()), err })
	}, exitsWell)
}

func moveMeasure(what string, size upkeepSize) report.Measure {
	return report.Measure{Name: fmt.Sprintf("%s one of %d siblings, beside %s", what, size.siblings, size), Unit: report.Milliseconds}
}

func reorderingRow(size upkeepSize) report.Row {
	return report.Row{Measure: moveMeasure("Reorder", size), Against: report.Own("a rename", moveMeasure("Rename", size)), Target: report.AtMost(1.5)}
}

func (u *upkeepTrial) timeReordering(ctx context.Context, server *wftui.Server) error {
	const parent, samples = "/content/siblings", 41
	pages := make([]string, u.siblings)
	for i := range pages {
		pages[i] = fmt.Sprintf(`"p%d": {"jcr:primaryType": "cq:Page"}`, i)
	}
	if err := server.Feed(ctx, "{"+strings.Join(pages, ",")+"}", "import", "--to", parent); err != nil {
		return err
	}
	var reorders, renames timing.Latencies
	for i := range min(samples, u.siblings/2) {
		page := fmt.Sprint(parent, "/p", u.siblings-1-i)
		if err := reorders.Time(func() error { return server.Move(ctx, page, page, fmt.Sprint("p", i)) }); err != nil {
			return err
		}
		if err := renames.Time(func() error { return server.Move(ctx, page, page+"-renamed", "") }); err != nil {
			return err
		}
	}
	u.record(moveMeasure("Reorder", u.upkeepSize), reorders.Percentile(50))
	u.record(moveMeasure("Rename", u.upkeepSize), renames.Percentile(50))
	return nil
}
