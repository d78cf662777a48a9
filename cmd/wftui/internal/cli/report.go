package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func periodFlags(command *cobra.Command, period *api.Period, defaultSince string) {
	nonEmptyFlag(command.Flags(), &period.Since, "since", "from this `TIME` on: a date, or a time ago such as 30d (default "+defaultSince+")")
	nonEmptyFlag(command.Flags(), &period.Until, "until", "up to, but not including, this `TIME` (default now)")
}

func reportCommand(s *session) *cobra.Command {
	var request api.ReportRequest
	command := s.command("report [PAYLOAD]", "Show time to live, deadlines, rejections, throughput and the time in each step", `
		wftui report
		wftui report /content/site/en
		wftui report --since 30d --model publish-approval --json`,
		func(args []string) error {
			request.Payload = optional(args, 0)
			return report(s, api.GetReport, request, s.describeReport)
		})
	periodFlags(command, &request.Period, "a week before the end")
	nonEmptyFlag(command.Flags(), &request.Model, "model", "only this `MODEL`")
	return command
}

func (s *session) describeReport(r api.Report) {
	const barWidth = 30
	s.facts([]fact{
		{"Period", moment(r.Since) + " to " + moment(r.Until)},
		{"Started", fmt.Sprintf("%s, of which %s completed", text.Number(r.Throughput.Started), text.Number(r.Throughput.Completed))},
		{"Open tasks", text.Number(r.Tasks.Open) + when(r.Tasks.Overdue > 0, ", of which "+text.Number(r.Tasks.Overdue)+" overdue")},
	})
	s.describeReviews(r.Reviews)
	busiest, intervals := 0, r.Throughput.Intervals
	for len(intervals) > 0 && intervals[0].Started == 0 {
		intervals = intervals[1:]
	}
	for _, interval := range intervals {
		busiest = max(busiest, interval.Started)
	}
	part(s, "Started every "+r.Throughput.Every, intervals, func(i api.Interval) []string {
		return []string{moment(i.From), text.Number(i.Started), text.Bar(i.Started, busiest, barWidth)}
	})
	if len(intervals) > 0 {
		s.basis(r.Throughput.Basis)
	}
	if r.Tasks.Open > 0 {
		part(s, "Open tasks by age", r.Tasks.Ages, func(b api.AgeBand) []string {
			return []string{b.Age, text.Number(b.Open), text.Bar(b.Open, r.Tasks.Open, barWidth)}
		})
	}
	part(s, "Open tasks by assignee", r.Tasks.Assignees, func(a api.AssigneeLoad) []string {
		return []string{a.Assignee, text.Number(a.Open), labelled("oldest since ", optionalMoment(a.Oldest))}
	})
	for _, model := range r.Models {
		if len(model.Steps) > 0 {
			part(s, "Time in the steps of "+model.Model, model.Steps, stepTimeRow)
			s.basis(model.Basis)
		}
	}
}

func (s *session) describeReviews(reviews api.Reviews) {
	for _, side := range reviews.Sides() {
		if len(side.Rows) == 0 {
			continue
		}
		rows := s.table()
		rows.indent = partIndent
		rows.under("Reviews by " + side.Name)
		rows.add(strings.ToUpper(side.Name), "REQUESTS", "LIVE", "TO LIVE", "P90", "ROUNDS", "REJECTED", "MISSED DEADLINES")
		for _, f := range side.Rows {
			rows.add(f.Name, text.Number(f.Requests), text.Number(f.WentLive), f.ToLive(), f.ToLiveP90(), f.MeanRounds(), f.Rejected(), f.Missed())
		}
		rows.flush()
	}
}

func stepTimeRow(t api.StepTime) []string {
	return []string{
		t.Title, "median " + text.Took(t.Median()), "p90 " + text.Took(t.P90()),
		text.Count(t.Visits, "visit") + when(t.Waiting > 0, fmt.Sprintf(", %d waiting", t.Waiting)), when(t.Bottleneck, "◀ bottleneck"),
	}
}

func (s *session) basis(basis string) {
	if basis != "" {
		s.say("  %s", basis)
	}
}

func trailCommand(s *session) *cobra.Command {
	var request api.TrailRequest
	var output string
	command := s.command("trail [PAYLOAD]", "Export the audit trail of a page or a period as CSV, or with --json as JSON", `
		wftui trail /content/site/en/news -o news.csv
		wftui trail --since 2027-01-01 --until 2027-04-01 --json`,
		func(args []string) error {
			if request.Payload = optional(args, 0); s.JSON || strings.EqualFold(filepath.Ext(output), ".json") {
				request.Format = api.TrailJSON
			}
			return s.save(output, 0o600, func(into io.Writer) error { return api.ExportTrail.Download(s.ctx, s, request, into) })
		})
	periodFlags(command, &request.Period, "the beginning")
	command.Flags().StringVarP(&output, "output", "o", "", "write to this `FILE`, as JSON if its name ends in .json")
	return command
}
