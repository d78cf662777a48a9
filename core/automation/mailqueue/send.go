package mailqueue

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

const (
	connections = 4
	// MaxAttempts lasts about three days of scheduler.Backoff.
	MaxAttempts = 80
)

// deliverer hands letters to the mail server, and records what it answers.
type deliverer struct {
	scheduler.Env
	sender mail.Sender
}

func (c deliverer) deliverAll(ctx context.Context, deliveries []*Delivery) error {
	// Once the server is found unreachable, the rest of the batch does not wait for it again.
	var unreachable atomic.Pointer[error]
	var group errgroup.Group
	group.SetLimit(connections)
	for _, delivery := range deliveries {
		group.Go(func() error {
			letter, err := c.load(delivery)
			if letter == nil || ctx.Err() != nil {
				return err
			}
			if err := c.DB.Room(); err != nil {
				return err
			}
			if earlier := unreachable.Load(); earlier != nil {
				return c.record(delivery, *earlier)
			}
			failure := c.sender.Send(ctx, letter.Message, delivery.Recipient)
			if mail.OutcomeOf(failure) == mail.Unreachable {
				unreachable.Store(&failure)
			}
			return c.record(delivery, failure)
		})
	}
	return group.Wait()
}

// load returns nil if the delivery has been discarded or tried since its batch was read.
func (c deliverer) load(delivery *Delivery) (letter *Letter, err error) {
	err = c.DB.View(func(r storage.Reader) error {
		if current := Deliveries.Get(r, delivery.key()); current != nil && current.State == Queued && !current.Due.After(c.Clock.Now()) {
			letter = Get(r, delivery.Letter)
		}
		return nil
	})
	return letter, err
}

// record commits each result by itself, so that a crash repeats only the attempts under way.
func (c deliverer) record(attempted *Delivery, failure error) error {
	now := c.Clock.Now()
	return c.DB.Update(context.Background(), func(tx *storage.Tx) error {
		tx.UseReserve()
		stored := Deliveries.Get(tx, attempted.key())
		if stored == nil {
			return nil // it was discarded and purged during the attempt
		}
		d := *stored
		if d.Attempts != attempted.Attempts && failure != nil {
			return nil // another server has tried since, while this one was out of touch
		}
		d.Attempts++
		d.Time, d.Due, d.Problem = now, time.Time{}, ""
		switch outcome := mail.OutcomeOf(failure); {
		case outcome == mail.Accepted:
			d.State = Sent
		case outcome == mail.Unknown:
			d.State = Unknown
		case d.State == Discarded:
		case outcome == mail.Rejected || d.Attempts >= MaxAttempts:
			d.State = Failed
		default:
			d.Due = now.Add(scheduler.Backoff(d.Attempts))
		}
		if failure != nil {
			d.Problem = failure.Error()
			tx.After(func() { c.Logger.Warn("an email was not sent", "email", d.Letter, "state", d.State, "error", failure) })
		}
		Deliveries.Put(tx, &d)
		return nil
	})
}
