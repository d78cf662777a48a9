package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func groupCommand(s *session) *cobra.Command {
	return noun("group", "Manage groups and their members",
		groupAdd(s), peopleImport(s, true), groupList(s), groupShow(s), groupSet(s), groupRemove(s))
}

func groupAdd(s *session) *cobra.Command {
	var request api.AddGroupRequest
	command := s.command("add NAME", "Add a group", `
		wftui group add legal --email legal@example.com --member reviewer
		wftui group add legal-leads --group legal`,
		func(args []string) error {
			request.Name = args[0]
			return report(s, api.AddGroup, request, func(group api.Group) {
				s.say("Added %s.", phrase(", ", "group "+group.Name, labelled("in ", commas(group.Groups)), labelled("with ", commas(group.Members))))
			})
		})
	flags := command.Flags()
	flags.StringVar(&request.Email, "email", "", "the `ADDRESS` of the group's mailing list")
	flags.StringSliceVar(&request.Members, "member", nil, "a user or group, `PRINCIPAL`, to put in it; may be repeated")
	flags.StringSliceVar(&request.Groups, "group", nil, "nest it in `GROUP`, which is created if missing; may be repeated")
	return command
}

func groupList(s *session) *cobra.Command {
	return listCommand(s, "list", "List groups", "wftui group list", listing[api.Group]{
		columns: []string{"NAME", "MEMBERS", "EMAIL", "IN"},
		row: func(g api.Group) []string {
			return []string{g.Name, strconv.Itoa(len(g.Members)), g.Email, commas(g.Groups)}
		},
		page: func(_ []string, paging api.Paging) (api.Page[api.Group], error) {
			return api.ListGroups.Call(s.ctx, s, api.SearchRequest{Paging: paging})
		},
	})
}

func groupShow(s *session) *cobra.Command {
	return s.command("show GROUP", "Show a group's members and rights", "wftui group show legal", func(args []string) error {
		return report(s, api.ShowGroup, api.NameRequest{Name: args[0]}, func(group api.GroupDetail) {
			s.facts(append(groupFacts(group.Group), fact{"People", commas(group.People)}))
			s.describeGrants(group.Name, group.Grants)
		})
	})
}

func groupFacts(group api.Group) []fact {
	return []fact{{"Group", group.Name}, {"Email", group.Email}, {"In", commas(group.Groups)}, {"Members", commas(group.Members)}}
}

func groupSet(s *session) *cobra.Command {
	var request api.ChangeGroupRequest
	command := s.command("set GROUP", "Change a group's address or members", `
		wftui group set legal --add reviewer --add legal-leads
		wftui group set legal --remove leaver --email ""`,
		func(args []string) error {
			request.Name = args[0]
			return report(s, api.ChangeGroup, request, func(group api.Group) { s.facts(groupFacts(group)) })
		})
	emailFlag(command, &request.Email)
	command.Flags().StringSliceVar(&request.Add, "add", nil, "put in a user or group, `PRINCIPAL`; may be repeated")
	command.Flags().StringSliceVar(&request.Remove, "remove", nil, "take out a user or group, `PRINCIPAL`; may be repeated")
	command.MarkFlagsOneRequired("email", "add", "remove")
	return command
}

func groupRemove(s *session) *cobra.Command {
	return s.command("remove GROUP", "Remove a group with its grants; its members stay", "wftui group remove legal",
		func(args []string) error {
			request := api.NameRequest{Name: args[0]}
			group, err := api.ShowGroup.Call(s.ctx, s, request)
			if err != nil {
				return err
			}
			if err := s.confirm("remove the group %s (%s) with its grants", group.Name, text.Count(len(group.Members), "member")); err != nil {
				return err
			}
			return report(s, api.RemoveGroup, request, s.describeDeparture)
		})
}
