package api

import "time"

// Operations on the outbox, which holds every email that was asked for.
var (
	ListMail    = declare[ListMailRequest, Page[MailDelivery]]("mail.list", Admins, Reads)
	ShowMail    = declare[MailRequest, Mail]("mail.show", Admins, Reads)
	ExportMail  = declare[MailRequest, MailFile]("mail.export", Admins, Reads)
	RetryMail   = declare[MailSelection, []MailDelivery]("mail.retry", Admins, Writes|Waits)
	DiscardMail = declare[MailSelection, []MailDelivery]("mail.discard", Admins, Writes)
)

// TopicMail covers the outbox, reminder rules and their batches.
const TopicMail Topic = "mail"

// MailState is how far an email has come for one recipient.
type MailState string

// The states of a MailDelivery.
const (
	MailQueued    MailState = "queued"
	MailSent      MailState = "sent"
	MailFailed    MailState = "failed"
	MailUnknown   MailState = "delivery-unknown" // the server had all of it and gave no answer
	MailDiscarded MailState = "discarded"
)

// MailStates lists every state.
var MailStates = []MailState{MailQueued, MailSent, MailFailed, MailUnknown, MailDiscarded}

// MailDelivery is one email's way to one recipient.
type MailDelivery struct {
	Email     string     `json:"email"`
	Recipient string     `json:"recipient"` // an address, or a name for which none was found
	Subject   string     `json:"subject"`
	Kind      string     `json:"kind"` // reminder, task, ended, step or test
	Instance  string     `json:"instance,omitempty"`
	Rule      string     `json:"rule,omitempty"`
	Batch     string     `json:"batch,omitempty"`
	Group     string     `json:"group,omitempty"`
	State     MailState  `json:"state"`
	Time      time.Time  `json:"time"` // of the last change
	Attempts  int        `json:"attempts"`
	Next      *time.Time `json:"next,omitempty"` // attempt
	Problem   string     `json:"problem,omitempty"`
	Webhook   bool       `json:"webhook,omitempty"` // Recipient is a group, to whose channel it is posted
}

// Message is an email's recipients and content.
type Message struct {
	To      []string `json:"to"`
	Cc      []string `json:"cc"`
	Subject string   `json:"subject"`
	Text    string   `json:"text"`
	HTML    string   `json:"html"`
}

// Mail is an email in the outbox.
type Mail struct {
	ID        string    `json:"id"`
	MessageID string    `json:"message_id"`
	Date      time.Time `json:"date"`
	Message
	Deliveries []MailDelivery `json:"deliveries"`
}

// ListMailRequest lists deliveries, newest email first.
type ListMailRequest struct {
	State     MailState `json:"state,omitempty"`
	Reminders bool      `json:"reminders,omitempty"` // only those
	Rule      string    `json:"rule,omitempty"`      // only that rule's
	Paging
}

// MailRequest names an email.
type MailRequest struct {
	ID string `json:"id"`
}

// MailFile is an email as an .eml file.
type MailFile struct {
	Name string `json:"name"` // safe to save it under
	EML  string `json:"eml"`
}

// MailSelection selects deliveries that were not sent: those of some emails, or with All every queued
// and failed one. What may have arrived, or was discarded, is selected only by its email's id.
type MailSelection struct {
	IDs       []string `json:"ids,omitempty"`
	Recipient string   `json:"recipient,omitempty"` // only to this one
	All       bool     `json:"all,omitempty"`
	NoWait    bool     `json:"no_wait,omitempty"`
}
