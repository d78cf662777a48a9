package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
)

func publicationsCommand(s *session) *cobra.Command {
	var at string
	command := listCommand(s, "publications [PATH]", "List what went live or came down, who wrote it and who approved it", `
		wftui publications /content/site/en
		wftui publications /content/site/en --at 2027-03-01`,
		listing[api.Publication]{
			empty:   "Nothing that you may read was published there, or live at that time. Rows from before a move need a grant on the old address.",
			columns: []string{"TIME", "ACTION", "PATH", "REVISION", "AUTHORS", "APPROVERS", "NOTE"},
			row: func(p api.Publication) []string {
				return []string{moment(p.Time), string(p.Action), p.Path, p.Revision, commas(p.Authors), commas(p.Approvers), p.Note()}
			},
			page: func(args []string, paging api.Paging) (api.Page[api.Publication], error) {
				return api.ListPublications.Call(s.ctx, s, api.PublicationsRequest{Path: strings.Join(args, ""), At: inShownZone(at), Paging: paging})
			},
		})
	command.Flags().StringVar(&at, "at", "", "list what was live at this `TIME`, date or time ago")
	return command
}

func protectCommand(s *session) *cobra.Command {
	var models []string
	command := s.command("protect [PATH]", "Let only some models publish and withdraw a subtree; without a path, list the protections", `
		wftui protect /content/site/legal --model legal-review --model scheduled_deactivation
		wftui protect`,
		func(args []string) error {
			switch {
			case len(args) == 0 && len(models) == 0:
				return report(s, api.ListProtections, api.None{}, s.describeProtections)
			case len(args) == 0 || len(models) == 0:
				return misuse("protect needs a PATH and at least one --model")
			}
			return report(s, api.Protect, api.Protection{Path: args[0], Models: models}, func(p api.Protected) {
				s.warn(p.Warnings)
				s.say("%s is now published and withdrawn only through %s.", p.Path, commas(p.Models))
			})
		})
	command.Flags().StringSliceVar(&models, "model", nil, "a `MODEL` that may; repeat it for several")
	return command
}

func (s *session) describeProtections(protections []api.Protection) {
	if len(protections) == 0 {
		s.notice("Nothing is protected. See 'wftui protect --help'.")
		return
	}
	rows := s.table("PATH", "MODELS")
	for _, protection := range protections {
		rows.add(protection.Path, commas(protection.Models))
	}
	rows.flush()
}

func unprotectCommand(s *session) *cobra.Command {
	return s.command("unprotect PATH", "End a subtree's protection", "wftui unprotect /content/site/legal", func(args []string) error {
		return report(s, api.Unprotect, api.UnprotectRequest{Path: args[0]}, func(api.None) {
			s.say("%s has no protection of its own any more.", args[0])
		})
	})
}

func overrideFlag(command *cobra.Command, reason *string) {
	command.Flags().StringVar(reason, "override", "", "pass a refusal, an open review or a protection for this `REASON`, which is logged (administrators)")
}

// describeManifest prints every path of a request, and then every value that changes in public.
func (s *session) describeManifest(task api.TaskDetail) {
	var paths []string // as prose, since a table would cut them
	for _, e := range task.Manifest {
		notes := phrase("; ", when(e.Viewed, "viewed"), e.Summary(), labelled("by ", commas(e.Authors)), labelled("from ", optionalMoment(e.OnTime)), labelled("until ", optionalMoment(e.OffTime)))
		paths = append(paths, fmt.Sprintf("%-8s  %s  (%s)", e.Action, e.Path, notes))
	}
	s.prose("Manifest", paths)
	if task.ThenWithdraws {
		s.say("%sThis request may later withdraw what it publishes.", partIndent)
	}
	var omissions, concerns, broken []string
	for _, omission := range task.LeftOut {
		omissions = append(omissions, omission.Path+" "+omission.Reason)
	}
	s.prose("Left out", omissions)
	for _, concern := range task.Concerns {
		concerns = append(concerns, concern.Path+" "+concern.Text+", "+moment(concern.Time))
	}
	s.prose("Also on these paths", concerns)
	for _, entry := range task.Manifest {
		for _, user := range entry.UsedBy {
			broken = append(broken, user+" uses "+entry.Path)
		}
	}
	s.prose("Live pages that this would break", broken)
	for _, entry := range task.Manifest {
		s.differences("What differs from its old address "+entry.OldAddress, entry.SinceOldAddress)
		s.differences("What goes live at "+entry.Path, entry.Changes)
	}
}
