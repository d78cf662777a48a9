package reminder

import (
	"cmp"
	"slices"
	"time"

	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

// Sending says how to send a batch.
type Sending struct {
	Force   bool            // also to groups that were reminded today, and what an earlier sending left out
	Early   bool            // even though the batch is Early
	Dropped map[string]Fate // by group
}

// Review holds a batch against the workspace as it is now, and returns the groups that are Resolved,
// Changed or to be Skipped. That the days have gone on is no change.
func (s *Reminders) Review(r storage.Reader, batch *Batch, skip []string, now time.Time) (dropped map[string]Fate, err error) {
	composed, err := s.Compose(r, batch.Rule, slices.MaxFunc([]time.Time{now, batch.At}, time.Time.Compare))
	if err != nil {
		return nil, err
	}
	current := map[string]*Email{}
	for _, email := range composed {
		current[email.Group] = email
	}
	dropped = map[string]Fate{}
	frozen := batch.Emails(r)
	for _, email := range frozen {
		switch fresh := current[email.Group]; {
		case fresh == nil:
			dropped[email.Group] = Resolved
		case !email.says(fresh):
			dropped[email.Group] = Changed
		}
	}
	for _, group := range skip {
		if _, err := FindEmail(frozen, group); err != nil {
			return nil, err
		}
		dropped[group] = Skipped
	}
	return dropped, nil
}

func (e *Email) says(other *Email) bool {
	return slices.Equal(e.To, other.To) && slices.Equal(e.Cc, other.Cc) && e.Escalated == other.Escalated &&
		slices.EqualFunc(e.Items, other.Items, func(a, b Item) bool {
			a.Days = b.Days
			return a == b
		})
}

// Send queues a batch's emails and records the fate of each. None is ever queued twice.
func Send(writer mailqueue.Writer, batch *Batch, how Sending) error {
	if err := writer.Outbox.Ready(); err != nil {
		return err
	}
	unsent := slices.DeleteFunc(batch.Emails(writer.Tx), func(e *Email) bool { return e.Fate == Queued })
	if !batch.Sent.IsZero() && (!how.Force || len(unsent) == 0) {
		return fault.Conflict.New("batch %d was already sent; see 'wftui remind show %[1]d', or preview again", batch.ID)
	}
	if batch.Early(writer.Now) && !how.Early {
		return fault.Conflict.New("batch %d counts the days waiting as of a later date; preview it as things are now", batch.ID)
	}
	for _, email := range unsent {
		decided := *email
		decided.Fate = cmp.Or(how.Dropped[email.Group], batch.Prospect(writer.Tx, email, writer.Now))
		if decided.Fate == Queued || decided.Fate == Repeated && how.Force {
			decided.Fate, decided.Letter = Queued, queue(writer, batch, email)
		}
		emails.Put(writer.Tx, &decided)
	}
	sent := *batch
	sent.Sent = writer.Now
	batches.Put(writer.Tx, &sent)
	if saved := Rules.Get(writer.Tx, batch.Rule.ID); saved != nil {
		ran := *saved
		if ran.Last = (Run{Time: writer.Now, Batch: batch.ID}); ran.Held == batch.ID {
			ran.Held = 0
		}
		Rules.Put(writer.Tx, &ran)
	}
	return nil
}

func queue(writer mailqueue.Writer, batch *Batch, email *Email) uint64 {
	origin := mailqueue.Origin{Kind: string(mail.Reminder), Rule: batch.Rule.ID, Batch: batch.ID, Group: email.Group}
	letter := writer.Queue(origin, email.Content, email.Audience())
	lastSent.Put(writer.Tx, &reminded{Rule: batch.Rule.ID, Group: email.Group, Time: writer.Now, Letter: letter})
	return letter
}

// Prospect is the fate that an email would have if it were sent now, unchanged and unforced. A group
// counts as reminded if the rule's email about it that day has reached somebody, or still may.
func (b *Batch) Prospect(r storage.Reader, email *Email, now time.Time) Fate {
	arrives := func(d *mailqueue.Delivery) bool { return d.State != mailqueue.Failed && d.State != mailqueue.Discarded }
	switch last := lastSent.Get(r, storage.Fields(b.Rule.ID)+email.Group); {
	case email.Audience().Size() == 0:
		return Unaddressed
	case last != nil && b.Rule.date(last.Time) == b.Rule.date(now) && slices.ContainsFunc(mailqueue.Of(r, last.Letter), arrives):
		return Repeated
	default:
		return Queued
	}
}

// Audience is whom the email goes to.
func (e *Email) Audience() mailqueue.Audience { return mailqueue.Audience{To: e.To, Cc: e.Cc} }
