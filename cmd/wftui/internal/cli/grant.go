package cli

import (
	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
)

func grantCommand(s *session) *cobra.Command {
	return s.command("grant PRINCIPAL RIGHT PATH", "Give a user or group read, write, publish, manage or audit on a subtree", `
		wftui grant content-authors write /content/site
		wftui grant site-leads manage /content/site
		wftui grant everyone read /content/dam`,
		func(args []string) error {
			return report(s, api.AddGrant, grantOf(args), func(grant api.Grant) {
				s.say("%s may %s %s and all below it.", grant.Principal, grant.Right, grant.Path)
			})
		})
}

func revokeCommand(s *session) *cobra.Command {
	return s.command("revoke PRINCIPAL RIGHT PATH", "Take back a grant, and stronger ones on the same path",
		"wftui revoke content-authors write /content/site",
		func(args []string) error {
			revoked, err := api.RevokeGrant.Call(s.ctx, s, grantOf(args))
			if err != nil {
				return err
			}
			defer s.warn(revoked.Warnings)
			return show(s, revoked, func(revoked api.Revoked) {
				for _, grant := range revoked.Grants {
					s.say("Revoked %s on %s from %s.", grant.Right, grant.Path, grant.Principal)
				}
			})
		})
}

func grantsCommand(s *session) *cobra.Command {
	return listCommand(s, "grants", "List every grant", "wftui grants", listing[api.Grant]{
		empty:   "Nothing has been granted. See 'wftui grant --help'.",
		columns: []string{"PRINCIPAL", "RIGHT", "PATH"},
		row:     func(g api.Grant) []string { return []string{g.Principal, string(g.Right), g.Path} },
		page: func(_ []string, paging api.Paging) (api.Page[api.Grant], error) {
			return api.ListGrants.Call(s.ctx, s, api.SearchRequest{Paging: paging})
		},
	})
}

func grantOf(args []string) api.Grant {
	return api.Grant{Principal: args[0], Right: api.Right(args[1]), Path: args[2]}
}

func (s *session) describeGrants(holder string, grants []api.Grant) {
	part(s, "Grants", grants, func(g api.Grant) []string {
		return []string{string(g.Right), g.Path, when(g.Principal != holder, "through "+g.Principal)}
	})
}

func completeUsers(s *session, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	users, _ := api.ListUsers.Call(s.ctx, s, api.SearchRequest{})
	return offer(users.Items, func(u api.User) (string, string) { return u.Name, u.Email })
}

func completeGroups(s *session, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	groups, _ := api.ListGroups.Call(s.ctx, s, api.SearchRequest{})
	return offer(groups.Items, func(g api.Group) (string, string) { return g.Name, "group" })
}

func completePrincipals(s *session, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	groups, _ := completeGroups(s, typed)
	users, directive := completeUsers(s, typed)
	return append(groups, users...), directive
}
