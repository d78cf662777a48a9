package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func releaseCommand(s *session) *cobra.Command {
	return noun("release", "Review many pages as one, put them live together, and take them back",
		releaseCreate(s), releaseAdd(s), releaseRemove(s), releaseList(s), releaseShow(s), releaseDiff(s), releaseViewed(s),
		releaseSubmit(s), releaseReschedule(s), releaseCancel(s), releaseRollback(s), releasePreview(s), releaseExport(s))
}

// membersCommand declares a command that puts paths into a release, or takes them out.
func (s *session) membersCommand(op api.Op[api.ReleaseMembers, api.Release], use, short, example string) *cobra.Command {
	var request api.ReleaseMembers
	command := s.command(use, short, example, func(args []string) error {
		request.Name, request.Paths = args[0], args[1:]
		if op != api.CreateRelease && len(request.Paths) == 0 && request.Query == "" {
			return misuse("PATH is missing; name paths, or a --query")
		}
		return s.reportRelease(op.Call(s.ctx, s, request))
	})
	command.Flags().BoolVar(&request.Tree, "tree", false, "with all the pages and assets below")
	nonEmptyFlag(command.Flags(), &request.Query, "query", "also all that a `QUERY` matches")
	if op != api.RemoveFromRelease {
		command.Flags().BoolVar(&request.Withdraw, "withdraw", false, "take them down, in place of publishing them")
	}
	return command
}

func releaseCreate(s *session) *cobra.Command {
	return s.membersCommand(api.CreateRelease, "create NAME [PATH...]", "Begin a release", `
		wftui release create spring /content/site/en/offers --tree
		wftui release create prices --query 'type=cq:Page&fulltext=price'`)
}

func releaseAdd(s *session) *cobra.Command {
	return s.membersCommand(api.AddToRelease, "add RELEASE [PATH...]", "Put pages or assets into a release", `
		wftui release add spring /content/site/en/news
		wftui release add spring /content/site/en/winter --tree --withdraw`)
}

func releaseRemove(s *session) *cobra.Command {
	return s.membersCommand(api.RemoveFromRelease, "remove RELEASE [PATH...]", "Take pages or assets out of a release",
		"wftui release remove spring /content/site/en/news")
}

func releaseSubmit(s *session) *cobra.Command {
	var request api.SubmitReleaseRequest
	command := s.command("submit RELEASE", "Open a release's one review, or hand it back after revising it", `
		wftui release submit spring --at '2027-03-01 09:00 Europe/Berlin' --until '2027-03-15 09:00 Europe/Berlin'
		wftui release submit spring --model sign-off`,
		func(args []string) error {
			request.Name, request.NoWait = args[0], s.NoWait
			submitted, err := api.SubmitRelease.Call(s.ctx, s, request)
			if err != nil {
				return err
			}
			s.warnOfConflicts(submitted.ReleaseSummary)
			if !s.JSON {
				return s.reportWork(submitted.Request, standingOf(submitted.ReleaseSummary))
			}
			err = show(s, submitted, nil)
			if err == nil && submitted.Problem != "" {
				return errors.New(submitted.Problem)
			}
			return cmp.Or(err, submitted.Request.Undelivered.Err())
		})
	nonEmptyFlag(command.Flags(), &request.Model, "model", "the `MODEL` that reviews it (default request_for_activation)")
	timeFlags(command, &request.At, &request.Until)
	assignmentsFlag(command, &request.Variables, "var", "set a variable")
	overrideFlag(command, &request.Override)
	command.Flags().StringVar(&request.Comment, "comment", "", "a `TEXT` for the reviewers")
	return command
}

func timeFlags(command *cobra.Command, at, until *string) {
	nonEmptyFlag(command.Flags(), at, "at", "go live at this `TIME` with its zone, or this long from now")
	nonEmptyFlag(command.Flags(), until, "until", "end at this `TIME`, and put back what it replaced; or never")
}

func releaseReschedule(s *session) *cobra.Command {
	var request api.RescheduleRequest
	command := s.command("reschedule RELEASE", "Move a release's times, without another review", `
		wftui release reschedule spring --at '2027-03-02 09:00 Europe/Berlin'
		wftui release reschedule spring --at now --until never`,
		func(args []string) error {
			request.Name = args[0]
			return s.reportRelease(api.RescheduleRelease.Call(s.ctx, s, request))
		})
	timeFlags(command, &request.At, &request.Until)
	command.MarkFlagsOneRequired("at", "until")
	return command
}

func releaseCancel(s *session) *cobra.Command {
	return s.command("cancel RELEASE", "Call off a release that has not gone live", "wftui release cancel spring", func(args []string) error {
		return s.reportRelease(api.CancelRelease.Call(s.ctx, s, api.ReleaseRequest{Name: args[0]}))
	})
}

func releaseRollback(s *session) *cobra.Command {
	var request api.RollBackReleaseRequest
	command := s.command("rollback RELEASE", "Put back what a live release has replaced", "wftui release rollback spring", func(args []string) error {
		request.Name = args[0]
		if !s.Yes {
			plan, err := api.RollBackRelease.Call(s.ctx, s, api.RollBackReleaseRequest{Name: request.Name, DryRun: true})
			if err != nil {
				return err
			}
			s.warnOfBreaks(plan.Breaks)
			spared := when(len(plan.LeftAlone) > 0, ", leaving "+text.Count(len(plan.LeftAlone), "path")+" alone")
			if err := s.confirm("roll back the release %s (%s)%s", plan.Name, plan.Size(), spared); err != nil {
				return err
			}
		}
		return s.reportRelease(api.RollBackRelease.Call(s.ctx, s, request))
	})
	nonEmptyFlag(command.Flags(), &request.Override, "override", "an administrator's `REASON` for passing protections; it is logged")
	return command
}

func releaseViewed(s *session) *cobra.Command {
	var undo bool
	command := s.command("viewed RELEASE PATH...", "Mark entries as read, until they change", "wftui release viewed spring /content/site/en/news",
		func(args []string) error {
			return report(s, api.MarkViewed, api.ViewedRequest{Name: args[0], Paths: args[1:], Viewed: !undo}, func(api.None) {
				s.say("Marked %s as %sviewed.", text.Count(len(args)-1, "path"), when(undo, "not "))
			})
		})
	command.Flags().BoolVar(&undo, "undo", false, "mark them as unread")
	return command
}

func completeReleases(s *session, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	releases, _ := api.ListReleases.Call(s.ctx, s, api.ListReleasesRequest{Brief: true})
	return offer(releases.Items, func(r api.Release) (string, string) { return r.Name, string(r.State) })
}
