package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

func userCommand(s *session) *cobra.Command {
	return noun("user", "Manage users, their keys and their absences",
		userAdd(s), peopleImport(s, false), userList(s), userShow(s), userSet(s),
		userSwitch(s, "disable", "Shut a user out, and end their connections", true),
		userSwitch(s, "enable", "Let a disabled user back in", false),
		userRemove(s), userAway(s), userNotify(s), userKey(s))
}

func userAdd(s *session) *cobra.Command {
	var request api.AddUserRequest
	var keyFiles []string
	command := s.command("add NAME", "Add a user", `
		wftui user add reviewer --group legal --email reviewer@example.com --key id_ed25519.pub
		wftui user add asset-steps --service`,
		func(args []string) (err error) {
			request.Name = args[0]
			if request.Keys, err = s.readKeyFiles(keyFiles); err != nil {
				return err
			}
			return report(s, api.AddUser, request, func(user api.User) {
				s.say("Added %s.", phrase(", ", userKind(user)+" "+user.Name, labelled("in ", commas(user.Groups)),
					when(len(user.Keys) > 0, "with "+text.Count(len(user.Keys), "key"))))
			})
		})
	flags := command.Flags()
	flags.StringSliceVar(&request.Groups, "group", nil, "join `GROUP`, which is created if missing; may be repeated")
	flags.StringVar(&request.Email, "email", "", "the `ADDRESS` for notices and reminders")
	flags.StringArrayVar(&keyFiles, "key", nil, "a `FILE` of SSH public keys; may be repeated")
	flags.BoolVar(&request.Service, "service", false, "a service user, for run_as; it cannot sign in")
	flags.BoolVar(&request.Inherit, "inherit", false, "take over what a removed user of this name left behind")
	return command
}

func userKind(user api.User) string { return when(user.Service, "service ") + "user" }

func userState(user api.User) string {
	return phrase(", ", when(user.Service, "service"), when(user.Disabled, "disabled"), describeAbsence(user.Absence))
}

func userList(s *session) *cobra.Command {
	return listCommand(s, "list", "List users and service users", "wftui user list", listing[api.User]{
		columns: []string{"NAME", "EMAIL", "GROUPS", "KEYS", "NOTE"},
		row: func(u api.User) []string {
			return []string{u.Name, u.Email, commas(u.Groups), strconv.Itoa(len(u.Keys)), userState(u)}
		},
		page: func(_ []string, paging api.Paging) (api.Page[api.User], error) {
			return api.ListUsers.Call(s.ctx, s, api.SearchRequest{Paging: paging})
		},
	})
}

func userShow(s *session) *cobra.Command {
	return s.command("show [USER]", "Show a user's groups, keys and rights; by default your own", "wftui user show reviewer",
		func(args []string) error {
			return report(s, api.ShowUser, api.NameRequest{Name: optional(args, 0)}, func(user api.UserDetail) {
				s.facts([]fact{
					{"User", user.Name},
					{"Email", user.Email},
					{"Notices", when(!user.Service, string(user.Notices))},
					{"Note", userState(user.User)},
					{"Groups", commas(user.AllGroups)},
					{"Stands in for", commas(user.StandsInFor)},
				})
				part(s, "Keys", user.Keys, keyRow)
				s.describeGrants(user.Name, user.Grants)
			})
		})
}

func userSet(s *session) *cobra.Command {
	var request api.ChangeUserRequest
	command := s.command("set USER", "Change a user's address or groups", `
		wftui user set reviewer --email legal@example.com
		wftui user set reviewer --group legal-leads --leave legal`,
		func(args []string) error {
			request.Name = args[0]
			return report(s, api.ChangeUser, request, func(user api.User) {
				s.facts([]fact{{"User", user.Name}, {"Email", user.Email}, {"Groups", commas(user.Groups)}})
			})
		})
	emailFlag(command, &request.Email)
	command.Flags().StringSliceVar(&request.Join, "group", nil, "also join `GROUP`, which is created if missing; may be repeated")
	command.Flags().StringSliceVar(&request.Leave, "leave", nil, "leave `GROUP`; may be repeated")
	command.MarkFlagsOneRequired("email", "group", "leave")
	return command
}

// emailFlag leaves address nil unless the flag is given, since an empty one clears it.
func emailFlag(command *cobra.Command, address **string) {
	command.Flags().Func("email", "the new `ADDRESS`; an empty one clears it", func(value string) error {
		*address = &value
		return nil
	})
}

func userSwitch(s *session, verb, short string, disabled bool) *cobra.Command {
	return s.command(verb+" USER", short, "wftui user "+verb+" reviewer", func(args []string) error {
		return report(s, api.ChangeUser, api.ChangeUserRequest{Name: args[0], Disabled: &disabled}, func(user api.User) {
			s.say("The %s %s is %sd.", userKind(user), user.Name, verb)
		})
	})
}

func userRemove(s *session) *cobra.Command {
	return s.command("remove USER", "Remove a user with their keys, tokens and grants", "wftui user remove leaver",
		func(args []string) error {
			user, err := api.ShowUser.Call(s.ctx, s, api.NameRequest{Name: args[0]})
			if err != nil {
				return err
			}
			if err := s.confirm("remove the %s %s with their keys, tokens and grants", userKind(user.User), user.Name); err != nil {
				return err
			}
			return report(s, api.RemoveUser, api.NameRequest{Name: user.Name}, s.describeDeparture)
		})
}

func (s *session) describeDeparture(gone api.Departure) {
	s.say("Removed %s.", gone.Name)
	s.warn(gone.Warnings)
}
