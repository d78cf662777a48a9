// Package mailqueue keeps each email from the commit that asks for it until a mail server has taken it,
// with a result for each recipient. What it keeps is also the log of what went to whom.
package mailqueue

import (
	"iter"
	"time"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Letter Origin Delivery
//msgp:ignore Filter
//msgp:newtime
//msgp:timezone utc

// Letter is a message that was queued. It never changes.
type Letter struct {
	ID      uint64
	Message mail.Message
}

// Origin says why a letter was written.
type Origin struct {
	Kind     string // a mail.Kind, FromStep or FromTest
	Instance uint64
	Rule     string // of a reminder, as are the rest
	Batch    uint64
	Group    string
}

// The kinds of letter that no template writes.
const (
	FromStep = "step"
	FromTest = "test"
)

// State is how far a delivery has come.
type State string

// The states.
const (
	Queued    State = "queued"
	Sent      State = "sent"
	Failed    State = "failed"
	Unknown   State = "delivery-unknown" // it may have arrived, so only a person sends it again
	Discarded State = "discarded"
)

// Delivery is a letter's way to one recipient.
type Delivery struct {
	Letter      uint64
	Recipient   string
	Unaddressed bool // Recipient is a name for which no address was found
	Subject     string
	Origin      Origin

	State    State
	Time     time.Time // of the last change
	Due      time.Time // of the next attempt, while queued
	Attempts int
	Problem  string

	Webhook bool // Recipient is a group, and the letter goes to its channel
}

// Deliveries is keyed so that the newest letter comes first.
var Deliveries = storage.NewTable("mail delivery", (*Delivery).key)

var (
	letters = storage.NewTable("letter", func(l *Letter) string { return letterKey(l.ID) })

	byState  = Deliveries.Index("state", func(d *Delivery, keys *storage.Keys) { keys.Add(string(d.State)) })
	perState = Deliveries.Counter("state", func(d *Delivery, keys *storage.Keys) { keys.Add(string(d.State)) })
	byRule   = Deliveries.Index("rule", func(d *Delivery, keys *storage.Keys) {
		if d.Origin.Rule != "" {
			keys.Add(AnyRule)
			keys.Add(d.Origin.Rule)
		}
	})
	// Each has a queue of its own, so that a mail server that is down holds up no webhook.
	dueEmails = scheduler.Declare(Deliveries, "emails", func(d *Delivery) time.Time { return d.dueIf(!d.Webhook) })
	duePosts  = scheduler.Declare(Deliveries, "webhook posts", func(d *Delivery) time.Time { return d.dueIf(d.Webhook) })
)

func (d *Delivery) dueIf(wanted bool) time.Time {
	if !wanted {
		return time.Time{}
	}
	return d.Due
}

const letterIDs storage.Sequence = "letter"

func letterKey(id uint64) string { return storage.Descending(id) }
func (d *Delivery) key() string  { return letterKey(d.Letter) + d.Recipient }

// Get returns a letter, or nil.
func Get(r storage.Reader, id uint64) *Letter { return letters.Get(r, letterKey(id)) }

// Of returns a letter's deliveries, in order of recipient.
func Of(r storage.Reader, letter uint64) (deliveries []*Delivery) {
	for _, delivery := range Deliveries.Scan(r, storage.Range{Prefix: letterKey(letter)}) {
		deliveries = append(deliveries, delivery)
	}
	return deliveries
}

// Count returns how many deliveries are in a state.
func Count(r storage.Reader, state State) int { return perState.Sum(r, string(state)) }

// AnyRule selects the reminders of every rule. No rule has this id.
const AnyRule = "*"

// Filter selects deliveries. An empty field selects all.
type Filter struct {
	State State
	Rule  string
}

// List visits deliveries, newest first, each with the position that a later listing can continue after.
func List(r storage.Reader, filter Filter, after string) iter.Seq2[string, *Delivery] {
	all := Deliveries.Scan(r, storage.Range{}.After(after))
	switch {
	case filter.Rule != "":
		all = byRule.Scan(r, storage.Range{Prefix: storage.Fields(filter.Rule)}.After(after))
	case filter.State != "":
		all = byState.Scan(r, storage.Range{Prefix: storage.Fields(string(filter.State))}.After(after))
	}
	return func(yield func(string, *Delivery) bool) {
		for position, delivery := range all {
			if (filter.State == "" || delivery.State == filter.State) && !yield(position, delivery) {
				return
			}
		}
	}
}
