package reminder_test

import (
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/reminder"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail/sink"
)

func TestSendingDeliversWhatWasPreviewed(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.save("threshold_days: 0")
	s.submit("a", "REQ-101")
	s.submit("b", "REQ-101")
	resolved := s.submit("c", "REQ-202")
	s.submit("d", "REQ-303")
	changed := s.submit("e", "REQ-303")
	s.submit("f", "REQ-404")
	previewed := s.preview("")

	s.Decide(s.lawyer, resolved, "")
	s.Decide(s.lawyer, changed, "")
	s.submit("g", "REQ-505")
	s.save("threshold_days: 30")
	s.Restart()
	s.Advance(text.Day)
	sent := call(s, api.SendBatch, api.SendRequest{Batch: previewed.ID, Skip: []string{"REQ-404"}})
	s.wantEmails(sent, "REQ-101 sent a:0 b:0", "REQ-202 resolved c:0", "REQ-303 changed d:0 e:0", "REQ-404 skipped f:0")
	if sent.MailCounts != (api.MailCounts{Sent: 1, Dropped: 3}) {
		t.Errorf("the counts are %+v", sent.MailCounts)
	}
	got, want := s.box.Take()["lawyer@example.com"], previewed.Emails[0]
	if len(got) != 1 || got[0].Subject != want.Subject || got[0].Text != want.Text || got[0].HTML != want.HTML {
		t.Errorf("got %+v, want %+v", got, want.Message)
	}

	_, err := api.SendBatch.Call(t.Context(), s.Admin, api.SendRequest{Batch: previewed.ID})
	wantError(t, err, "already sent")
	s.wantArrivals()
	s.Advance(reminder.Lifetime)
	_, err = api.ShowBatch.Call(t.Context(), s.Admin, api.BatchRequest{ID: previewed.ID})
	wantError(t, err, "there is no batch")
	if log := call(s, api.ListMail, api.ListMailRequest{Rule: "legal"}).Items; len(log) != 1 || log[0].Group != "REQ-101" {
		t.Errorf("the log is %+v", log)
	}
}

func TestAGroupIsRemindedOnceADayUnlessForced(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.save("threshold_days: 0\ntimezone: Asia/Tokyo") // where it is 18:00
	s.submit("a", "REQ-1")
	run := func(force bool) api.Batch {
		return call(s, api.RunRule, api.RunRuleRequest{Rule: "legal", Sending: api.Sending{Force: force}})
	}
	run(false)
	s.submit("b", "REQ-2")
	second := run(false)
	s.wantEmails(second, "REQ-1 repeated a:0", "REQ-2 sent b:0")
	call(s, api.SendBatch, api.SendRequest{Batch: second.ID, Sending: api.Sending{Force: true}})
	s.wantArrivals("lawyer 3")
	s.wantEmails(run(true), "REQ-1 sent a:0", "REQ-2 sent b:0")
	s.Advance(6 * time.Hour)
	s.wantEmails(run(false), "REQ-1 sent a:0", "REQ-2 sent b:0")
}

func TestFailuresAreCountedByEmail(t *testing.T) {
	s := newSite(t, sink.Options{Refuse: func(to string) int { return map[string]int{"bad@example.com": 550, "busy@example.com": 451}[to] }})
	s.submit("a", "")
	for _, c := range []struct {
		to   string
		want api.ReminderState
	}{{"admin", "failed"}, {"bad@example.com", "failed"}, {"bad@example.com, legal", "sent"}, {"busy@example.com", "retrying"}} {
		s.save("threshold_days: 0\nto: [" + c.to + "]")
		batch := call(s, api.RunRule, api.RunRuleRequest{Rule: "legal", Sending: api.Sending{Force: c.want == "retrying"}})
		last := call(s, api.ShowRule, api.RuleRequest{ID: "legal"}).Last
		if email := batch.Emails[0]; email.State != c.want || email.Note == "" || batch.Sent+batch.Failed != 1 || (last.Problem == "") != (c.want == "sent") {
			t.Errorf("to %s: got %+v, and the rule's %+v", c.to, batch, last)
		}
	}
	s.wantArrivals("lawyer 1")
}

func TestATestGoesOnlyToTheCaller(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.save("threshold_days: 0")
	s.submit("a", "")
	request := api.TestReminderRequest{ReminderRequest: api.ReminderRequest{Batch: s.preview("").ID}}
	_, err := api.TestReminder.Call(t.Context(), s.Admin, request)
	wantError(t, err, "admin has no email address")
	s.Address("admin")
	call(s, api.TestReminder, request)
	s.wantArrivals("admin 1")
	s.wantEmails(call(s, api.SendBatch, api.SendRequest{Batch: request.Batch}), "unassigned sent a:0")
}

func TestWithoutAMailServer(t *testing.T) {
	s := &site{Workspace: servicetest.New(t)}
	s.User("lawyer", "legal")
	s.Address("lawyer")
	s.Sync(approval)
	s.save("threshold_days: 0\nschedule: '@daily'")
	s.submit("a", "")
	batch := s.preview("")
	_, err := api.SendBatch.Call(t.Context(), s.Admin, api.SendRequest{Batch: batch.ID})
	wantError(t, err, "smtp:")
	if file := call(s, api.ExportReminder, api.ReminderRequest{Batch: batch.ID}); !strings.Contains(file.EML, "To: <lawyer@example.com>") {
		t.Errorf("got %s", file.EML)
	}
	s.Advance(text.Day)
	if last := call(s, api.ShowRule, api.RuleRequest{ID: "legal"}).Last; !strings.Contains(last.Problem, "smtp:") {
		t.Errorf("the last run is %+v", last)
	}
}

func TestTheScheduleRunsOncePerDayThroughClockChangesAndRestarts(t *testing.T) {
	for start, want := range map[string]string{
		"2027-03-27T00:00:00Z": "27T01:30 28T01:30 29T00:30",
		"2027-10-30T00:00:00Z": "30T00:30 31T00:30 01T01:30",
	} {
		s := newSite(t, sink.Options{})
		s.submit("a", "")
		from, _ := time.Parse(time.RFC3339, start)
		s.Advance(s.Clock.Until(from))
		s.save("schedule: 30 2 * * *\ntimezone: Europe/Berlin")
		var runs []string
		for step := range 3 * 48 {
			if s.Advance(30 * time.Minute); step == 49 || step == 50 {
				s.Restart()
				s.Advance(0)
			}
			if last := call(s, api.ShowRule, api.RuleRequest{ID: "legal"}).Last; last != nil && last.Time.Equal(s.Clock.Now()) {
				runs = append(runs, last.Time.UTC().Format("02T15:04"))
			}
		}
		if got := strings.Join(runs, " "); got != want {
			t.Errorf("it ran at %s, want %s", got, want)
		}
		s.wantArrivals("lawyer 3")
	}
}

func TestAfterDowntimeARuleRunsOnce(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.save("schedule: 0 8 * * *")
	s.submit("a", "")
	s.Clock.Advance(20 * text.Day)
	s.Restart()
	s.save("schedule: 0 8 * * *\ncc: ops@example.com")
	s.preview("")
	s.wantArrivals()
	s.Advance(0)
	s.wantArrivals("lawyer 1", "ops 1")
	if next := call(s, api.ShowRule, api.RuleRequest{ID: "legal"}).Upcoming[0]; s.Clock.Until(next) != 23*time.Hour {
		t.Errorf("the next run is at %v", next)
	}
}

func TestAHeldBatchWaitsForAPerson(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.save("schedule: 0 8 * * *\nhold: true")
	s.submit("a", "")
	s.Advance(8 * text.Day)
	s.Advance(text.Day)
	s.wantArrivals()
	held := call(s, api.ShowRule, api.RuleRequest{ID: "legal"}).Held
	s.wantEmails(call(s, api.SendBatch, api.SendRequest{Batch: held}), "unassigned sent a:9")
	if rule := call(s, api.ShowRule, api.RuleRequest{ID: "legal"}); rule.Held != "" || rule.Last.Sent != 1 {
		t.Errorf("got %+v", rule)
	}
}

func TestABatchForALaterDateWaitsForItOrForAConfirmation(t *testing.T) {
	s := newSite(t, sink.Options{})
	s.save("")
	s.submit("a", "")
	ahead := func() string { return call(s, api.PreviewBatch, api.PreviewRequest{Rule: "legal", At: "8d"}).ID }
	first, second := ahead(), ahead()
	_, err := api.SendBatch.Call(t.Context(), s.Admin, api.SendRequest{Batch: first, Sending: api.Sending{Force: true}})
	wantError(t, err, "as of a later date")
	s.wantArrivals()
	s.wantEmails(call(s, api.SendBatch, api.SendRequest{Batch: first, Early: true}), "unassigned sent a:8")
	s.Advance(8 * 24 * time.Hour)
	s.wantEmails(call(s, api.SendBatch, api.SendRequest{Batch: second}), "unassigned sent a:8")
}
