package service_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/notify"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/mail/sink"
)

const announcing = `{id: announce, steps: [{process: email, args: {to: [%s], subject: "Live: ${payload}", body: Have a look.}}]}`

func withMailbox(t *testing.T, options sink.Options) (*servicetest.Workspace, *servicetest.Mailbox) {
	box := servicetest.NewMailbox(t, options)
	return servicetest.NewWith(t, servicetest.Options{Configure: box.Configure}), box
}

func announce(w *servicetest.Workspace, to string) api.Instance {
	return w.Start(w.Admin, w.Sync(fmt.Sprintf(announcing, to)), w.Page("/content/news", "News"))
}

func wantDeliveries(w *servicetest.Workspace, want ...string) {
	w.T.Helper()
	var got []string
	for _, d := range servicetest.Call(w, w.Admin, api.ListMail, api.ListMailRequest{}).Items {
		got = append(got, fmt.Sprint(d.Recipient, " ", d.State))
	}
	if !slices.Equal(got, want) {
		w.T.Fatalf("the outbox holds %q, want %q", got, want)
	}
}

func TestAStepsEmailWaitsForAMailServer(t *testing.T) {
	box, configured := servicetest.NewMailbox(t, sink.Options{}), false
	w := servicetest.NewWith(t, servicetest.Options{Configure: func(config *service.Config) {
		if configured {
			box.Configure(config)
		}
	}})
	if instance := announce(w, "web@example.com"); instance.State != "COMPLETED" {
		t.Fatalf("got %+v", instance)
	}
	w.Advance(30 * text.Day)
	backlog := servicetest.Call(w, w.Admin, api.GetStatus, api.None{}).Backlog
	if len(backlog) != 1 || backlog[0].Overdue != 1 || !strings.Contains(backlog[0].Problem, "smtp:") {
		t.Errorf("the backlog is %+v", backlog)
	}

	configured = true
	w.Restart()
	wantDeliveries(w, "web@example.com queued")
	w.Advance(0)
	if got := box.Take()["web@example.com"]; len(got) != 1 || got[0].Subject != "Live: /content/news" {
		t.Errorf("got %+v", got)
	}
	wantDeliveries(w, "web@example.com sent")
}

func TestEachRecipientHasTheirOwnResult(t *testing.T) {
	var busy atomic.Int32
	busy.Store(450)
	w, box := withMailbox(t, sink.Options{Refuse: func(recipient string) int {
		return map[string]int{"bad@example.com": 550, "busy@example.com": int(busy.Load())}[recipient]
	}})
	w.User("editor", "web")
	w.User("writer", "web")
	w.Address("editor")
	announce(w, "bad@example.com, busy@example.com, web, EDITOR@example.com")
	wantDeliveries(w, "bad@example.com failed", "busy@example.com queued", "editor@example.com sent", "writer failed")
	first := box.Take()["editor@example.com"][0]

	busy.Store(0)
	w.Address("writer")
	w.Advance(time.Minute)
	servicetest.Call(w, w.Admin, api.RetryMail, api.MailSelection{IDs: []string{"1"}, Recipient: "writer"})
	servicetest.Call(w, w.Admin, api.DiscardMail, api.MailSelection{All: true})
	wantDeliveries(w, "bad@example.com discarded", "busy@example.com sent", "editor@example.com sent", "writer@example.com sent")
	if later := box.Take(); len(later) != 2 || later["busy@example.com"][0].ID != first.ID {
		t.Errorf("after %+v came %+v", first, later)
	}
}

// unanswered delivers, and then reports the first attempt as a server that hung up would leave it.
type unanswered struct {
	mail.Sender
	answers atomic.Bool
}

func (u *unanswered) Send(ctx context.Context, message mail.Message, recipient string) error {
	err := u.Sender.Send(ctx, message, recipient)
	if !u.answers.Swap(true) {
		return &mail.Failure{Outcome: mail.Unknown, Cause: errors.New("no answer")}
	}
	return err
}

func TestOnlyAPersonResendsWhatMayHaveArrived(t *testing.T) {
	box := servicetest.NewMailbox(t, sink.Options{})
	w := servicetest.NewWith(t, servicetest.Options{Configure: func(config *service.Config) {
		box.Configure(config)
		config.Mail.Sender = &unanswered{Sender: config.Mail.Sender}
	}})
	announce(w, "web@example.com")
	w.Advance(text.Day)
	servicetest.Call(w, w.Admin, api.RetryMail, api.MailSelection{All: true})
	wantDeliveries(w, "web@example.com delivery-unknown")
	servicetest.Call(w, w.Admin, api.RetryMail, api.MailSelection{IDs: []string{"1"}})
	if got := box.Take()["web@example.com"]; len(got) != 2 || got[0].ID != got[1].ID {
		t.Errorf("got %+v", got)
	}
}

const noticing = `{id: noticing, steps: [{title: Review, participant: legal, notify: true, timeout: {after: 3d, notify: leads}}]}`

func TestPeopleHearOfTasksTimeoutsAndTheEnd(t *testing.T) {
	w, box := withMailbox(t, sink.Options{})
	lawyer := w.User("lawyer", "legal")
	w.User("lead", "leads")
	w.Address("lawyer", "leads", "admin")
	expect := func(recipient, subject, body string) {
		t.Helper()
		got := box.Take()
		if len(got) != 1 || len(got[recipient]) != 1 || got[recipient][0].Subject != subject || !strings.Contains(got[recipient][0].Text, body) {
			t.Fatalf("got %+v, want %q with %q for %s", got, subject, body, recipient)
		}
	}
	page := w.Page("/content/sale", "Sale")
	w.Start(w.Admin, w.Sync(noticing), page)
	expect("lawyer@example.com", "New task: Review for Sale", "wftui task show "+w.Inbox(lawyer)[0].ID)
	w.Advance(3 * text.Day)
	expect("leads@example.com", "Overdue: Review for Sale", "waiting 3 days")
	w.Complete(lawyer, "")
	expect("admin@example.com", "Your request is complete: Sale", "by lawyer")

	w.Start(w.Admin, w.Sync(`{id: automatic, steps: [{wait: 1h}]}`), page)
	w.Advance(time.Hour)
	if got := box.Take(); len(got) > 0 {
		t.Errorf("an instance without a task wrote to %v", slices.Collect(maps.Keys(got)))
	}
}

func TestAnInitiatorHearsOfTheEndIfOnlyAChildHadATask(t *testing.T) {
	w, box := withMailbox(t, sink.Options{})
	lawyer, author := w.User("lawyer", "legal"), w.User("author", "administrators")
	w.Address("author")
	expect := func(body string) {
		t.Helper()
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
	w, box := withMailbox(t, sink.Options{})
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
	wantDeliveries(w)
}
