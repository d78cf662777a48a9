package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func contentVersions(s *session) *cobra.Command {
	var label string
	command := listCommand(s, "versions PATH", "List every revision of a page or asset, newest first, also of a deleted one", `
		wftui content versions /content/site/en`,
		listing[api.Version]{
			empty:   "It has no such revision.",
			columns: []string{"REVISION", "TIME", "BY", "LIVE", "LABEL", "CHANGE"},
			row: func(v api.Version) []string {
				return []string{v.Revision, moment(v.Time), v.By, when(v.Live, "yes") + when(v.WasLive && !v.Live, "was"), v.Label, v.Summary()}
			},
			all: func(args []string) ([]api.Version, error) {
				versions, err := api.ListVersions.Call(s.ctx, s, api.NodeRequest{Path: args[0]})
				return slices.DeleteFunc(versions, func(v api.Version) bool { return label != "" && v.Label != label }), err
			},
		})
	nonEmptyFlag(command.Flags(), &label, "label", "only those with this `LABEL`")
	return command
}

func contentDeleted(s *session) *cobra.Command {
	return listCommand(s, "deleted [PATH]", "List what has been deleted at and below a path, newest first", `
		wftui content deleted /content/site`,
		listing[api.Deletion]{
			empty:   "Nothing has been deleted there.",
			columns: []string{"PATH", "TIME", "BY", "LIVE", "TITLE"},
			row: func(d api.Deletion) []string {
				return []string{d.Path, moment(d.Time), d.By, when(d.Live, "yes"), d.Title}
			},
			page: func(args []string, paging api.Paging) (api.Page[api.Deletion], error) {
				return api.ListDeleted.Call(s.ctx, s, api.ListDeletedRequest{Path: optional(args, 0), Paging: paging})
			},
		})
}

func contentRestore(s *session) *cobra.Command {
	var request api.RestoreContentRequest
	command := s.command("restore PATH", "Bring back what was deleted, or make an earlier state the present one", `
		wftui content restore /content/site/en/news
		wftui content restore /content/site/en/news --revision REVISION
		wftui content restore /content/site/en --tree --at 2h --dry-run`,
		func(args []string) error {
			request.Path, request.At, request.NoWait = args[0], inShownZone(request.At), s.NoWait
			done, err := api.RestoreContent.Call(s.ctx, s, request)
			if err != nil {
				return err
			}
			s.warn(done.Warnings)
			if err := show(s, done, func(done api.Restoration) { s.describeRestoration(done, request.DryRun) }); err != nil || done.Conflicts == 0 {
				return err
			}
			return fmt.Errorf("%s could not be restored", text.Count(done.Conflicts, "document"))
		})
	flags := command.Flags()
	nonEmptyFlag(flags, &request.Revision, "revision", "as it was in this `REVISION`")
	nonEmptyFlag(flags, &request.At, "at", "as it was at this `TIME`, date or time ago")
	flags.BoolVar(&request.Tree, "tree", false, "with all below it; pages that were added since are deleted")
	flags.BoolVar(&request.DryRun, "dry-run", false, "only say what would change")
	command.MarkFlagsMutuallyExclusive("revision", "at")
	return command
}

func (s *session) describeRestoration(done api.Restoration, dryRun bool) {
	switch {
	case done.Changed()+done.Conflicts == 0:
		s.say("%s is in that state already.", done.Path)
	case dryRun:
		s.say("Would restore %s: %s.", done.Path, done.Summary())
	default:
		s.say("Restored %s: %s. What is published has not changed.", done.Path, done.Summary())
	}
	if done.Changed() > 1 {
		part(s, listTitle("Changes", len(done.Changes), done.Changed()), done.Changes, func(c api.Reverted) []string { return []string{c.Action, c.Path} })
	}
	s.describeConflicts(done.Left, done.Conflicts)
	if done.Before != nil && done.Removed > 0 {
		s.notice("'wftui content restore %s --tree --at %s' takes this back.", done.Path, done.Before.Format(time.RFC3339Nano))
	}
}

func (s *session) describeConflicts(listed []api.Conflict, all int) {
	part(s, listTitle("Conflicts", len(listed), all), listed, func(c api.Conflict) []string { return []string{c.Path, c.Reason} })
}

func listTitle(title string, listed, all int) string {
	return title + when(listed < all, fmt.Sprintf(" (%d of %d)", listed, all))
}

func contentErase(s *session) *cobra.Command {
	return s.command("erase PATH", "Remove a deleted subtree's revisions and binaries for good", `
		wftui content erase /content/dam/site/passport.jpg`,
		func(args []string) error {
			if !s.Yes {
				plan, err := api.EraseContent.Call(s.ctx, s, api.EraseRequest{Path: args[0], DryRun: true})
				if err != nil {
					return err
				}
				if err := s.confirm("erase every revision of %s (%s) for good", plan.Path, text.Count(plan.Documents, "document")); err != nil {
					return err
				}
			}
			return report(s, api.EraseContent, api.EraseRequest{Path: args[0]}, func(done api.Erasure) {
				s.warn(done.Warnings)
				s.say("Erased %s (%s). Earlier backups still hold it.", done.Path, text.Count(done.Documents, "document"))
			})
		})
}
