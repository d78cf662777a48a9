package reminder_test

import (
	"testing"

	"github.com/wftui/wftui/core/api"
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
