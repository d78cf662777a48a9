package reminder_test

import (
	"fmt"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/mail/sink"
)

func TestNobodyIsRemindedOfWhatTheyMayNotSee(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.Sync("id: request\nstarters: [everyone]\nsteps: [{participant: legal}]")
	for _, name := range []string{"hr", "shop"} {
		author := s.User(name)
		s.Address(name)
		call(s, api.AddGrant, api.Grant{Principal: name, Right: "write", Path: "/content/" + name})
		s.Start(author, "request", s.Page("/content/"+name+"/"+name+"-page", name))
	}
	call(s, api.SaveRule, api.RuleSource{Source: "{id: legal, model: request, threshold_days: 0, cc: [$initiator]}"})
	s.wantEmails(s.preview(""), "unassigned previewed hr-page:0 shop-page:0", "unassigned for hr previewed hr-page:0", "unassigned for shop previewed shop-page:0")

	call(s, api.AddGrant, api.Grant{Principal: "hr", Right: "read", Path: "/content"})
	call(s, api.RevokeGrant, api.Grant{Principal: "shop", Right: "read", Path: "/content/shop"})
	s.wantEmails(call(s, api.RunRule, api.RunRuleRequest{Rule: "legal"}), "unassigned sent hr-page:0 shop-page:0")
	s.wantArrivals("hr 1", "lawyer 1")
}

func TestRemindersGoToThoseWhoCanActNow(t *testing.T) {
	s := newSite(t, sink.Options{})
	voter, author, away := s.User("voter", "legal"), s.User("author", "legal"), s.User("away", "web")
	s.User("deputy", "web")
	s.Address("voter", "author", "away", "deputy")
	call(s, api.AddGrant, api.Grant{Principal: "author", Right: "write", Path: "/content"})
	s.Sync("{id: pair, starters: [everyone], steps: [{participant: legal, approvals: 2, notify: false}, {process: activate}]}")
	s.Start(author, "pair", s.Page("/content/a", "A"))
	s.Complete(voter, "")
	s.Start(s.Admin, s.Sync("{id: single, steps: [{participant: away, notify: false}]}"), s.Page("/content/b", "B"))
	servicetest.Call(s.Workspace, away, api.SetAbsence, api.AbsenceRequest{Substitute: "deputy", Until: "1w"})

	for i, c := range []struct {
		keys string
		want []string
	}{
		{"model: pair", []string{"lawyer 1"}},
		{"model: pair, to: [legal]", []string{"lawyer 1"}},
		{"model: single", []string{"away 1", "deputy 1"}},
		{"model: all", []string{"away 1", "deputy 1", "lawyer 1"}},
	} {
		rule := call(s, api.SaveRule, api.RuleSource{Source: fmt.Sprintf("{id: r%d, threshold_days: 0, %s}", i, c.keys)})
		call(s, api.RunRule, api.RunRuleRequest{Rule: rule.ID})
		s.wantArrivals(c.want...)
	}
}
