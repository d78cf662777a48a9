package mailqueue_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory/memtest"
)

// server answers by the recipient's name, and notes the Message-ID of each attempt.
type server struct {
	mu       sync.Mutex
	attempts map[string][]string
}

func (s *server) Close() {}

func (s *server) Send(_ context.Context, message mail.Message, recipient string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	name, _, _ := strings.Cut(recipient, "@")
	s.attempts[name] = append(s.attempts[name], message.ID)
	outcome, fails := map[string]mail.Outcome{"busy": mail.Deferred, "gone": mail.Rejected, "silent": mail.Unknown}[name]
	if fails {
		return &mail.Failure{Outcome: outcome, Cause: errors.New("the mailbox is " + name)}
	}
	return nil
}

type rig struct {
	memtest.DB
	t      *testing.T
	clock  *clockwork.FakeClock
	server *server
	outbox *mailqueue.Outbox
}

func newRig(t *testing.T) *rig {
	r := &rig{DB: memtest.Open(t), t: t, clock: clockwork.NewFakeClockAt(time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)), server: &server{attempts: map[string][]string{}}}
	r.outbox = mailqueue.Run(scheduler.Env{DB: r.DB.DB, Clock: r.clock, Logger: slog.New(slog.DiscardHandler)}, r.server, nil)
	for _, worker := range r.outbox.Workers() {
		t.Cleanup(worker.Close)
	}
	return r
}

func (r *rig) change(change func(mailqueue.Writer)) {
	r.Write(func(tx *storage.Tx) { change(mailqueue.Writer{Outbox: r.outbox, Tx: tx, Now: r.clock.Now()}) })
}

func (r *rig) queue(to ...string) (letter uint64) {
	r.change(func(w mailqueue.Writer) {
		letter = w.Queue(mailqueue.Origin{}, mail.Content{Subject: "Hello"}, mailqueue.Resolve(w.Tx, to, nil))
	})
	return letter
}

func (r *rig) advance(d time.Duration) {
	r.clock.Advance(d)
	_, err := r.outbox.Workers()[0].CatchUp(r.t.Context())
	r.Must(err)
}

func (r *rig) expect(letter uint64, want string) {
	r.t.Helper()
	var states []string
	r.Read(func(view storage.Reader) {
		for _, d := range mailqueue.Of(view, letter) {
			states = append(states, fmt.Sprint(strings.TrimSuffix(d.Recipient, "@example.com"), " ", d.State))
		}
	})
	if got := strings.Join(states, ", "); got != want {
		r.t.Fatalf("the deliveries are %q, want %q", got, want)
	}
}

func TestOnlyADeferredDeliveryIsTriedAgainUntilItsAttemptsRunOut(t *testing.T) {
	r := newRig(t)
	letter := r.queue("busy@example.com", "fine@example.com", "gone@example.com", "silent@example.com")
	r.advance(0)
	r.advance(time.Second)
	r.expect(letter, "busy queued, fine sent, gone failed, silent delivery-unknown")
	if len(r.server.attempts["busy"]) != 1 {
		t.Error("an attempt came before its backoff had passed")
	}
	for range 2 * mailqueue.MaxAttempts {
		r.advance(time.Hour)
	}
	r.expect(letter, "busy failed, fine sent, gone failed, silent delivery-unknown")
	for name, want := range map[string]int{"busy": mailqueue.MaxAttempts, "fine": 1, "gone": 1, "silent": 1} {
		if ids := r.server.attempts[name]; len(ids) != want || ids[len(ids)-1] != r.server.attempts["fine"][0] {
			t.Errorf("%s had the attempts %v, want %d with the letter's one id", name, ids, want)
		}
	}
}

func TestARetryLooksANameUpAgain(t *testing.T) {
	r := newRig(t)
	r.Must(r.Update(t.Context(), func(tx *storage.Tx) error { return access.Add(tx, "ann", access.User) }))
	letter := r.queue("ann", "Fine@example.com", "fine@example.com")
	r.advance(0)
	r.expect(letter, "Fine sent, ann failed")
	r.Must(r.Update(t.Context(), func(tx *storage.Tx) error { return access.SetEmail(tx, "ann", "ann@example.com") }))
	r.change(func(w mailqueue.Writer) { w.Retry(mailqueue.Of(w.Tx, letter)[1]) })
	r.advance(0)
	r.expect(letter, "Fine sent, ann sent")
}

func TestALetterCanBeDeletedOnlyOnceEveryDeliveryIsSettled(t *testing.T) {
	r := newRig(t)
	letter := r.queue("busy@example.com", "fine@example.com")
	remove := func(tx *storage.Tx) { mailqueue.Delete(tx, letter) }
	r.advance(0)
	r.Write(remove)
	r.change(func(w mailqueue.Writer) { w.Discard(mailqueue.Of(w.Tx, letter)[0]) })
	r.advance(time.Hour)
	r.expect(letter, "busy discarded, fine sent")
	r.Write(remove)
	r.expect(letter, "")
	r.Read(func(view storage.Reader) {
		if mailqueue.Get(view, letter) != nil || mailqueue.Count(view, mailqueue.Sent) != 0 {
			t.Error("the letter is still stored, or counted")
		}
	})
}
