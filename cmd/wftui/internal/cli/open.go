package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
)

// ConsoleRequest says how to open the console.
type ConsoleRequest struct {
	DataDir, As string
	// At most one of these names what to show first.
	Task, Instance string
}

// openCommand is what emails tell people to type.
func openCommand(s *session) *cobra.Command {
	return s.command("open ID", "Open the console on a task or an instance; off a terminal, print it", `
		wftui open 12.3
		wftui open 12`,
		func(args []string) error {
			request, show := ConsoleRequest{DataDir: s.DataDir, As: s.As}, instanceShow(s)
			if strings.Contains(args[0], ".") {
				request.Task, show = args[0], taskShow(s)
			} else {
				request.Instance = args[0]
			}
			if s.env.Terminal && !s.JSON {
				return s.env.Console(s.ctx, request)
			}
			if request.Task == "" {
				return show.RunE(show, args)
			}
			current, err := api.FollowTask(s.ctx, s, request.Task)
			if err != nil {
				return err
			}
			return show.RunE(show, []string{current})
		})
}
