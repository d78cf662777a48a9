package cli

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/text"
)

func pluginTry(s *session) *cobra.Command {
	var request api.TryRequest
	var oneString string
	var byName data.Map
	command := s.command("try PART PAYLOAD", "Run a step, chooser or rule on real content, and show what it would change", `
		wftui plugin try auto-tag /content/site/en/news --args acme:
		wftui plugin try set /content/site/en --arg reviewed:=true`,
		func(args []string) (err error) {
			request.Name, request.Payload = args[0], args[1]
			if oneString != "" {
				request.Args = data.Text(oneString)
			} else if byName != nil {
				request.Args, _ = data.Of(byName) // it holds JSON
			}
			trial, err := api.TryPart.Call(s.ctx, s, request)
			if err == nil {
				err = show(s, trial, s.describeTrial)
			}
			if err == nil && trial.Failure != "" {
				err = errors.New(trial.Name + " failed" + when(trial.Permanent, " for good") + ": " + trial.Failure)
			}
			return err
		})
	flags := command.Flags()
	flags.StringVar(&oneString, "args", "", "the arguments as one `TEXT`, as in AEM")
	assignmentsFlag(command, &byName, "arg", "set an argument")
	command.MarkFlagsMutuallyExclusive("args", "arg")
	assignmentsFlag(command, &request.Variables, "var", "set a variable")
	nonEmptyFlag(flags, &request.Kind, "kind", "`step|chooser|rule`, if two kinds share the name")
	flags.BoolVar(&request.Outside, "outside", false, "run it even if it acts on other systems, which cannot be undone")
	return command
}

func (s *session) describeTrial(trial api.Trial) {
	switch changes := len(trial.Differences) + len(trial.Effects) + len(trial.Variables); {
	case trial.Failure != "":
	case trial.Assignee != "":
		s.say("%s would give the task to %s.", trial.Name, trial.Assignee)
	case trial.Holds != nil:
		s.say("%s is %s for %s.", trial.Name, strconv.FormatBool(*trial.Holds), trial.Payload)
	case changes == 0:
		s.say("%s ran in %s, and would change nothing.", trial.Name, text.Latency(trial.Took))
	default:
		s.say("%s ran in %s, and would make %s. Nothing was saved.", trial.Name, text.Latency(trial.Took), text.Count(changes, "change"))
	}
	alone := func(line string) []string { return []string{line} }
	part(s, "Content", trial.Differences, differenceRow)
	s.values("Variables", trial.Variables)
	part(s, "It would also", trial.Effects, alone)
	if trial.Comment != "" {
		part(s, "Comment", []string{trial.Comment}, alone)
	}
	part(s, "Log", trial.Log, alone)
}
