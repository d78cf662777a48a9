package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
)

func sourceCommand(s *session) *cobra.Command {
	return noun("source", "Follow a Git repository, and have its changes reviewed",
		sourceAdd(s), sourceSync(s), sourceList(s), sourceHook(s), sourceRemove(s))
}

func sourceAdd(s *session) *cobra.Command {
	var request api.AddSourceRequest
	command := s.command("add NAME URL", "Have a subtree follow a branch; this does not sync it yet", `
		wftui source add blog git@example.com:team/blog.git --to /content/blog
		wftui source add docs ../product --to /content/docs --branch main --folder docs`,
		func(args []string) (err error) {
			request.Name, request.URL = args[0], args[1]
			// As in Git, it is a path unless a colon comes before any slash.
			if start, _, _ := strings.Cut(request.URL, "/"); !strings.Contains(start, ":") && s.env.Files != nil {
				if request.URL, err = s.env.Files.Abs(request.URL); err != nil {
					return err
				}
			}
			return report(s, api.AddSource, request, func(added api.Source) {
				s.say("%s now follows %s. Bring it in with 'wftui source sync %s'.", added.To, added.URL, added.Name)
			})
		})
	flags := command.Flags()
	nonEmptyFlag(flags, &request.To, "to", "the `PATH` that stands for the repository's root")
	nonEmptyFlag(flags, &request.Branch, "branch", "the `BRANCH` to follow (default: the repository's own)")
	nonEmptyFlag(flags, &request.Folder, "folder", "follow only this `FOLDER` of the repository")
	nonEmptyFlag(flags, &request.Every, "every", "have a server sync it after each `DURATION`, or never (default 5m)")
	nonEmptyFlag(flags, &request.Model, "model", "the `MODEL` that each change starts (default request_for_activation)")
	nonEmptyFlag(flags, &request.DeletionModel, "deletion-model", "the `MODEL` that each deletion starts (default request_for_withdrawal)")
	_ = command.MarkFlagRequired("to") // which fails only for an unknown flag
	return command
}

func sourceSync(s *session) *cobra.Command {
	var publish bool
	command := s.command("sync NAME", "Bring in a branch's new commits, and ask for their reviews", `
		wftui source sync blog
		wftui source sync blog --publish`,
		func(args []string) error {
			sync, err := api.SyncSource.Call(s.ctx, s, api.SyncSourceRequest{Name: args[0], Publish: publish, NoWait: s.NoWait})
			if err != nil {
				return err
			}
			return cmp.Or(show(s, sync, s.describeSync), sync.Trouble())
		})
	command.Flags().BoolVar(&publish, "publish", false, "publish what this sync brings without a review, as for a site that is live already (administrators)")
	return command
}

func (s *session) describeSync(sync api.SourceSync) {
	var moved []string
	for _, file := range sync.Moved {
		moved = append(moved, file.From+" to "+file.To)
	}
	s.listFiles("left out", sync.LeftOut)
	s.listFiles("added", sync.Added)
	s.listFiles("changed", sync.Changed)
	s.listFiles("moved", moved)
	s.listFiles("removed", sync.Removed)
	s.say("%s.", sync.Summary())
	s.warn(sync.Warnings)
}

func sourceList(s *session) *cobra.Command {
	return s.command("list", "List the sources, and how their last syncs went", "wftui source list", func([]string) error {
		return report(s, api.ListSources, api.None{}, func(sources []api.Source) {
			if len(sources) == 0 {
				s.notice("There is no source. See 'wftui source add --help'.")
				return
			}
			rows := s.table("NAME", "URL", "BRANCH", "TO", "EVERY", "STATE", "CHECKED")
			for _, source := range sources {
				rows.add(source.Name, source.URL, source.Branch, source.To, source.Every, source.State(), optionalMoment(source.Checked))
			}
			rows.flush()
			for _, source := range sources {
				if source.Problem != "" {
					s.notice("%s: %s", source.Name, source.Problem)
				}
			}
		})
	})
}

func sourceHook(s *session) *cobra.Command {
	return s.command("hook NAME", "Make the URL that a Git host calls after each push; it replaces the last one", "wftui source hook blog", func(args []string) error {
		return report(s, api.HookSource, api.SourceRequest{Name: args[0]}, func(hook api.SourceHook) {
			s.say("%s", hook.URL)
			if strings.HasPrefix(hook.URL, "/") {
				s.notice("This is a path on the server's HTTP listener; set http.listen in wftui.yaml.")
			}
			s.notice("It is shown only now.")
		})
	})
}

func sourceRemove(s *session) *cobra.Command {
	return s.command("remove NAME", "Stop following a branch; its content and its reviews stay", "wftui source remove blog", func(args []string) error {
		return report(s, api.RemoveSource, api.SourceRequest{Name: args[0]}, func(removed api.Source) {
			s.say("Removed the source %s. %s stays as it is.", removed.Name, removed.To)
		})
	})
}
