package mailqueue

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

const (
	// connections is how many emails are under way at once. Microsoft 365 refuses a fourth.
	connections = 3
	// MaxAttempts lasts about three days of scheduler.Backoff.
	MaxAttempts = 80
)

// deliverer hands letters to the mail server, and records what it answers.
type deliverer struct {
	scheduler.Env
	sender mail.Sender
}

func (c deliverer) deliverAll(ctx context.Context, deliveries []*Delivery) error {
	// Once the server takes nothing more for now, the rest of the batch is not offered.
	var halt atomic.Pointer[error]
	held := make([]*Delivery, len(deliveries))
	var group errgroup.Group
	group.SetLimit(connections)
	for i, delivery := range deliveries {
		group.Go(func() (err error) {
			defer fault.Recover(c.Logger, "the sending of mail", &err)
			letter, err := c.load(delivery)
			if letter == nil || ctx.Err() != nil {
				return err
			}
			if err := c.DB.Room(); err != nil {
				return err
			}
			if halt.Load() != nil {
				held[i] = delivery
				return nil
			}
			failure := c.sender.Send(ctx, letter.Message, delivery.Recipient)
			outcome := mail.OutcomeOf(failure)
			if outcome == mail.Unreachable || outcome == mail.Paced {
				halt.Store(&failure)
			}
			if failure != nil && outcome != mail.Paced {
				c.Logger.Warn("an email was not sent", "email", delivery.Letter, "error", failure)
			}
			return c.record(failure, delivery)
		})
	}
	if err := group.Wait(); err != nil || halt.Load() == nil {
		return err
	}
	return c.record(*halt.Load(), slices.DeleteFunc(held, func(d *Delivery) bool { return d == nil })...)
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

// record commits a result at once, so that a crash repeats only the attempts under way.
func (c deliverer) record(failure error, attempted ...*Delivery) error {
	now := c.Clock.Now()
	return c.DB.Update(context.Background(), func(tx *storage.Tx) error {
		tx.UseReserve()
		for _, delivery := range attempted {
			// It may have been purged meanwhile, or tried by another server while this one was out of touch.
			if stored := Deliveries.Get(tx, delivery.key()); stored != nil && (stored.Attempts == delivery.Attempts || failure == nil) {
				Deliveries.Put(tx, stored.after(failure, now))
			}
		}
		return nil
	})
}

// after returns the delivery as an attempt leaves it.
func (d Delivery) after(failure error, now time.Time) *Delivery {
	outcome := mail.OutcomeOf(failure)
	d.Time, d.Due, d.Problem = now, time.Time{}, ""
	if failure != nil {
		d.Problem = failure.Error()
	}
	if outcome != mail.Paced {
		d.Attempts++
	}
	switch paced, _ := errors.AsType[*mail.Failure](failure); {
	case outcome == mail.Accepted:
		d.State = Sent
	case outcome == mail.Unknown:
		d.State = Unknown
	case d.State == Discarded:
	case outcome == mail.Paced:
		d.Due = now.Add(paced.Wait)
	case outcome == mail.Rejected || d.Attempts >= MaxAttempts:
		d.State = Failed
	default:
		d.Due = now.Add(scheduler.Backoff(d.Attempts))
	}
	return &d
}
