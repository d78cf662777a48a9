package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

func pluginInstall(s *session) *cobra.Command {
	var request api.InstallPluginRequest
	var dryRun bool
	var query api.Query
	var limit int
	command := s.command("install FILE", "Install or upgrade a binary, or a script's folder or zip, unless it would break a model", `
		wftui plugin install ./acme
		wftui plugin install ./acme --dry-run --query 'path=/content/site&type=cq:Page'
		ssh workflows plugin install - < acme.zip`,
		func(args []string) error {
			if query.Statement != "" && !dryRun {
				return fault.Invalid.New("--query selects the pages of a dry run; add --dry-run")
			}
			upload, err := s.openPlugin(args[0])
			if err != nil {
				return err
			}
			defer upload.Close()
			request.File = fileLabel(args[0])
			if !dryRun {
				return s.installPlugin(request, upload)
			}
			trial := api.TryUpgradeRequest{File: request.File, Limit: limit}
			if query.Statement != "" {
				trial.Query = &query
			}
			return s.tryUpgrade(trial, upload)
		})
	flags := command.Flags()
	flags.BoolVar(&request.Force, "force", false, "install it even if it breaks a model")
	flags.BoolVar(&request.Here, "here", false, "in a cluster, install it on this server alone")
	flags.BoolVar(&dryRun, "dry-run", false, "only check it against the models")
	nonEmptyFlag(flags, &query.Statement, "query", "with --dry-run, run the old and the new version on this `QUERY`'s results, and show where they differ")
	queryFlags(command, &query)
	flags.IntVar(&limit, "limit", api.DefaultTrialPayloads, "compare at most `N` results")
	return command
}

func (s *session) installPlugin(request api.InstallPluginRequest, upload io.Reader) error {
	plugin, err := api.InstallPlugin.Upload(s.ctx, s, request, upload)
	if err != nil {
		return err
	}
	return show(s, plugin, func(plugin api.Plugin) {
		s.say("Installed %s %s.", plugin.Name, plugin.Version)
		s.describeParts(plugin.Parts)
		s.warn(plugin.Warnings)
	})
}

func (s *session) tryUpgrade(request api.TryUpgradeRequest, upload io.Reader) error {
	trial, err := api.TryUpgrade.Upload(s.ctx, s, request, upload)
	if err == nil {
		err = show(s, trial, func(trial api.UpgradeTrial) { s.describeUpgrade(trial, request.Query != nil) })
	}
	if err == nil && len(trial.Breaks) > 0 {
		err = fault.Conflict.New("%s %s would be refused, since it breaks models", trial.Name, trial.Version)
	}
	return err
}

func (s *session) describeUpgrade(trial api.UpgradeTrial, compared bool) {
	s.say("%s Nothing was installed.", trial.Verdict())
	if compared {
		s.say("%s", trial.Comparison())
	}
	part(s, "It would break", trial.Breaks, func(problem api.BrokenCall) []string { return []string{problem.String()} })
	part(s, "Differences", trial.Differences, func(d api.VersionDifference) []string {
		return []string{d.Payload, d.Part, d.Subject(), d.Change()}
	})
	if len(trial.Differences) == api.MaxTrialDifferences {
		s.notice("Only the first %d differences are listed.", api.MaxTrialDifferences)
	}
	if trial.More {
		s.notice("--limit takes more of the query's results.")
	}
	s.warn(trial.Warnings)
}

func pluginRollback(s *session) *cobra.Command {
	var force bool
	command := s.command("rollback PLUGIN", "Return to the version that was installed before, unless it would break a model", `
		wftui plugin rollback acme`,
		func(args []string) error {
			return report(s, api.RollbackPlugin, api.PluginRequest{Name: args[0], Force: force}, func(p api.Plugin) {
				s.say("Rolled %s back to %s.", p.Name, p.Version)
				s.warn(p.Warnings)
			})
		})
	command.Flags().BoolVar(&force, "force", false, "roll back even if that breaks a model")
	return command
}
