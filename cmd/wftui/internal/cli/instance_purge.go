package cli

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func instancePurge(s *session) *cobra.Command {
	var request api.PurgeRequest
	command := s.command("purge", "Archive and remove instances that ended some time ago, with old bulk runs and mail", `
		wftui instance purge --older-than 30d --dry-run
		wftui instance purge --older-than 90d --model dam/update_asset --state completed`,
		func([]string) error {
			cutOff, err := s.describeCutOff(request.OlderThan)
			if err == nil {
				err = s.confirmPurge(request, cutOff)
			}
			if err != nil {
				return err
			}
			return report(s, api.PurgeInstances, request, func(result api.PurgeResult) {
				s.hintAtModel(request.Filter, result.Purged)
				if request.DryRun {
					s.say("Would purge %s that %s.", result.Summary(), cutOff)
				} else {
					s.say("Purged %s%s.", result.Summary(), labelled(", archived in ", result.Archive))
				}
			})
		})
	durationFlag(command, &request.OlderThan, "older-than", "only those that ended at least this `DURATION` ago, such as 30d")
	_ = command.MarkFlagRequired("older-than") // fails only for a flag that does not exist
	filterFlags(command, &request.Filter)
	command.Flags().BoolVar(&request.DryRun, "dry-run", false, "only count them")
	return command
}

// describeCutOff spells an age out, and says which time it comes to by the server's clock.
func (s *session) describeCutOff(olderThan string) (string, error) {
	age, err := text.ParseAge(olderThan)
	if err != nil {
		return "", misuse("--older-than: %v", err)
	}
	caller, err := api.WhoAmI.Call(s.ctx, s, api.None{})
	return "ended at least " + text.SpellDuration(age) + " ago, by " + moment(caller.Now.Add(-age)), err
}

var minutesAlone = regexp.MustCompile(`^[\d. +]+m *$`)

func (s *session) confirmPurge(request api.PurgeRequest, cutOff string) error {
	switch {
	case request.DryRun:
		return nil
	case s.Yes && minutesAlone.MatchString(request.OlderThan): // nobody would read that it is not months
		return misuse("--older-than %s means minutes, not months; with --yes, write 0h%[1]s for minutes, or months in days, like 90d",
			strings.Trim(request.OlderThan, " +"))
	case s.Yes:
		return nil
	}
	request.DryRun = true
	plan, err := api.PurgeInstances.Call(s.ctx, s, request)
	if err != nil {
		return err
	}
	return s.confirm("purge %s (%s, %s)", plan.Summary(), describeFilter(request.Filter), cutOff)
}

func describePastPurge(past *api.PastPurge) string {
	switch {
	case past == nil:
		return ""
	case past.Problem != "":
		return moment(past.Time) + ": failed: " + past.Problem
	default:
		return moment(past.Time) + ": " + past.Summary() + ", " + text.Bytes(past.Reclaimed) + " reclaimed"
	}
}
