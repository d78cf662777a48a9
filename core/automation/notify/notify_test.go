package notify_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/notify"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/mail/sink"
)

const noticing = `{id: noticing, steps: [{title: Review, participant: legal, timeout: {after: 3d, notify: leads}}]}`

func withMailbox(t *testing.T) (*servicetest.Workspace, *servicetest.Mailbox) {
	box := servicetest.NewMailbox(t, sink.Options{})
	return servicetest.NewWith(t, servicetest.Options{Configure: box.Configure}), box
}

func TestPeopleHearOfTasksTimeoutsAndTheEnd(t *testing.T) {
	w, box := withMailbox(t)
	lawyer := w.User("lawyer", "legal")
	w.User("lead", "leads")
	w.Address("lawyer", "leads", "admin")
	expect := func(recipient, subject, body string) {
		t.Helper()
		w.Advance(notify.Quiet)
		got := box.Take()
		if len(got) != 1 || len(got[recipient]) != 1 || got[recipient][0].Subject != subject || !strings.Contains(got[recipient][0].Text, body) {
			t.Fatalf("got %+v, want %q with %q for %s", got, subject, body, recipient)
		}
	}
	page := w.Page("/content/sale", "Sale")
	w.Start(w.Admin, w.Sync(noticing), page)
	expect("lawyer@example.com", "New task: Review for Sale", "wftui open "+w.Inbox(lawyer)[0].ID)
	w.Advance(3 * text.Day)
	expect("leads@example.com", "Overdue: Review for Sale", "waiting 3 days")
	w.Complete(lawyer, "")
	expect("admin@example.com", "Your request is complete: Sale", "by lawyer")

	w.Start(w.Admin, w.Sync(`{id: automatic, steps: [{wait: 1h}]}`), page)
	w.Advance(time.Hour)
	w.Advance(notify.Quiet)
	if got := box.Take(); len(got) > 0 {
		t.Errorf("an instance without a task wrote to %v", slices.Collect(maps.Keys(got)))
	}
}

func TestAnInitiatorHearsOfTheEndIfOnlyAChildHadATask(t *testing.T) {
	w, box := withMailbox(t)
	lawyer, author := w.User("lawyer", "legal"), w.User("author", "administrators")
	w.Address("author")
	expect := func(body string) {
		t.Helper()
		w.Advance(notify.Quiet)
		if got := box.Take()["author@example.com"]; len(got) != 1 || !strings.Contains(got[0].Text, body) {
			t.Fatalf("got %+v, want one email with %q", got, body)
		}
	}
	w.Sync(`{id: inner, steps: [{participant: legal, approval: false}]}`)
	w.Sync(`{id: middle, steps: [{container: inner}]}`)
	outer, page := w.Sync(`{id: outer, steps: [{container: middle}]}`), w.Page("/content/sale", "Sale")
	w.Start(author, outer, page)
	w.Complete(lawyer, "")
	expect("by lawyer")

	stopped := w.Start(author, outer, page)
	servicetest.Call(w, w.Admin, api.ControlInstances, api.ControlRequest{Action: api.ActionTerminate, IDs: []string{stopped.ID}})
	expect("Your request was stopped")

	w.Sync(`{id: inner, steps: [{wait: 1h}]}`)
	w.Start(author, outer, page)
	w.Advance(time.Hour)
	if got := box.Take(); len(got) > 0 {
		t.Errorf("a family without a task wrote %+v", got)
	}
}

func TestABulkRunSendsADigest(t *testing.T) {
	w, box := withMailbox(t)
	w.User("lawyer", "legal")
	w.Address("lawyer", "admin")
	run := api.StartRunRequest{RunPlan: api.RunPlan{Model: w.Sync(noticing), InFlight: 1000}}
	open := func(tasks int) {
		run.Paths = nil
		for i := range tasks {
			run.Paths = append(run.Paths, w.Page(fmt.Sprintf("/content/run%d/page%d", tasks, i), "Page"))
		}
		servicetest.Call(w, w.Admin, api.StartRun, run)
	}
	expect := func(subjects ...string) {
		t.Helper()
		var got []string
		for _, message := range slices.Concat(slices.Collect(maps.Values(box.Take()))...) {
			got = append(got, message.Subject)
		}
		if !slices.Equal(got, subjects) {
			t.Fatalf("got %q, want %q", got, subjects)
		}
	}
	open(mail.MaxItems + 10)
	w.Advance(notify.Quiet)
	expect("210 new tasks")
	open(2)
	w.Restart()
	w.Advance(notify.Quiet)
	expect()
	w.Advance(notify.Interval)
	expect("2 new tasks")

	w.Advance(notify.Interval)
	open(3)
	w.Restart() // a lone command sends its digest as it ends
	expect("3 new tasks")
	servicetest.Call(w, w.Admin, api.ControlInstances, api.ControlRequest{Action: api.ActionTerminate, All: true})
	expect()
}

func TestNoticesAreNotKeptWithoutAMailServer(t *testing.T) {
	w := servicetest.New(t)
	lawyer := w.User("lawyer", "legal")
	w.Address("lawyer", "admin")
	w.Start(w.Admin, w.Sync(noticing), w.Page("/content/sale", "Sale"))
	w.Complete(lawyer, "")
	if kept := servicetest.Call(w, w.Admin, api.ListMail, api.ListMailRequest{}).Items; len(kept) > 0 {
		t.Errorf("the outbox holds %+v", kept)
	}
}
