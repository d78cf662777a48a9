package cli

import (
	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func launcherCommand(s *session) *cobra.Command {
	return noun("launcher", "Start workflows when content changes, or on a schedule",
		launcherSave(s),
		launcherList(s),
		launcherShow(s),
		launcherExplain(s),
		launcherSwitch(s, true, "enable", "Enable launchers; --all undoes disable --all", "Enabled"),
		launcherSwitch(s, false, "disable", "Disable launchers, or with --all every one, as for a migration", "Disabled"),
		launcherExport(s),
		launcherDelete(s),
	)
}

func launcherSave(s *session) *cobra.Command {
	return s.command("save FILE", "Add a launcher, or replace the one with its id", `
		wftui launcher save review-on-edit.yaml`,
		func(args []string) error {
			source, err := s.readText(args[0])
			if err != nil {
				return err
			}
			saved, err := api.SaveLauncher.Call(s.ctx, s, api.LauncherSource{Name: fileLabel(args[0]), Source: source})
			if err != nil {
				return err
			}
			s.warn(saved.Warnings)
			return show(s, saved, func(l api.Launcher) { s.say("Saved the launcher %s%s.", l.ID, labelled("; ", l.Idle)) })
		})
}

func launcherList(s *session) *cobra.Command {
	return listCommand(s, "list", "List the launchers", `
		wftui launcher list`,
		listing[api.Launcher]{
			empty:   "There is no launcher. Add one with: wftui launcher save FILE",
			columns: []string{"LAUNCHER", "STATE", "EVENT", "NODE TYPE", "GLOB", "MODEL"},
			row: func(l api.Launcher) []string {
				state := l.State() + when(len(l.Warnings) > 0, ", "+text.Count(len(l.Warnings), "warning"))
				return []string{l.ID, state, l.Event, l.NodeType, l.Selection(), l.Model}
			},
			all: func([]string) ([]api.Launcher, error) { return api.ListLaunchers.Call(s.ctx, s, api.None{}) },
		})
}

func launcherShow(s *session) *cobra.Command {
	return s.command("show LAUNCHER", "Show a launcher, and what keeps it from working", `
		wftui launcher show review-on-edit`,
		func(args []string) error {
			return report(s, api.ShowLauncher, api.LauncherRequest{ID: args[0]}, func(l api.Launcher) {
				s.facts([]fact{
					{"Launcher", l.ID},
					{"Description", l.Description},
					{"State", phrase("; ", l.State(), l.Idle)},
					{"Event", l.Event},
					{"Node type", l.NodeType},
					{"Glob", l.Glob},
					{"Query", l.Query},
					{"Schedule", l.Timetable()},
					{"Next run", optionalMoment(l.NextRun)},
					{"Last run", lastLaunch(l.LastRun)},
					{"Conditions", phrase(" and ", l.Conditions...)},
					{"Exclude", commas(l.Exclude)},
					{"Model", l.Model},
					{"Run modes", commas(l.RunModes)},
					{"With features", commas(l.Features)},
					{"Without features", commas(l.DisabledFeatures)},
					{"Saved", phrase(" by ", moment(l.Saved), l.SavedBy)},
				})
				s.warn(l.Warnings)
			})
		})
}

func lastLaunch(run *api.LauncherRun) string {
	if run == nil {
		return ""
	}
	return moment(run.Time) + ": " + run.Summary()
}

func launcherExplain(s *session) *cobra.Command {
	return s.command("explain PATH", "Say why each launcher does or does not fire for a node", `
		wftui launcher explain /content/my-site/news`,
		func(args []string) error {
			return report(s, api.ExplainLaunchers, api.ExplainLaunchersRequest{Path: args[0]}, func(verdicts []api.LauncherVerdict) {
				for _, v := range verdicts {
					s.say("%s %s: %s", v.ID, phrase(" ", when(v.Fires, "fires"), when(!v.Fires, "does not fire")), v.Reason)
					if v.Last != nil {
						s.say("%s%s, change by %s: %s", partIndent, moment(v.Last.Time), v.Last.By, v.Last.Summary)
					}
				}
				if len(verdicts) == 0 {
					s.notice("There is no launcher.")
				}
			})
		})
}

func launcherSwitch(s *session, enabled bool, verb, short, done string) *cobra.Command {
	request := api.SwitchLaunchersRequest{Enabled: enabled}
	command := s.command(verb+" [LAUNCHER...]", short, "wftui launcher "+verb+" review-on-edit\nwftui launcher "+verb+" --all",
		func(ids []string) error {
			if request.IDs = ids; request.All == (len(ids) > 0) {
				return misuse("either name a LAUNCHER or pass --all")
			}
			return report(s, api.SwitchLaunchers, request, func(switched []api.Launcher) {
				names := make([]string, len(switched))
				for i, l := range switched {
					names[i] = l.ID
				}
				s.say("%s %s%s.", done, text.Count(len(names), "launcher"), labelled(": ", commas(names)))
			})
		})
	if enabled {
		command.Flags().BoolVar(&request.All, "all", false, "enable exactly those that disable --all has disabled")
	} else {
		command.Flags().BoolVar(&request.All, "all", false, "disable every launcher, until enable --all")
		command.Flags().StringVar(&request.Reason, "reason", "", "the `TEXT` that explain and the audit log give as the reason")
	}
	return command
}

func launcherExport(s *session) *cobra.Command {
	return s.command("export LAUNCHER", "Print a launcher as YAML that save accepts", `
		wftui launcher export review-on-edit > review-on-edit.yaml`,
		func(args []string) error {
			return report(s, api.ExportLauncher, api.LauncherRequest{ID: args[0]}, func(file api.LauncherSource) { s.document(file.Source) })
		})
}

func launcherDelete(s *session) *cobra.Command {
	return s.command("delete LAUNCHER", "Delete a launcher; its instances run on", `
		wftui launcher delete review-on-edit`,
		func(args []string) error {
			request := api.LauncherRequest{ID: args[0]}
			l, err := api.ShowLauncher.Call(s.ctx, s, request)
			if err == nil {
				err = s.confirm("delete the launcher %s, which starts %s", l.ID, l.Model)
			}
			if err != nil {
				return err
			}
			return report(s, api.DeleteLauncher, request, func(l api.Launcher) { s.say("Deleted the launcher %s.", l.ID) })
		})
}

func completeLaunchers(s *session, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	launchers, _ := api.ListLaunchers.Call(s.ctx, s, api.None{})
	return offer(launchers, func(l api.Launcher) (string, string) { return l.ID, l.Event + " " + l.Selection() })
}
