// Package reminder finds tasks that have waited too long, and writes one email for each group of them.
// A preview freezes a batch of such emails, and sending queues exactly those. A schedule does both.
package reminder

import (
	"iter"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/cron"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Rule Saved Run
//msgp:newtime
//msgp:timezone utc

// Words with a meaning of their own in a rule.
const (
	ByAssignee = "assignee"   // as GroupBy: one email for each holder of tasks
	ByPerson   = "$person"    // as GroupBy: one email for each person, whichever of their groups hold the tasks
	everyModel = "all"        // as the model
	Unassigned = "unassigned" // the group of tasks that lack the property
	Assignee   = "$assignee"  // as a recipient: those who hold the email's tasks
)

// Rule says which tasks to remind whom of.
type Rule struct {
	ID            string
	Model         string
	Step          string // as written, an id or a title; "" for every task
	StepID        string // what Step meant when the rule was saved, so that a new title does not lose it
	ThresholdDays int
	SinceStart    bool
	GroupBy       string
	To, Cc        []string
	CcUntil       string // the last date with a cc, or ""
	EscalateDays  int
	EscalateTo    []string
	Schedule      string
	Timezone      string
	Hold          bool         // scheduled batches wait for a person
	Template      mail.Content // the sources of the parts that it overrides

	FurtherModels []string // besides Model
	AllModels     bool     // in place of Model
	OnlyOverdue   bool
}

// Saved is a rule with its file and how it has run.
type Saved struct {
	Rule   Rule
	Source string
	Next   time.Time // the occurrence that has yet to run
	Last   Run
	Held   uint64 // the batch that waits for a person
}

// Run is how a rule last sent, or failed to.
type Run struct {
	Time    time.Time
	Batch   uint64 // 0 if a scheduled run found nothing, or failed
	Problem string
}

// Rules is the table of saved rules.
var Rules = storage.NewTable("reminder rule", func(s *Saved) string { return s.Rule.ID })

var dueRules = scheduler.Declare(Rules, "reminders", func(s *Saved) time.Time { return s.Next })

// All visits the rules in order of id.
func All(r storage.Reader) iter.Seq2[string, *Saved] { return Rules.Scan(r, storage.Range{}) }

// Find returns a rule that someone named.
func Find(r storage.Reader, id string) (*Saved, error) {
	if saved := Rules.Get(r, id); saved != nil {
		return saved, nil
	}
	var ids []string
	for other := range All(r) {
		ids = append(ids, other)
	}
	return nil, fault.NotFound.New("there is no reminder rule %.100q%s", id, text.DidYouMean(id, ids))
}

// Save stores a checked rule. If its schedule is as before, an occurrence that is overdue stays so.
func Save(tx *storage.Tx, rule Rule, source string, now time.Time) *Saved {
	var saved Saved
	if earlier := Rules.Get(tx, rule.ID); earlier != nil {
		saved = *earlier
	}
	if saved.Rule.Schedule != rule.Schedule || saved.Rule.Timezone != rule.Timezone {
		saved.Next = rule.Next(now)
	}
	saved.Rule, saved.Source = rule, source
	Rules.Put(tx, &saved)
	return &saved
}

// Zone is where the rule's days begin and end.
func (r Rule) Zone() *time.Location {
	zone, err := cron.Zone(r.Timezone)
	if err != nil {
		return time.UTC // the name has left the zone database since the rule was checked
	}
	return zone
}

// Next returns the rule's first occurrence after a time, or the zero time if it has no schedule.
func (r Rule) Next(after time.Time) time.Time {
	parsed, err := cron.Parse(r.Schedule, r.Zone())
	if err != nil {
		return time.Time{}
	}
	return parsed.Next(after)
}

// template puts the rule's own parts over the workspace's.
func (r Rule) template(base mail.Template) (_ mail.Template, err error) {
	for part, source := range map[mail.Part]string{mail.Subject: r.Template.Subject, mail.Text: r.Template.Text, mail.HTML: r.Template.HTML} {
		if source != "" && err == nil {
			base, err = base.With(part, source)
		}
	}
	return base, err
}
