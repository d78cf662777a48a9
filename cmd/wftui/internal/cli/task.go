package cli

import (
	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func taskCommand(s *session) *cobra.Command {
	return noun("task", "Read and decide tasks",
		taskShow(s),
		taskComplete(s),
		taskAction(s, api.ActionClaim, "Claimed", "claim TASK", "Take a group's task, so that nobody else decides it", "wftui task claim TASK"),
		taskAction(s, api.ActionRelease, "Released", "release TASK", "Give a claimed task back to its group", "wftui task release TASK"),
		taskAction(s, api.ActionDelegate, "Delegated", "delegate TASK USER", "Hand a task to someone else",
			`wftui task delegate TASK editor --comment "Your area"`),
		taskAction(s, api.ActionBack, "Stepped back from", "back TASK", "Return the instance to the task before this one",
			`wftui task back TASK --comment "The price is still missing"`),
		taskComment(s),
		taskAccept(s),
		taskResolve(s),
		taskReassign(s),
		taskChase(s),
	)
}

// taskAction declares a command that takes a task, and perhaps a user.
func taskAction(s *session, action api.Action, done, use, short, example string) *cobra.Command {
	var comment string
	command := s.command(use, short, example, func(args []string) error {
		return s.actOnTask(api.TaskActionRequest{ID: args[0], Action: action, To: optional(args, 1), Comment: comment}, done)
	})
	commentFlag(command, &comment)
	return command
}

func (s *session) actOnTask(request api.TaskActionRequest, done string) error {
	request.NoWait = s.NoWait
	instance, err := api.ActOnTask.Call(s.ctx, s, request)
	if err != nil {
		return err
	}
	return s.reportProgress(instance, done+" task "+request.ID+labelled(" to ", request.To)+".")
}

func taskReassign(s *session) *cobra.Command {
	var request api.ReassignRequest
	command := s.command("reassign FROM TO", "Give every task of one user or group to another", `
		wftui task reassign legal legal-leads --dry-run`,
		func(args []string) error {
			request.From, request.To = args[0], args[1]
			verb := "Reassigned"
			if request.DryRun {
				verb = "Would reassign"
			}
			return report(s, api.ReassignTasks, request, func(result api.ReassignResult) {
				s.say("%s %s from %s to %s.", verb, text.Count(result.Count-result.Released, "task"), request.From, request.To)
				s.warn(result.Caveats())
			})
		})
	commentFlag(command, &request.Comment)
	command.Flags().BoolVar(&request.DryRun, "dry-run", false, "count them, but change nothing")
	return command
}
