package cli

import (
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

// A completer offers words for what has been typed so far. An error only means fewer offers.
type completer func(s *session, typed string) ([]cobra.Completion, cobra.ShellCompDirective)

// completers are found by the name of an operand in a usage line, or of a flag's value in its help.
var completers = map[string]completer{
	"MODEL":     completeModels,
	"TASK":      completeTasks,
	"INSTANCE":  completeInstances,
	"RUN":       completeRuns,
	"PATH":      completePaths,
	"NEW-PATH":  completePaths,
	"PAYLOAD":   completePaths,
	"LAUNCHER":  completeLaunchers,
	"PLUGIN":    completePlugins,
	"PART":      completeParts,
	"USER":      completeUsers,
	"GROUP":     completeGroups,
	"PRINCIPAL": completePrincipals,
	"RULE":      completeRules,
	"RELEASE":   completeReleases,
	"RIGHT":     completeFrom("read", "write", "publish"),
	"STATE":     completeFrom("running", "suspended", "completed", "aborted", "stale"),
	"SHELL":     completeFrom("bash", "zsh", "fish"),
	"FILE":      completeLocally(cobra.ShellCompDirectiveDefault),
	"SOURCE":    completeLocally(cobra.ShellCompDirectiveDefault),
	"DIR":       completeLocally(cobra.ShellCompDirectiveFilterDirs),
}

func completionCommand(s *session, root *cobra.Command) *cobra.Command {
	return s.command("completion SHELL", "Print a completion script for bash, zsh or fish", `
		source <(wftui completion bash)
		wftui completion zsh > "${fpath[1]}/_wftui"
		wftui completion fish > ~/.config/fish/completions/wftui.fish`,
		func(args []string) error {
			switch args[0] {
			case "bash":
				return root.GenBashCompletionV2(s.out, true)
			case "zsh":
				return root.GenZshCompletion(s.out)
			case "fish":
				return root.GenFishCompletion(s.out, true)
			}
			return misuse("there is no script for %q; name bash, zsh or fish", args[0])
		})
}

func isCompletion(args []string) bool {
	return len(args) > 0 && (args[0] == cobra.ShellCompRequestCmd || args[0] == cobra.ShellCompNoDescRequestCmd)
}

func (s *session) complete(name, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	complete, known := completers[name]
	if strings.Contains(name, "|") {
		complete, known = completeFrom(strings.Split(name, "|")...), true
	}
	if !known || s.env.Files == nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	offers, directive := complete(s, typed)
	return slices.DeleteFunc(offers, func(offer string) bool { return !strings.HasPrefix(offer, typed) }), directive
}

func (s *session) completeOperands(operands operands) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		operand, _ := operands.at(len(args))
		return s.complete(operand.name, typed)
	}
}

// completeFlags covers the flags of a command and of those below it. Cobra keeps what it is given
// here until the process ends, so a server must never call it.
func (s *session) completeFlags(command *cobra.Command) {
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		name, _ := pflag.UnquoteUsage(flag)
		_ = command.RegisterFlagCompletionFunc(flag.Name, // fails only if the flag has its own
			func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
				return s.complete(name, typed)
			})
	})
	for _, below := range command.Commands() {
		s.completeFlags(below)
	}
}

func offer[T any](items []T, describe func(T) (word, description string)) ([]cobra.Completion, cobra.ShellCompDirective) {
	offers := make([]cobra.Completion, len(items))
	for i, item := range items {
		word, description := describe(item)
		offers[i] = cobra.CompletionWithDesc(text.Line(word), text.Line(description))
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}

func completeFrom(words ...string) completer {
	return func(*session, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return offer(words, func(word string) (string, string) { return word, "" })
	}
}

func completeLocally(directive cobra.ShellCompDirective) completer {
	return func(*session, string) ([]cobra.Completion, cobra.ShellCompDirective) { return nil, directive }
}

func completeModels(s *session, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	models, _ := api.ListModels.Call(s.ctx, s, api.None{})
	return offer(models, func(m api.Model) (string, string) { return m.ID, m.Title })
}

func completeTasks(s *session, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	caller, _ := api.WhoAmI.Call(s.ctx, s, api.None{})
	tasks, _ := api.Inbox.Call(s.ctx, s, api.InboxRequest{All: caller.Reaches(api.Overseers)})
	return offer(tasks.Items, func(t api.Task) (string, string) { return t.ID, t.Title + ": " + t.Payload })
}

func completeInstances(s *session, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	instances, _ := api.ListInstances.Call(s.ctx, s, api.ListInstancesRequest{})
	return offer(instances.Items, func(i api.Instance) (string, string) { return i.ID, i.Model + ": " + i.Payload })
}

func completePaths(s *session, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	parent, _ := path.Split(typed)
	children, _ := api.ListChildren.Call(s.ctx, s, api.ListChildrenRequest{Path: path.Join("/", parent)})
	offers, directive := offer(children.Items, func(e api.Entry) (string, string) { return e.Path, e.Title })
	return offers, directive | cobra.ShellCompDirectiveNoSpace
}
