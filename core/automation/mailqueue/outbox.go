package mailqueue

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

// ErrNoServer says what to set.
var ErrNoServer = fault.Conflict.New("no mail server is set; add `smtp: {host: mail.example.com, from: wf@example.com}` to wftui.yaml in the workspace")

// Outbox queues letters and sends them. Without a sender they stay queued.
type Outbox struct{ emails, posts *courier }

// courier works off the deliveries of one sender.
type courier struct {
	*scheduler.Processor[Delivery]
	sender    mail.Sender // nil if none is set
	scheduled atomic.Bool
	waitLimit scheduler.WaitLimit
}

// Run starts an outbox. Server is nil if no mail server is set, and webhooks if no webhook is.
func Run(env scheduler.Env, server, webhooks mail.Sender) *Outbox {
	return &Outbox{
		emails: &courier{Processor: dueEmails.Run(env, deliverer{env, server}.deliverAll), sender: server},
		posts:  &courier{Processor: duePosts.Run(env, deliverer{env, webhooks}.deliverAll), sender: webhooks},
	}
}

// Ready returns ErrNoServer or nil.
func (o *Outbox) Ready() error {
	if o.emails.sender == nil {
		return ErrNoServer
	}
	return nil
}

// ReadyFor says why a delivery cannot even be tried, or returns nil.
func (o *Outbox) ReadyFor(d *Delivery) error {
	switch {
	case !d.Webhook:
		return o.Ready()
	case o.posts.sender == nil:
		return fault.Conflict.New("no webhook is set; see `webhooks` in wftui.yaml")
	default:
		return nil
	}
}

func (o *Outbox) courierOf(d *Delivery) *courier {
	if d.Webhook {
		return o.posts
	}
	return o.emails
}

// Workers returns what sends in the background.
func (o *Outbox) Workers() []scheduler.Worker { return []scheduler.Worker{o.emails, o.posts} }

// Schedule implements scheduler.Worker.
func (c *courier) Schedule() {
	if c.sender != nil {
		c.scheduled.Store(true)
		c.Processor.Schedule()
	}
}

// CatchUp implements scheduler.Worker.
func (c *courier) CatchUp(ctx context.Context) (handled bool, err error) {
	if c.sender == nil {
		return false, nil
	}
	return c.Processor.CatchUp(ctx)
}

// Close implements scheduler.Worker.
func (c *courier) Close() {
	c.Processor.Close()
	if c.sender != nil {
		c.sender.Close()
	}
}

// Waiter is held until the first attempts that it caused are over. An engine.WorkGroup is one.
type Waiter interface {
	Hold()
	Release()
}

// Writer changes the outbox within one transaction.
type Writer struct {
	Outbox   *Outbox
	Tx       *storage.Tx
	Now      time.Time
	Waiter   Waiter // nil leaves the sending to the schedule
	Priority storage.Priority
	// Incidental marks mail that is a side effect of a request, such as a notice. In a process that
	// sends mail in the background, the Waiter is then held for a few seconds at most.
	Incidental bool
}

// NewMessage gives content its headers. The id's domain is fixed, so that it outlasts any change of settings.
func NewMessage(content mail.Content, audience Audience, now time.Time) mail.Message {
	return mail.Message{ID: uuid.NewString() + "@wftui.invalid", Date: now, To: audience.To, Cc: audience.Cc, Content: content}
}

// Queue stores a letter and returns its id. Those missing from the audience get a failed delivery.
func (w Writer) Queue(origin Origin, content mail.Content, audience Audience) uint64 {
	letter := &Letter{ID: letterIDs.Next(w.Tx), Message: NewMessage(content, audience, w.Now)}
	letters.Insert(w.Tx, letter)
	w.address(Delivery{Letter: letter.ID, Subject: content.Subject, Origin: origin}, audience)
	return letter.ID
}

// address gives each recipient who has no delivery yet a copy of the pattern.
func (w Writer) address(pattern Delivery, audience Audience) {
	for _, address := range slices.Concat(audience.To, audience.Cc) {
		delivery := pattern
		delivery.Recipient = address
		if Deliveries.Get(w.Tx, delivery.key()) == nil {
			w.enqueue(delivery)
		}
	}
	if audience.Channel != "" {
		delivery := pattern
		delivery.Recipient, delivery.Webhook = audience.Channel, true
		w.enqueue(delivery)
	}
	for _, missing := range audience.Missing {
		delivery := pattern
		delivery.Recipient, delivery.Unaddressed = missing.Name, true
		delivery.State, delivery.Time, delivery.Problem = Failed, w.Now, missing.String()
		Deliveries.Put(w.Tx, &delivery)
	}
}

func (w Writer) enqueue(delivery Delivery) {
	delivery.State, delivery.Time, delivery.Due, delivery.Attempts, delivery.Problem = Queued, w.Now, w.Now, 0, ""
	Deliveries.Put(w.Tx, &delivery)
	if courier := w.Outbox.courierOf(&delivery); w.Waiter != nil && courier.sender != nil {
		w.Tx.After(func() {
			w.Waiter.Hold()
			courier.Rush(delivery.key(), w.Priority, w.limitWait(courier, w.Waiter.Release))
		})
	}
}

// limitWait keeps a slow mail server from holding up a command that did not ask for mail. Without a
// schedule nothing else would send it, so the command waits longer.
func (w Writer) limitWait(c *courier, release func()) (done func()) {
	switch {
	case !w.Incidental:
		return release
	case c.scheduled.Load():
		return c.waitLimit.Wrap(c.Clock, release)
	}
	release = sync.OnceFunc(release)
	timer := c.Clock.AfterFunc(time.Minute, release)
	return func() {
		timer.Stop()
		release()
	}
}

// Retry queues a delivery again, with the same Message-ID. A name is looked up anew.
func (w Writer) Retry(delivery *Delivery) {
	if !delivery.Unaddressed {
		w.enqueue(*delivery)
		return
	}
	Deliveries.Delete(w.Tx, delivery.key())
	w.address(Delivery{Letter: delivery.Letter, Subject: delivery.Subject, Origin: delivery.Origin},
		Resolve(w.Tx, []string{delivery.Recipient}, nil))
}

// Discard gives a delivery up. It stays in the log.
func (w Writer) Discard(delivery *Delivery) {
	discarded := *delivery
	discarded.State, discarded.Time, discarded.Due = Discarded, w.Now, time.Time{}
	Deliveries.Put(w.Tx, &discarded)
}
