package cli

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func pluginCommand(s *session) *cobra.Command {
	return noun("plugin", "Write, install and watch your own steps, choosers and rules",
		pluginNew(s),
		pluginUpdateSDK(s),
		pluginInstall(s),
		pluginTry(s),
		pluginList(s),
		pluginShow(s),
		pluginRollback(s),
		pluginRemove(s),
		pluginPause(s),
		pluginRelease(s),
	)
}

func pluginList(s *session) *cobra.Command {
	var request api.ListPluginsRequest
	command := listCommand(s, "list", "List the plugins with their steps, choosers and rules", `
		wftui plugin list
		wftui plugin list --all`,
		listing[api.Plugin]{
			empty:  "No plugin is installed. Start one with `wftui plugin new DIR`, or see wftui's own steps with --all.",
			row:    func(p api.Plugin) []string { return []string{phrase(", ", phrase(" ", p.Name, p.Version), health(p))} },
			detail: func(p api.Plugin) { s.describeParts(p.Parts) },
			all:    func([]string) ([]api.Plugin, error) { return api.ListPlugins.Call(s.ctx, s, request) },
		})
	command.Flags().BoolVar(&request.All, "all", false, "include the parts that come with wftui")
	return command
}

func health(plugin api.Plugin) string {
	return phrase(", ", string(plugin.Health), when(plugin.Restarts > 0, text.Count(plugin.Restarts, "restart")), labelled("next start at ", moment(plugin.RetryAt)))
}

func (s *session) describeParts(parts []api.Part) {
	rows := s.table()
	rows.indent = partIndent
	for _, part := range parts {
		rows.add(part.Kind, part.Name, part.Label+paused(part.Paused))
		for _, arg := range part.Args {
			traits := phrase(", ", arg.Type, when(arg.Required, "required"), when(arg.Default != "", "default "+strconv.Quote(arg.Default)))
			rows.add("", partIndent+arg.Name, phrase(" ", arg.Help, "("+traits+")"))
		}
	}
	rows.flush()
}

func paused(pause *api.Pause) string {
	if pause == nil {
		return ""
	}
	return " [paused by " + pause.By + "; " + strconv.Itoa(pause.Waiting) + " waiting]"
}

func pluginShow(s *session) *cobra.Command {
	return s.command("show PLUGIN", "Show a plugin's health, calls and latest output", `
		wftui plugin show acme`,
		func(args []string) error {
			return report(s, api.ShowPlugin, api.PluginRequest{Name: args[0]}, s.describePlugin)
		})
}

func (s *session) describePlugin(plugin api.Plugin) {
	problem, _, _ := strings.Cut(plugin.Problem, "\n") // the rest is in the log
	s.facts([]fact{
		{"Plugin", plugin.Name},
		{"Version", plugin.Version},
		{"Earlier", commas(plugin.Earlier)},
		{"Installed", moment(plugin.Installed)},
		{"SHA-256", plugin.Checksum},
		{"Memory", when(plugin.MemoryLimit > 0, "at most "+text.Bytes(plugin.MemoryLimit))},
		{"Health", health(plugin)},
		{"Problem", problem},
	})
	s.say("")
	s.say("Parts")
	s.describeParts(plugin.Parts)
	called := slices.DeleteFunc(plugin.Parts, func(p api.Part) bool { return p.Calls+p.Active == 0 })
	part(s, "Calls", called, func(p api.Part) []string {
		return []string{
			p.Name, text.Count(int(p.Calls), "call"), strconv.FormatInt(p.Failures, 10) + " failed", strconv.FormatInt(p.Active, 10) + " under way",
			"mean " + text.Latency(p.Mean), "slowest " + text.Latency(p.Slowest),
		}
	})
	part(s, "Log", plugin.Log, func(line api.PluginLog) []string { return []string{line.Time.Local().Format(time.TimeOnly), line.Text} })
}

func pluginRemove(s *session) *cobra.Command {
	return s.command("remove PLUGIN", "Remove a plugin; steps that name its parts then fail", `
		wftui plugin remove acme`,
		func(args []string) error {
			if !s.Yes {
				plan, err := api.RemovePlugin.Call(s.ctx, s, api.RemovePluginRequest{Name: args[0], DryRun: true})
				if err != nil {
					return err
				}
				if err := s.confirm("remove %s %s%s", plan.Name, plan.Version, labelled(", which is used by ", commas(plan.Models))); err != nil {
					return err
				}
			}
			return report(s, api.RemovePlugin, api.RemovePluginRequest{Name: args[0]}, func(r api.PluginRemoval) {
				s.say("Removed %s %s%s.", r.Name, r.Version, labelled(", which is still named by ", commas(r.Models)))
			})
		})
}

func pluginPause(s *session) *cobra.Command {
	return s.command("pause PART", "Hold back a step, chooser or rule in every model, while it is being fixed", `
		wftui plugin pause auto-tag`,
		func(args []string) error {
			return report(s, api.PausePart, api.PartRequest{Name: args[0]}, func(p api.Pause) {
				s.say("Paused %s. Calls under way finish; others wait for `wftui plugin release %[1]s`.", p.Name)
			})
		})
}

func pluginRelease(s *session) *cobra.Command {
	return s.command("release PART", "Let a paused step, chooser or rule work off its queue", `
		wftui plugin release auto-tag`,
		func(args []string) error {
			return report(s, api.ReleasePart, api.PartRequest{Name: args[0], NoWait: s.NoWait}, func(p api.Pause) {
				s.say("Released %s, which held back %s.", p.Name, text.Count(p.Waiting, "instance"))
				s.remark(p.Notice)
			})
		})
}

func completePlugins(s *session, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	plugins, _ := api.ListPlugins.Call(s.ctx, s, api.ListPluginsRequest{})
	return offer(plugins, func(p api.Plugin) (string, string) { return p.Name, p.Version })
}

func completeParts(s *session, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	plugins, _ := api.ListPlugins.Call(s.ctx, s, api.ListPluginsRequest{All: true})
	var parts []api.Part
	for _, plugin := range plugins {
		parts = append(parts, plugin.Parts...)
	}
	return offer(parts, func(p api.Part) (string, string) { return p.Name, p.Label })
}
