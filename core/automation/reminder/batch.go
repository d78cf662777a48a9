package reminder

import (
	"context"
	"slices"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple Batch Email Item reminded
//msgp:newtime
//msgp:timezone utc

// Lifetime is how long a batch is kept. What was sent stays in the outbox's log.
const Lifetime = 14 * text.Day

// Batch is the emails of one preview.
type Batch struct {
	ID      uint64
	Rule    Rule      // with its overrides
	At      time.Time // the moment that it describes
	Created time.Time
	Size    int
	Sent    time.Time
}

// Email is one group's reminder, frozen.
type Email struct {
	Batch     uint64
	Position  int
	Group     string
	To, Cc    []string
	Missing   []string // who has no address
	Escalated bool
	Items     []Item
	Content   mail.Content

	Fate   Fate
	Letter uint64 // in the outbox, once Fate is Queued
}

// Item is a stalled task.
type Item struct {
	Task, Payload, Title, Holder string
	Days                         int
}

// Fate is what sending made of an email.
type Fate string

// The fates.
const (
	Previewed   Fate = "previewed"
	Queued      Fate = "queued"
	Resolved    Fate = "resolved"    // none of its tasks waits any more
	Changed     Fate = "changed"     // it would now say something else, or go to others
	Repeated    Fate = "repeated"    // its group was reminded that day
	Skipped     Fate = "skipped"     // by the person who sent the batch
	Unaddressed Fate = "unaddressed" // none of its recipients has an address
)

// reminded is the latest email of a rule about a group.
type reminded struct {
	Rule, Group string
	Time        time.Time
	Letter      uint64
}

var (
	batches        = storage.NewTable("reminder batch", func(b *Batch) string { return storage.Ascending(b.ID) })
	expiredBatches = scheduler.Declare(batches, "batches", func(b *Batch) time.Time { return b.Created.Add(Lifetime) })

	emails   = storage.NewTable("reminder email", func(e *Email) string { return emailKey(e.Batch, e.Position) })
	lastSent = storage.NewTable("reminded group", func(r *reminded) string { return storage.Fields(r.Rule) + r.Group })
)

const batchIDs storage.Sequence = "reminder batch"

func emailKey(batch uint64, position int) string {
	return storage.Ascending(batch) + storage.Ascending(uint64(position))
}

// GetBatch returns a batch, or nil.
func GetBatch(r storage.Reader, id uint64) *Batch { return batches.Get(r, storage.Ascending(id)) }

// NoBatch is the error for a batch that does not exist.
func NoBatch(id string) error {
	return fault.NotFound.New("there is no batch %.50q; batches are kept for %s, and 'wftui remind preview' makes one", id, text.Count(int(Lifetime/text.Day), "day"))
}

// Early reports whether the batch was previewed for a time that has yet to come, so that it overstates the waits.
func (b *Batch) Early(now time.Time) bool {
	const clockSkew = time.Minute // between servers
	return b.At.Sub(now) > clockSkew
}

// Emails returns a batch's emails, in order of group.
func (b *Batch) Emails(r storage.Reader) []*Email {
	all := make([]*Email, 0, b.Size)
	for position := range b.Size {
		if email := emails.Get(r, emailKey(b.ID, position)); email != nil {
			all = append(all, email)
		}
	}
	return all
}

// FindEmail returns the email about a group.
func FindEmail(among []*Email, group string) (*Email, error) {
	if i := slices.IndexFunc(among, func(e *Email) bool { return e.Group == group }); i >= 0 {
		return among[i], nil
	}
	groups := make([]string, len(among))
	for i, email := range among {
		groups[i] = email.Group
	}
	return nil, fault.NotFound.New("the batch has no email for the group %.200q%s", group, text.DidYouMean(group, groups))
}

// Freeze stores what Compose wrote for a rule as a new batch.
func Freeze(tx *storage.Tx, rule Rule, composed []*Email, at, now time.Time) *Batch {
	batch := &Batch{ID: batchIDs.Next(tx), Rule: rule, At: at, Created: now, Size: len(composed)}
	batches.Insert(tx, batch)
	for position, email := range composed {
		frozen := *email
		frozen.Batch, frozen.Position = batch.ID, position
		emails.Insert(tx, &frozen)
	}
	return batch
}

// Abandon removes a batch, if there is one with that id that was never sent.
func Abandon(tx *storage.Tx, id uint64) {
	if batch := GetBatch(tx, id); batch != nil && batch.Sent.IsZero() {
		batch.remove(tx)
	}
}

func (b *Batch) remove(tx *storage.Tx) {
	for position := range b.Size {
		emails.Delete(tx, emailKey(b.ID, position))
	}
	batches.Delete(tx, storage.Ascending(b.ID))
	if saved := Rules.Get(tx, b.Rule.ID); saved != nil && saved.Held == b.ID {
		released := *saved
		released.Held = 0
		Rules.Put(tx, &released)
	}
}

func (s *Reminders) forget(ctx context.Context, expired []*Batch) error {
	for _, batch := range expired {
		err := s.DB.Update(ctx, func(tx *storage.Tx) error {
			batch.remove(tx)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
