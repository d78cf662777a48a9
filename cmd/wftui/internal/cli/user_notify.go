package cli

import (
	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
)

func userNotify(s *session) *cobra.Command {
	return s.command("notify WHEN [USER]", "Choose to be emailed now, daily or never; by default for yourself", `
		wftui user notify daily
		wftui user notify never reviewer`,
		func(args []string) error {
			request := api.NoticesRequest{Notices: api.Notices(args[0]), User: optional(args, 1)}
			return report(s, api.SetNotices, request, func(user api.User) {
				s.say("Notices to %s: %s.%s", user.Name, user.Notices, when(user.Email == "", " They have no email address yet."))
			})
		})
}
