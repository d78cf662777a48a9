package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func taskComplete(s *session) *cobra.Command {
	var request api.CompleteRequest
	var revision string
	var readXLIFF func() error
	command := s.command("complete TASK...", "Decide tasks, each on its own", `
		wftui task complete TASK --route Approve
		wftui task complete TASK --route Reject --comment "The claim needs a source"
		wftui task complete TASK --field embargo=2027-03-01 --revision REVISION`,
		func(ids []string) error {
			if err := readXLIFF(); err != nil {
				return err
			}
			for _, id := range ids {
				request.Tasks = append(request.Tasks, api.Shown{ID: id, Revision: revision})
			}
			request.NoWait = s.NoWait
			outcomes, err := api.CompleteTasks.Call(s.ctx, s, request)
			switch {
			case err != nil:
				return err
			case len(ids) > 1:
				return s.reportOutcomes(outcomes, request.Route)
			case outcomes[0].Instance == nil || refusal(outcomes[0]) != "":
				return errors.New(refusal(outcomes[0]))
			}
			defer s.warn(outcomes[0].Warnings)
			return s.reportWork(*outcomes[0].Instance, completed(outcomes[0], request.Route))
		})
	command.Flags().StringVar(&request.Route, "route", "", "the `ROUTE` to take; needed if the task has several")
	readXLIFF = s.xliffFlag(command, &request.Fields)
	commentFlag(command, &request.Comment)
	assignmentsFlag(command, &request.Fields, "field", "fill in a field of the task's form")
	command.Flags().StringVar(&revision, "revision", "", "the `REVISION` that you saw (default: what task show last gave you, or what the task opened with)")
	return command
}

func completed(outcome api.Outcome, route string) string {
	if slices.ContainsFunc(outcome.Instance.Waiting, func(place api.Waiting) bool { return place.Task == outcome.Task }) {
		return "Decided task " + outcome.Task + labelled(" with ", route) + "; it stays open until enough people agree."
	}
	return "Completed task " + outcome.Task + labelled(" with ", route) + "."
}

// refusal says why a task was not completed, or is "".
func refusal(outcome api.Outcome) string {
	reasons := []string{outcome.Error}
	for _, field := range slices.Sorted(maps.Keys(outcome.FieldErrors)) {
		if reason := outcome.FieldErrors[field]; !strings.Contains(outcome.Error, reason) {
			reasons = append(reasons, "--field "+field+": "+reason)
		}
	}
	return phrase("\n  ", reasons...)
}

func (s *session) reportOutcomes(outcomes []api.Outcome, route string) error {
	refused, failed := 0, 0
	for _, outcome := range outcomes {
		if reason := refusal(outcome); reason != "" {
			s.notice("task %s: %s", outcome.Task, reason)
			refused++
			continue
		}
		if !s.JSON {
			s.say("%s", completed(outcome, route))
			s.describeProgress(*outcome.Instance)
		}
		if s.warnOfTrouble(*outcome.Instance) {
			failed++
		}
		s.warn(outcome.Warnings)
	}
	switch err := show(s, outcomes, func([]api.Outcome) {}); {
	case err == nil && refused > 0:
		return fmt.Errorf("refused %d of %s", refused, text.Count(len(outcomes), "task"))
	case err == nil && failed > 0:
		return fmt.Errorf("all were decided, but what followed failed for %d of %s", failed, text.Count(len(outcomes), "task"))
	default:
		return err
	}
}
