package cli

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func bulkStart(s *session) *cobra.Command {
	var request api.StartRunRequest
	var query api.Query
	var paths string
	command := s.command("start", "Run a model over a query's results or a list of paths", `
		wftui bulk start --model retag --query 'type=cq:Page&path=/content/site' --dry-run
		wftui bulk start --model retag --paths pages.csv --runner parallel --stop-above 5
		wftui bulk start --model dam/update_asset --query 'type=dam:Asset' --trial 10`,
		func([]string) (err error) {
			if paths == "" {
				request.Language, request.Bindings = query.Language, query.Bindings
				if request.Query, err = s.readQuery(query.Statement); err != nil {
					return err
				}
				return s.startRun(request, nil)
			}
			list, err := s.open(paths)
			if err != nil {
				return err
			}
			defer list.Close()
			request.List = fileLabel(paths)
			return s.startRun(request, list)
		})
	flags := command.Flags()
	nonEmptyFlag(flags, &request.Model, "model", "the `MODEL` to run")
	nonEmptyFlag(flags, &paths, "paths", "select the paths in this text or CSV `FILE`")
	nonEmptyFlag(flags, &query.Statement, "query", "select the results of this `QUERY`; - reads it from standard input")
	queryFlags(command, &query)
	planFlags(command, &request.RunPlan)
	rehearsalFlags(command, &request)
	_ = command.MarkFlagRequired("model") // fails only for a flag that does not exist
	command.MarkFlagsOneRequired("paths", "query")
	for _, ofQuery := range []string{"query", "lang", "bind"} {
		command.MarkFlagsMutuallyExclusive("paths", ofQuery)
	}
	return command
}

func planFlags(command *cobra.Command, plan *api.RunPlan) {
	flags := command.Flags()
	choiceFlag(command, &plan.Runner, "runner", "engine starts instances (default); serial and parallel only carry out the steps", api.Runners...)
	assignmentsFlag(command, &plan.Variables, "var", "set a variable for every payload")
	flags.StringVar(&plan.Relative, "relative", "", "apply this `RELATIVE-PATH` to each hit, such as jcr:content or ..")
	paceFlags(command, func(n int) { plan.InFlight = n }, func(rate float64) { plan.Rate = rate })
	durationFlag(command, &plan.Timeout, "timeout", "fail a payload that takes longer than this `DURATION`, such as 5m")
	countFlag(command, "retries", "try a failed payload again up to `N` times", 0, func(n int) { plan.Retries = n })
	flags.Func("stop-above", "stop once more than this `PERCENT` of the finished payloads have failed", func(typed string) error {
		percent, err := strconv.ParseFloat(strings.TrimSuffix(typed, "%"), 64)
		if plan.FailureShare = percent / 100; err != nil || !(percent > 0 && percent <= 100) {
			return misuse("give a percentage above 0 and up to 100")
		}
		return nil
	})
	overrideFlag(command, &plan.Override)
	flags.BoolVar(&plan.NoLaunchers, "no-launchers", false, "fire no launchers for this run's edits")
	flags.BoolVar(&plan.Purge, "purge", false, "archive and remove the completed instances when the run ends")
}

// rehearsalFlags declares the flags that start and repeat share.
func rehearsalFlags(command *cobra.Command, request *api.StartRunRequest) {
	flags := command.Flags()
	flags.StringVar(&request.Title, "title", "", "the run's `TITLE`")
	countFlag(command, "trial", "stop after the first `N` payloads; resume does the rest", 1, func(n int) { request.Trial = n })
	flags.BoolVar(&request.Preview, "preview", false, "only count the payloads and name the first")
	flags.BoolVar(&request.DryRun, "dry-run", false, "show what would change in the first payloads, and change nothing")
	countFlag(command, "sample", "cover `N` payloads in a preview or dry run (default 20)", 1, func(n int) { request.Sample = n })
	command.MarkFlagsMutuallyExclusive("preview", "dry-run")
}

func bulkRepeat(s *session) *cobra.Command {
	var request api.StartRunRequest
	command := s.command("repeat RUN", "Start a run or a trial again: its query anew, or its list, with the model's latest version", `
		wftui bulk repeat RUN
		wftui bulk repeat RUN --title "Retag, second pass"`,
		func(args []string) error {
			request.Repeat = args[0]
			return s.startRun(request, nil)
		})
	rehearsalFlags(command, &request)
	return command
}

func (s *session) startRun(request api.StartRunRequest, list io.Reader) error {
	rehearsal := request.DryRun || request.Preview
	if request.Sample > 0 && !rehearsal {
		return misuse("--sample needs --preview or --dry-run; to really run only the first payloads, pass --trial")
	}
	request.NoWait = true
	run, err := api.StartRun.Upload(s.ctx, s, request, list)
	if err != nil && s.ctx.Err() != nil && !rehearsal {
		return errors.New("interrupted; if the run was already saved, 'wftui bulk list' shows it")
	} else if err != nil {
		return err
	}
	s.warn(run.Warnings)
	if rehearsal {
		return show(s, run, func(run api.Run) { s.describeRehearsal(run, request.DryRun) })
	}
	return s.followRun(run)
}

func (s *session) describeRehearsal(run api.Run, dryRun bool) {
	s.say("%s would run on %s. Nothing was changed.", run.Model, text.Count(run.Total, "payload"))
	if dryRun {
		for _, sample := range run.Samples {
			part(s, sample.Payload, forecastRows(sample), func(row []string) []string { return row })
		}
	} else {
		part(s, "Payloads", run.Samples, func(sample api.Forecast) []string { return []string{sample.Payload} })
	}
	if len(run.Samples) < run.Total {
		s.notice("These are the first %d; --sample shows more.", len(run.Samples))
	}
}

func forecastRows(forecast api.Forecast) (rows [][]string) {
	for _, change := range forecast.Changes {
		change.Path = forecast.Within(change.Path)
		rows = append(rows, differenceRow(change))
	}
	for _, prospect := range forecast.Prospects() {
		rows = append(rows, []string{prospect.Verb, prospect.Object})
	}
	return rows
}
