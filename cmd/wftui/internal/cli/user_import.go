package cli

import (
	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
)

// peopleImport is "user import", or with groups "group import".
func peopleImport(s *session, groups bool) *cobra.Command {
	request := api.ImportPeopleRequest{Groups: groups}
	short, example := "Add and update users from CSV with the columns name, email, groups and keys", "wftui user import team.csv --dry-run"
	if groups {
		short, example = "Add and update groups from CSV with the columns name, email, members and groups", "wftui group import groups.csv"
	}
	command := s.command("import FILE", short, example, func(args []string) (err error) {
		request.Name = fileLabel(args[0])
		if request.Text, err = s.readText(args[0]); err != nil {
			return err
		}
		verb := "Imported"
		if request.DryRun {
			verb = "Would import"
		}
		return report(s, api.ImportPeople, request, func(result api.ImportedPeople) {
			s.say("%s %s.", verb, result.Summary())
			s.warn(result.Warnings)
		})
	})
	command.Flags().BoolVar(&request.DryRun, "dry-run", false, "check and count, but change nothing")
	return command
}
