package reminder_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail/sink"
)

func TestTheThresholdSelectsTasks(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.save("")
	s.submit("spring-sale", "")
	s.Advance(7 * text.Day)
	s.wantEmails(s.preview(""), "unassigned previewed spring-sale:7")
	s.submit("recent", "")
	s.Advance(2 * text.Day)
	s.submit("today", "")

	s.wantEmails(s.preview(`{"thresholdDays": 0}`), "unassigned previewed spring-sale:9 recent:2 today:0")
	s.wantEmails(s.preview(`{"threshold_days": 10}`))
	s.wantEmails(s.preview(""), "unassigned previewed spring-sale:9")
	for _, at := range []string{"5d", "2027-03-15 09:00"} {
		s.wantEmails(call(s, api.PreviewBatch, api.PreviewRequest{Rule: "legal", At: at}), "unassigned previewed spring-sale:14 recent:7")
	}
	s.wantArrivals()
}

func TestGrouping(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.save("threshold_days: 0")
	s.submit("a", "REQ-101")
	claimed := s.submit("c", "REQ-202")
	s.submit("b", "REQ-101")
	call(s, api.Start, api.StartRequest{Model: "publish-approval", Payload: "https://example.com/d", Variables: data.Map{"requestReference": data.Text("REQ-202")}})
	s.wantEmails(s.preview(""), "REQ-101 previewed a:0 b:0", "REQ-202 previewed c:0 d:0")

	s.User("paralegal", "legal")
	s.Address("paralegal")
	_, err := api.ActOnTask.Call(t.Context(), s.lawyer, api.TaskActionRequest{ID: claimed, Action: api.ActionClaim})
	s.Must(err)
	s.wantEmails(call(s, api.RunRule, api.RunRuleRequest{Rule: "legal", Overrides: data.Value(`{"groupBy": "assignee"}`)}), "lawyer sent c:0", "legal sent a:0 b:0 d:0")
	s.wantArrivals("lawyer 2", "paralegal 1")
}

func TestDaysCountFromTheStepOrTheStart(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.Sync(strings.Replace(approval, "{process: noop}", "{participant: administrators}", 1))
	s.save("")
	first := s.submit("a", "")
	s.Advance(8 * text.Day)
	s.wantEmails(s.preview(""))
	s.Decide(s.Admin, first, "")
	s.Advance(text.Day)
	s.wantEmails(s.preview(""))
	s.wantEmails(s.preview(`{"since": "start"}`), "unassigned previewed a:9")
}

func TestARuleFollowsItsStepThroughVersionsAndIgnoresSuspendedWork(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.save("threshold_days: 0")
	s.submit("old", "")
	suspended, _, _ := strings.Cut(s.submit("suspended", ""), ".")
	call(s, api.ControlInstances, api.ControlRequest{Action: api.ActionSuspend, IDs: []string{suspended}})
	s.Sync(strings.Replace(approval, "Legal & Compliance Review", "Legal review", 1))
	s.submit("new", "")
	s.wantEmails(s.preview(""), "unassigned previewed new:0 old:0")
}

func TestRecipients(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.User("intern", "legal")
	s.User("head", "leads")
	s.User("outside", "firm")
	s.Address("head", "firm", "outside")
	call(s, api.ChangeGroup, api.ChangeGroupRequest{Name: "legal", Add: []string{"firm"}})
	s.save("to: [legal, lawyer]\ncc: [ops@example.com, LAWYER@example.com]\ncc_until: 2027-03-09\nescalate: {threshold_days: 9, to: leads}")
	s.submit("a", "")
	expect := func(to, cc []string) {
		t.Helper()
		batch := s.preview("")
		if email := batch.Emails[0]; !slices.Equal(email.To, to) || !slices.Equal(email.Cc, cc) || !slices.Equal(batch.Warnings, []string{"intern has no email address"}) {
			t.Errorf("to %v, cc %v, with warnings %q", email.To, email.Cc, batch.Warnings)
		}
	}
	s.Advance(8*text.Day + 14*time.Hour)
	expect([]string{"firm@example.com", "lawyer@example.com"}, []string{"ops@example.com"})
	s.Advance(10 * time.Hour)
	expect([]string{"firm@example.com", "lawyer@example.com", "head@example.com"}, nil)
}

func TestARulesOwnTemplates(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.save("threshold_days: 0\nsubject: '{{.Group}}: {{.Count}}'\nhtml: |\n  <h1>{{.Group}}</h1>\n")
	s.submit("a", "<R&D>")
	if email := s.preview("").Emails[0]; email.Subject != "<R&D>: 1" || email.HTML != "<h1>&lt;R&amp;D&gt;</h1>\n" || !strings.Contains(email.Text, "Page a") {
		t.Errorf("got %+v", email.Message)
	}
}

func TestBadRulesAreRefusedByLine(t *testing.T) {
	s := newSite(t, sink.Options{})
	for source, want := range map[string]string{
		"id: x\nmodel: publish-approvl":                  `line 2: there is no model "publish-approvl"; did you mean "publish-approval"?`,
		"id: x\nmodel: publish-approval\nstep: legl":     `line 3: the model publish-approval has no task "legl"; did you mean "legal"?`,
		"id: x\nmodel: publish_example":                  "nobody to remind",
		"id: a/b\nmodel: publish-approval":               "line 1: \"a/b\" cannot be a rule's id",
		"model: publish-approval":                        "has no `id`",
		"":                                               "the file is empty",
		legal + "to: [legl]":                             `line 4: there is no user or group "legl"`,
		legal + "to: []":                                 "line 4: name from 1",
		legal + "cc: [a@b@c]":                            "line 4: \"a@b@c\" is not one email address",
		legal + "threshold_day: 3":                       `did you mean "threshold_days"?`,
		legal + "threshold_days: -1":                     "line 4: `threshold_days` cannot be",
		legal + "schedule: 0 8 30 2 *":                   "line 4: the schedule",
		legal + "timezone: Berlin":                       "line 4: \"Berlin\" is not a time zone",
		legal + "cc_until: 01/02/2027":                   "line 4: \"01/02/2027\" is not a date",
		legal + "hold: true":                             "add a `schedule`",
		legal + "since: ever":                            "line 4: `since`",
		legal + "escalate: {threshold_days: 7, to: ops}": "must come after",
		legal + "text: |\n  Hello\n  {{.Nope}}\n":        "line 6: in the template `text`",
	} {
		_, err := api.SaveRule.Call(t.Context(), s.Admin, api.RuleSource{Source: source})
		wantError(t, err, want)
	}
	if rules := call(s, api.ListRules, api.None{}); len(rules) > 0 {
		t.Errorf("%+v was saved", rules)
	}
}

func TestBadOverridesSendNothing(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.save("threshold_days: 0")
	s.submit("a", "")
	for overrides, want := range map[string]string{
		`{"thresholdDay": 1}`:     `did you mean "thresholdDays"?`,
		`{"thresholdDays": "1"}`:  "whole number",
		`{"thresholdDays": 1.5}`:  "whole number",
		`{"thresholdDays": -1}`:   "whole number",
		`{"thresholdDays": null}`: "whole number",
		`{"to": ["nobody"]}`:      `no user or group "nobody"`,
		`{"step": "absent"}`:      `no task "absent"`,
		`[1]`:                     "JSON object",
		`null`:                    "JSON object",
		`{"thresholdDays": 1`:     "JSON object",
	} {
		_, err := api.RunRule.Call(t.Context(), s.Admin, api.RunRuleRequest{Rule: "legal", Overrides: data.Value(overrides)})
		wantError(t, err, want)
	}
	s.wantArrivals()
}

func TestADisabledClaimantsTaskIsInTheGroupsDigest(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.save("threshold_days: 0\ngroup_by: assignee\n")
	servicetest.Call(s.Workspace, s.User("leaver", "legal"), api.ActOnTask, api.TaskActionRequest{ID: s.submit("a", ""), Action: api.ActionClaim})
	s.Address("leaver")
	s.wantEmails(s.preview(""), "leaver previewed a:0")
	call(s, api.ChangeUser, api.ChangeUserRequest{Name: "leaver", Disabled: new(true)})
	s.wantEmails(s.preview(""), "legal previewed a:0")
}

func TestOneRuleOverSeveralModelsSendsEachPersonOneDigest(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.User("both", "legal", "brand")
	s.Address("both")
	call(s, api.SetNotices, api.NoticesRequest{User: "both", Notices: api.NoticesNever})
	s.Sync(`{id: brand, steps: [{participant: brand, due: 1 business day}]}`)
	s.Sync(`{id: other, steps: [{participant: lawyer}]}`)
	s.submit("a", "")
	s.Start(s.Admin, "brand", s.Page("/content/b", "B"))
	s.Start(s.Admin, "other", s.Page("/content/c", "C"))
	s.Advance(8 * text.Day)
	save := func(keys string) { call(s, api.SaveRule, api.RuleSource{Source: "id: legal\n" + keys}) }

	save("model: [publish-approval, brand]")
	s.wantEmails(s.preview(""), "both previewed b:8 a:8", "lawyer previewed a:8")
	save("model: all\noverdue: true")
	overdue := s.preview("")
	s.wantEmails(overdue, "both previewed b:8")
	if email := overdue.Emails[0]; !strings.Contains(email.Text, "was due Tue 2 Mar 2027 09:00 UTC") {
		t.Errorf("the email lacks the due time:\n%s", email.Text)
	}
	save("model: all")
	s.wantEmails(call(s, api.RunRule, api.RunRuleRequest{Rule: "legal"}), "both sent b:8 a:8", "lawyer sent c:8 a:8")
	s.wantArrivals("both 1", "lawyer 1")

	_, err := api.SaveRule.Call(t.Context(), s.Admin, api.RuleSource{Source: "id: legal\nmodel: [brand, brnad]"})
	wantError(t, err, `line 2: there is no model "brnad"`)
}
