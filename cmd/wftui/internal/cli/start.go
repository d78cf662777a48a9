package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
)

func startCommand(s *session) *cobra.Command {
	var request api.StartRequest
	command := s.command("start MODEL PAYLOAD", "Start a model on a path, a node id or a URL", `
		wftui start request_for_activation /content/site/en
		wftui start publish-approval /content/site/en --var urgency=high --key release-42`,
		func(args []string) error {
			request.Model, request.Payload, request.NoWait = args[0], args[1], s.NoWait
			instance, err := api.Start.Call(s.ctx, s, request)
			if err != nil {
				return err
			}
			done := "Started " + instance.Model + " on " + instance.Payload + labelled(", once for the key ", request.Key) + "."
			if instance.State == api.Purged {
				done = "It was started, has ended, and has been purged since."
			}
			return s.reportWork(instance, done)
		})
	assignmentsFlag(command, &request.Variables, "var", "set a variable")
	overrideFlag(command, &request.Override)
	command.Flags().StringVar(&request.Key, "key", "", "start once for this `KEY`: a repeat gives the first instance, until that is purged")
	command.Flags().StringVar(&request.Comment, "comment", "", "a `TEXT` for the reviewers")
	return command
}

func callbackCommand(s *session) *cobra.Command {
	var request api.CallbackRequest
	var readXLIFF func() error
	command := s.command("callback TOKEN", "Finish an external step; its token works once", `
		wftui callback TOKEN --var words:=1200
		wftui callback TOKEN --fail "the translation was refused"`,
		func(args []string) error {
			if err := readXLIFF(); err != nil {
				return err
			}
			request.Token, request.NoWait = args[0], s.NoWait
			result, err := api.Callback.Call(s.ctx, s, request)
			if err != nil {
				return err
			}
			defer s.remark(result.Notice)
			err = show(s, result, func(r api.CallbackResult) { s.say("Accepted. Instance %s is %s.", r.ID, r.State) })
			if err == nil && result.Failed {
				return fmt.Errorf("a later step failed; 'wftui instance show %s' says why", result.ID)
			}
			return err
		})
	assignmentsFlag(command, &request.Variables, "var", "set a variable")
	command.Flags().StringVar(&request.Route, "route", "", "the `ROUTE` that the instance takes next")
	readXLIFF = s.xliffFlag(command, &request.Variables)
	nonEmptyFlag(command.Flags(), &request.Fail, "fail", "fail the step with this `MESSAGE`")
	return command
}
