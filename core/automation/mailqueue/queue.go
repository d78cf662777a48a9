package mailqueue

import (
	"context"
	"slices"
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
type Outbox struct {
	*scheduler.Runner[Delivery]
	sender    mail.Sender
	scheduled atomic.Bool
	patience  scheduler.Patience
}

// Run starts an outbox. Sender is nil if no mail server is set.
func Run(setting scheduler.Setting, sender mail.Sender) *Outbox {
	return &Outbox{Runner: dueDeliveries.Run(setting, courier{setting, sender}.deliverAll), sender: sender}
}

// Ready returns ErrNoServer or nil.
func (o *Outbox) Ready() error {
	if o.sender == nil {
		return ErrNoServer
	}
	return nil
}

// Schedule implements agenda.Worker.
func (o *Outbox) Schedule() {
	if o.sender != nil {
		o.scheduled.Store(true)
		o.Runner.Schedule()
	}
}

// CatchUp implements agenda.Worker.
func (o *Outbox) CatchUp(ctx context.Context) (handled bool, err error) {
	if o.sender == nil {
		return false, nil
	}
	return o.Runner.CatchUp(ctx)
}

// Waiter is held until the first attempts that it caused are over. An engine.WorkGroup is one.
type Waiter interface {
	Hold()
	Release()
}

// Post is the outbox as one transaction uses it.
type Post struct {
	Outbox   *Outbox
	Tx       *storage.Tx
	Now      time.Time
	Waiter   Waiter // nil leaves the sending to the schedule
	Priority storage.Priority
	// Aside marks mail that nobody asked for as such. Where the schedule would go on sending it, the
	// Waiter is held only briefly.
	Aside bool
}

// NewMessage gives content its headers. The id's domain is fixed, so that it outlasts any change of settings.
func NewMessage(content mail.Content, audience Audience, now time.Time) mail.Message {
	return mail.Message{ID: uuid.NewString() + "@wftui.invalid", Date: now, To: audience.To, Cc: audience.Cc, Content: content}
}

// Queue stores a letter and returns its id. Those missing from the audience get a failed delivery.
func (p Post) Queue(origin Origin, content mail.Content, audience Audience) uint64 {
	letter := &Letter{ID: letterIDs.Next(p.Tx), Message: NewMessage(content, audience, p.Now)}
	letters.Insert(p.Tx, letter)
	p.address(Delivery{Letter: letter.ID, Subject: content.Subject, Origin: origin}, audience)
	return letter.ID
}

// address adds deliveries like a pattern, for those of an audience who have none.
func (p Post) address(pattern Delivery, audience Audience) {
	for _, address := range slices.Concat(audience.To, audience.Cc) {
		delivery := pattern
		if delivery.Recipient = address; Deliveries.Get(p.Tx, delivery.key()) == nil {
			p.enqueue(delivery)
		}
	}
	for _, missing := range audience.Missing {
		delivery := pattern
		delivery.Recipient, delivery.Unaddressed = missing.Name, true
		delivery.State, delivery.Time, delivery.Problem = Failed, p.Now, missing.String()
		Deliveries.Put(p.Tx, &delivery)
	}
}

func (p Post) enqueue(delivery Delivery) {
	delivery.State, delivery.Time, delivery.Due, delivery.Attempts, delivery.Problem = Queued, p.Now, p.Now, 0, ""
	Deliveries.Put(p.Tx, &delivery)
	if p.Waiter != nil && p.Outbox.sender != nil {
		p.Tx.After(func() {
			p.Waiter.Hold()
			done := p.Waiter.Release
			if p.Aside && p.Outbox.scheduled.Load() {
				done = p.Outbox.patience.Limit(p.Outbox.Clock, done)
			}
			p.Outbox.Rush(delivery.key(), p.Priority, done)
		})
	}
}

// Retry queues a delivery again, with the same Message-ID. A name is looked up anew.
func (p Post) Retry(delivery *Delivery) {
	if !delivery.Unaddressed {
		p.enqueue(*delivery)
		return
	}
	Deliveries.Delete(p.Tx, delivery.key())
	p.address(Delivery{Letter: delivery.Letter, Subject: delivery.Subject, Origin: delivery.Origin},
		Resolve(p.Tx, []string{delivery.Recipient}, nil))
}

// Discard gives a delivery up. It stays in the log.
func (p Post) Discard(delivery *Delivery) {
	discarded := *delivery
	discarded.State, discarded.Time, discarded.Due = Discarded, p.Now, time.Time{}
	Deliveries.Put(p.Tx, &discarded)
}
