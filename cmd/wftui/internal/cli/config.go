package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func configCommand(s *session) *cobra.Command {
	return noun("config", "Keep models, launchers, reminders, people, grants, protections and templates as files",
		configExport(s), configDiff(s), configApply(s))
}

func configExport(s *session) *cobra.Command {
	return s.command("export DIR", "Write the configuration into a folder, or with - as a tar archive", `
		wftui config export config
		wftui config export - | tar -x -C config`,
		func(args []string) error {
			exported, err := api.ExportConfig.Call(s.ctx, s, api.None{})
			if err != nil {
				return err
			}
			defer s.warn(exported.Warnings)
			if args[0] == standardStream && !s.JSON {
				return s.pour(func(into io.Writer) error { return writeConfigArchive(into, exported.Files) })
			}
			if args[0] != standardStream {
				if err := s.writeConfigFolder(args[0], exported.Files); err != nil {
					return err
				}
			}
			return show(s, exported, func(api.ExportedConfig) { s.say("Wrote %s to %s.", text.Count(len(exported.Files), "file"), args[0]) })
		})
}

func configDiff(s *session) *cobra.Command {
	var request api.ConfigRequest
	command := s.command("diff DIR", "Check the files, show how they differ from the workspace, and exit 1 if they do", `
		wftui config diff config`,
		func(args []string) (err error) {
			if request.Files, err = s.readConfig(args[0]); err != nil {
				return err
			}
			found, err := api.DiffConfig.Call(s.ctx, s, request)
			if err == nil {
				err = show(s, found, s.describeConfigChanges)
			}
			if err == nil && len(found.Changes) > 0 {
				return fmt.Errorf("%s and the workspace differ in %s", fileLabel(args[0]), text.Count(len(found.Changes), "thing"))
			}
			return err
		})
	command.Flags().BoolVar(&request.Prune, "prune", false, "also check the removals that 'apply --prune' would make")
	return command
}

func configApply(s *session) *cobra.Command {
	var request api.ConfigRequest
	var dryRun bool
	command := s.command("apply DIR", "Make the workspace match the files, wholly or not at all; - reads a tar archive", `
		wftui config apply config
		tar -c -C config . | ssh wftui.example.com config apply - --prune --yes`,
		func(args []string) (err error) {
			if request.Files, err = s.readConfig(args[0]); err != nil {
				return err
			}
			if dryRun {
				return report(s, api.DiffConfig, request, s.describeConfigChanges)
			}
			if err := s.confirmPrune(request); err != nil {
				return err
			}
			return report(s, api.ApplyConfig, request, func(applied api.ConfigChanges) {
				s.describeConfigChanges(applied)
				if len(applied.Changes) > 0 {
					s.say("Applied: %s.", applied.Summary())
				}
			})
		})
	command.Flags().BoolVar(&request.Prune, "prune", false, "remove what the files do not have")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "check and list, but change nothing")
	return command
}

func (s *session) confirmPrune(request api.ConfigRequest) error {
	if !request.Prune || s.Yes {
		return nil
	}
	found, err := api.DiffConfig.Call(s.ctx, s, request)
	if err != nil || found.Count(api.ConfigRemove) == 0 {
		return err
	}
	for _, change := range found.Changes {
		if change.Action == api.ConfigRemove {
			s.notice("remove %s %s", change.Kind, change.Name)
		}
	}
	return s.confirm("remove %s from the workspace", text.Count(found.Count(api.ConfigRemove), "thing"))
}

func (s *session) describeConfigChanges(found api.ConfigChanges) {
	if len(found.Changes) == 0 {
		s.say("Nothing differs.")
	}
	for _, change := range found.Changes {
		s.say("%-6s  %s %s%s", change.Action, change.Kind, change.Name, when(change.Action == api.ConfigKeep, " (not in the files; --prune removes it)"))
		s.document(change.Diff)
	}
	s.warn(found.Warnings)
}
