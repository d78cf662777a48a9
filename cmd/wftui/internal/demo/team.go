package demo

import "github.com/wftui/wftui/core/api"

// The users. Each is named by their role.
const (
	admin          = "admin"
	author         = "author"
	editor         = "editor"
	reviewer       = "reviewer"
	secondReviewer = "second-reviewer"
	counsel        = "counsel"
	headOfLegal    = "head-of-legal"
	designer       = "designer"
	lead           = "lead"
	auditor        = "auditor"
)

var members = []api.AddUserRequest{
	{Name: author, Groups: []string{"content-authors"}},
	{Name: editor, Groups: []string{"content-authors", "translators", "language-leads"}},
	{Name: reviewer, Groups: []string{"reviewers"}},
	{Name: secondReviewer, Groups: []string{"reviewers"}},
	{Name: counsel, Groups: []string{"legal"}},
	{Name: headOfLegal, Groups: []string{"legal", "legal-leads"}},
	{Name: designer, Groups: []string{"brand"}},
	{Name: lead, Groups: []string{"site-leads"}},
	{Name: auditor, Groups: []string{"auditors"}},
}

// Users returns those to switch between, the administrator first.
func Users() []string {
	names := []string{admin}
	for _, member := range members {
		names = append(names, member.Name)
	}
	return names
}

func team(s *script) {
	for _, member := range members {
		member.Email = address(member.Name)
		s.at(beginning, admin, call(api.AddUser, member))
	}
	// The administrator reviews too, so that the first screen is a full inbox.
	s.at(beginning, admin, call(api.ChangeUser, api.ChangeUserRequest{
		Name: admin, Email: new(address(admin)), Join: []string{"reviewers", "legal", "translators", "language-leads"},
	}))
	s.at(beginning, admin, call(api.AddGrant, api.Grant{Principal: "content-authors", Right: api.WriteRight, Path: "/content"}))
	s.at(beginning, admin, call(api.AddGrant, api.Grant{Principal: "reviewers", Right: api.ReadRight, Path: "/content"}))
	for _, grant := range []api.Grant{
		{Principal: "site-leads", Right: api.ManageRight, Path: sitePath},
		{Principal: "site-leads", Right: api.WriteRight, Path: sitePath},
		{Principal: "auditors", Right: api.AuditRight, Path: "/content"},
	} {
		s.at(beginning, admin, call(api.AddGrant, grant))
	}
}

func address(user string) string { return user + "@example.com" }
