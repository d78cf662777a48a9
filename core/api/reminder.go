package api

import (
	"time"

	"github.com/wftui/wftui/core/data"
)

// Operations on reminder rules and their batches.
var (
	SaveRule     = declare[RuleSource, Rule]("remind.save", Admins, Writes)
	ListRules    = declare[None, []Rule]("remind.list", Admins, Reads)
	ShowRule     = declare[RuleRequest, Rule]("remind.rule", Admins, Reads)
	DeleteRule   = declare[RuleRequest, Rule]("remind.delete", Admins, Writes)
	PreviewBatch = declare[PreviewRequest, Batch]("remind.preview", Admins, Writes)
	ShowBatch    = declare[BatchRequest, Batch]("remind.batch", Admins, Reads)
	SendBatch    = declare[SendRequest, Batch]("remind.send", Admins, Writes|Waits)
	RunRule      = declare[RunRuleRequest, Batch]("remind.run", Admins, Writes|Waits)
	TestReminder = declare[TestReminderRequest, Mail]("remind.test", Admins, Writes|Waits)
	// ExportReminder gives a batch's email as it would be sent.
	ExportReminder = declare[ReminderRequest, MailFile]("remind.export", Admins, Reads)
)

// RuleSource is a reminder rule's file.
type RuleSource struct {
	Name   string `json:"name,omitempty"` // of the file, for messages
	Source string `json:"source"`
	SaveGuard
}

// RuleRequest names a reminder rule.
type RuleRequest struct {
	ID string `json:"id"`
}

// Rule is a reminder rule.
type Rule struct {
	ID            string      `json:"id"`
	Model         string      `json:"model"`             // one, several with commas between, or "all"
	Overdue       bool        `json:"overdue,omitempty"` // it finds only tasks that are past their due time
	Step          string      `json:"step"`              // "" for every task of the model
	ThresholdDays int         `json:"threshold_days"`
	GroupBy       string      `json:"group_by"`
	To            []string    `json:"to"`
	Schedule      string      `json:"schedule"`
	Timezone      string      `json:"timezone"`
	Upcoming      []time.Time `json:"upcoming"` // the next few runs, with the offsets of Timezone
	Last          *RuleRun    `json:"last"`
	Held          string      `json:"held,omitempty"` // the scheduled batch that waits for a person to send it
	Warnings      []string    `json:"warnings"`
	Source        string      `json:"source"`
}

// Occurrence writes one of Upcoming as the rule's own clock shows it.
func (r Rule) Occurrence(at time.Time) string { return at.Format("Mon 2006-01-02 15:04 ") + r.Timezone }

// RuleRun is how a rule last ran.
type RuleRun struct {
	Time    time.Time `json:"time"`
	Batch   string    `json:"batch,omitempty"`
	Problem string    `json:"problem,omitempty"`
	MailCounts
}

// MailCounts counts a batch's emails. Once it has been sent, they add up to all of them.
type MailCounts struct {
	Sent    int `json:"sent"`    // at least one recipient has it
	Dropped int `json:"dropped"` // resolved, changed, repeated or skipped
	Failed  int `json:"failed"`  // nobody has it after a try, though it may still be retried
	Queued  int `json:"queued"`  // not tried yet
}

// Batch is the emails of one preview.
type Batch struct {
	ID            string     `json:"id"`
	Rule          string     `json:"rule"`
	ThresholdDays int        `json:"threshold_days"`
	At            time.Time  `json:"at"`              // the moment that it describes
	Early         bool       `json:"early,omitempty"` // At has yet to come
	SentAt        *time.Time `json:"sent_at"`
	MailCounts
	Emails   []Reminder `json:"emails"`
	Warnings []string   `json:"warnings"`
}

// ReminderState is what has become of an email in a batch.
type ReminderState string

// The states of a Reminder.
const (
	ReminderPreviewed ReminderState = "previewed"
	ReminderQueued    ReminderState = "queued"
	ReminderSent      ReminderState = "sent"
	ReminderRetrying  ReminderState = "retrying"
	ReminderUnknown   ReminderState = "delivery-unknown"
	ReminderFailed    ReminderState = "failed"
	ReminderResolved  ReminderState = "resolved" // none of its tasks waits any more
	ReminderChanged   ReminderState = "changed"  // it needs a new preview
	ReminderRepeated  ReminderState = "repeated" // its group was reminded that day
	ReminderSkipped   ReminderState = "skipped"
)

// Reminder is the email about one group of stalled tasks.
type Reminder struct {
	Group string        `json:"group"`
	State ReminderState `json:"state"`
	Note  string        `json:"note,omitempty"` // why it was, or would be, dropped or not delivered
	Message
	Items      []StalledTask  `json:"items"`
	Escalated  bool           `json:"escalated"`
	Missing    []string       `json:"missing"` // who cannot be written to, and why
	Deliveries []MailDelivery `json:"deliveries"`
}

// StalledTask is a task that has reached a rule's threshold.
type StalledTask struct {
	Task        string `json:"task"`
	Payload     string `json:"payload"`
	Title       string `json:"title"`
	Holder      string `json:"holder"`
	DaysStalled int    `json:"days_stalled"`
}

// PreviewRequest freezes a batch, and sends nothing.
type PreviewRequest struct {
	Rule      string     `json:"rule"`
	Overrides data.Value `json:"overrides,omitempty"` // for this batch only, such as {"thresholdDays": 1}
	At        string     `json:"at,omitempty"`        // a time in the rule's zone, or a duration from now
	Replaces  string     `json:"replaces,omitempty"`  // an earlier preview that is no longer wanted
}

// BatchRequest names a batch.
type BatchRequest struct {
	ID string `json:"id"`
}

// Sending says how a batch is sent.
type Sending struct {
	Force  bool `json:"force,omitempty"` // also about groups that were reminded today
	NoWait bool `json:"no_wait,omitempty"`
}

// SendRequest sends what a batch holds.
type SendRequest struct {
	Batch string   `json:"batch"`
	Skip  []string `json:"skip,omitempty"`  // groups
	Early bool     `json:"early,omitempty"` // confirms that a Batch which is Early is to go all the same
	Sending
}

// RunRuleRequest previews and sends at once.
type RunRuleRequest struct {
	Rule      string     `json:"rule"`
	Overrides data.Value `json:"overrides,omitempty"`
	Sending
}

// ReminderRequest names an email of a batch. Without a group, it is the first.
type ReminderRequest struct {
	Batch string `json:"batch"`
	Group string `json:"group,omitempty"`
}

// TestReminderRequest sends a copy to the caller, or to To, and to nobody else.
type TestReminderRequest struct {
	ReminderRequest
	To string `json:"to,omitempty"`
}
