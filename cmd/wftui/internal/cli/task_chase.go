package cli

import (
	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func taskChase(s *session) *cobra.Command {
	var request api.ChaseRequest
	command := s.command("chase [TASK...]", "Remind those who hold tasks, with one email each; for leads", `
		wftui task chase TASK --comment "This goes out on Friday"
		wftui task chase --overdue`,
		func(args []string) error {
			if request.Overdue == (len(args) > 0) {
				return misuse("name tasks, or pass --overdue")
			}
			request.Tasks, request.NoWait = args, s.NoWait
			return report(s, api.ChaseTasks, request, func(chased api.Chased) {
				s.say("Chased %s%s.", text.Count(chased.Count, "task"), labelled(", by email to ", commas(chased.Holders)))
				s.warn(chased.Warnings)
			})
		})
	commentFlag(command, &request.Comment)
	command.Flags().BoolVar(&request.Overdue, "overdue", false, "all the overdue tasks that you manage")
	return command
}
