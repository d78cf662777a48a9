package cli

import (
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
)

func bulkCommand(s *session) *cobra.Command {
	return noun("bulk", "Run a model over many payloads",
		bulkStart(s),
		bulkList(s),
		bulkShow(s),
		bulkPayloads(s),
		bulkStop(s),
		bulkResume(s),
		bulkPace(s),
		bulkRetry(s),
		bulkRepeat(s),
		bulkUndo(s),
		bulkExport(s),
	)
}

func bulkList(s *session) *cobra.Command {
	return listCommand(s, "list", "List runs, newest first", `
		wftui bulk list`,
		listing[api.Run]{
			empty:   "No bulk runs. Start one with 'wftui bulk start'.",
			columns: []string{"RUN", "STATE", "AGE", "TOTAL", "SUCCEEDED", "FAILED", "MODEL", "TITLE"},
			row: func(r api.Run) []string {
				return []string{r.ID, string(r.State), age(r.Started), strconv.Itoa(r.Total), strconv.Itoa(r.Succeeded), strconv.Itoa(r.Failed), r.Model, r.Title}
			},
			page: func(_ []string, paging api.Paging) (api.Page[api.Run], error) {
				return api.ListRuns.Call(s.ctx, s, paging)
			},
		})
}

func bulkShow(s *session) *cobra.Command {
	return s.command("show RUN", "Show a run with its counts, failures and active payloads", `
		wftui bulk show RUN`,
		func(args []string) error { return report(s, api.ShowRun, api.RunRequest{ID: args[0]}, s.describeRun) })
}

func bulkPayloads(s *session) *cobra.Command {
	var status string
	command := listCommand(s, "payloads RUN", "List a run's payloads, in order", `
		wftui bulk payloads RUN --status failed`,
		listing[api.RunItem]{
			empty:   "No payloads.",
			columns: []string{"PAYLOAD", "STATUS", "INSTANCE", "STEP", "CAUSE"},
			row:     func(i api.RunItem) []string { return []string{i.Payload, i.Status, i.Instance, i.Step, i.Cause} },
			page: func(args []string, paging api.Paging) (api.Page[api.RunItem], error) {
				return api.ListItems.Call(s.ctx, s, api.ListItemsRequest{ID: args[0], Status: status, Paging: paging})
			},
		})
	choiceFlag(command, &status, "status", "only payloads with this status", api.ItemPending, api.ItemActive, api.ItemSucceeded, api.ItemFailed)
	return command
}

func bulkExport(s *session) *cobra.Command {
	var output string
	command := s.command("export RUN", "Print CSV with a row for each payload", `
		wftui bulk export RUN -o results.csv`,
		func(args []string) error {
			return s.save(output, 0o666, func(into io.Writer) error {
				return api.ExportRun.Download(s.ctx, s, api.RunRequest{ID: args[0]}, into)
			})
		})
	command.Flags().StringVarP(&output, "output", "o", "", "write to this `FILE`")
	return command
}

func completeRuns(s *session, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	runs, _ := api.ListRuns.Call(s.ctx, s, api.Paging{})
	return offer(runs.Items, func(r api.Run) (string, string) { return r.ID, r.Title })
}
