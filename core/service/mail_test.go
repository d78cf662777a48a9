package service_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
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
