package reminder

import (
	"context"
	"time"

	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/automation/mailtemplate"
	"github.com/wftui/wftui/core/automation/notify"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/storage"
)

// Reminders is what rules work with.
type Reminders struct {
	scheduler.Env
	notify.Describer
	Outbox    *mailqueue.Outbox
	Templates *mailtemplate.Set
}

// Run starts the workers that run rules on their schedules, and that remove old batches.
func (s *Reminders) Run() (rules, expiry scheduler.Worker) {
	return dueRules.Run(s.Env, s.runDue), expiredBatches.Run(s.Env, s.forget)
}

func (s *Reminders) runDue(ctx context.Context, due []*Saved) error {
	for _, saved := range due {
		if err := s.runOccurrence(ctx, saved); err != nil {
			return err
		}
	}
	return nil
}

// runOccurrence commits the emails together with the move to the next occurrence, so each occurrence
// runs once whenever the process stops. All that were missed meanwhile count as this one.
func (s *Reminders) runOccurrence(ctx context.Context, due *Saved) error {
	now := s.Clock.Now()
	var composed []*Email
	failure := s.DB.View(func(r storage.Reader) (err error) {
		composed, err = s.Compose(r, due.Rule, now)
		return err
	})
	if fault.CodeOf(failure) == fault.Internal {
		return failure
	}
	return s.DB.Update(ctx, func(tx *storage.Tx) error {
		current := Rules.Get(tx, due.Rule.ID)
		if current == nil || current.Source != due.Source || !current.Next.Equal(due.Next) {
			return nil // saved or deleted meanwhile, and due again if need be
		}
		ran := *current
		ran.Next, ran.Last, ran.Held = due.Rule.Next(now), Run{Time: now}, 0
		Abandon(tx, current.Held)
		if failure == nil && len(composed) > 0 {
			failure = tx.Try(func() error { return s.dispatch(tx, &ran, composed, now) })
		}
		if failure != nil {
			ran.Last = Run{Time: now, Problem: failure.Error()}
			tx.After(func() { s.Logger.Warn("a reminder failed", "rule", due.Rule.ID, "error", failure) })
		}
		Rules.Put(tx, &ran)
		return nil
	})
}

func (s *Reminders) dispatch(tx *storage.Tx, saved *Saved, composed []*Email, now time.Time) error {
	batch := Freeze(tx, saved.Rule, composed, now, now)
	if saved.Last.Batch = batch.ID; saved.Rule.Hold {
		saved.Held = batch.ID
		return nil
	}
	return Send(mailqueue.Writer{Outbox: s.Outbox, Tx: tx, Now: now}, batch, Sending{})
}
