package cli

import (
	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func contentReferences(s *session) *cobra.Command {
	return listCommand(s, "references PATH", "List what shows or links to a page, an asset or anything below it",
		"wftui content references /content/dam/site/logo.png", listing[api.Reference]{
			empty:   "Nothing that you may read uses it.",
			columns: []string{"USED BY", "WHERE"},
			row:     func(r api.Reference) []string { return []string{r.Path, r.Where()} },
			all: func(args []string) ([]api.Reference, error) {
				return api.ListReferences.Call(s.ctx, s, api.NodeRequest{Path: args[0]})
			},
		})
}

func contentRelink(s *session) *cobra.Command {
	var name string
	command := s.command("relink PATH NEW-PATH", "Rewrite the references to something that was moved, and gather the live pages in a release",
		"wftui content relink /content/site/en/news /content/site/en/press",
		func(args []string) error {
			return s.relink(api.RelinkRequest{From: args[0], To: args[1], Release: name})
		})
	relinkReleaseFlag(command, &name)
	return command
}

func relinkReleaseFlag(command *cobra.Command, name *string) {
	nonEmptyFlag(command.Flags(), name, "release", "rewrite the references, and put the live pages into this `RELEASE` (default a new one)")
}

func (s *session) relink(request api.RelinkRequest) error {
	return report(s, api.Relink, request, func(result api.Relinked) {
		s.say("Rewrote the references in %s.", text.Count(len(result.Rewritten), "document"))
		part(s, "Not rewritten, since you may not write there", result.Skipped, func(path string) []string { return []string{path} })
		if result.Release != "" {
			s.say("To publish the move with them: wftui release submit %s", result.Release)
		}
	})
}
