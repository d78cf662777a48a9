package service

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/automation/mailtemplate"
	"github.com/wftui/wftui/core/automation/notify"
	"github.com/wftui/wftui/core/automation/reminder"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

// MailConfig says how a workspace writes and sends email.
type MailConfig struct {
	Sender    mail.Sender // nil if no mail server is set
	Webhooks  mail.Sender // nil if no group has one
	Channels  []string    // the groups that have one
	Encoder   mail.Encoder
	Templates mail.Templates
	Command   string // what emails tell people to type; "wftui" by default
}

// startMail starts the outbox and what writes to it.
func (s *Service) startMail(env scheduler.Env) {
	s.outbox = mailqueue.Run(env, s.Mail.Sender, s.Mail.Webhooks)
	describer := notify.Describer{Engine: s.engine, Command: cmp.Or(s.Mail.Command, "wftui"), Zone: s.engine.Calendar.Zone()}
	s.templates = &mailtemplate.Set{Folder: s.Mail.Templates}
	s.notifier = &notify.Notifier{Env: env, Describer: describer, Outbox: s.outbox, Templates: s.templates, Channels: s.Mail.Channels}
	s.threads.Posted = append(s.threads.Posted, s.notifier.Commented)
	s.reminders = &reminder.Reminders{Env: env, Describer: describer, Outbox: s.outbox, Templates: s.templates}
	rules, batchExpiry := s.reminders.Run()
	s.workers = append(s.workers, s.notifier.Attach(&s.engine.Hooks), rules)
	s.chores = append(s.chores, batchExpiry)
	s.chores = append(s.chores, s.outbox.Workers()...) // of the outbox, mailBacklog says more than how much is due
	announceMail(s, mailqueue.Deliveries)
	announceMail(s, reminder.Rules)
}

func announceMail[T any](s *Service, table *storage.Table[T]) {
	table.Observe(s.DB, func([]storage.Change[T]) {
		s.hub.announce(func(a announcement) { a.to(access.Administrators, api.TopicMail) })
	})
}

// mailBacklog counts the deliveries that have not been made, each sort with its latest problem.
func (in *view) mailBacklog() (backlog []api.Backlog) {
	for _, state := range []mailqueue.State{mailqueue.Queued, mailqueue.Failed, mailqueue.Unknown} {
		for _, latest := range mailqueue.List(in.r, mailqueue.Filter{State: state}, "") {
			entry := api.Backlog{Kind: string(state) + " emails", Overdue: mailqueue.Count(in.r, state), Problem: latest.Problem}
			if err := in.outbox.ReadyFor(latest); err != nil && state == mailqueue.Queued {
				entry.Problem = err.Error()
			}
			backlog = append(backlog, entry)
			break
		}
	}
	return backlog
}

func (c *call) post(change *engine.Change) mailqueue.Writer {
	return mailqueue.Writer{Outbox: c.outbox, Tx: change.Tx, Now: change.Now, Waiter: c.work}
}

func presentDelivery(d *mailqueue.Delivery) api.MailDelivery {
	return api.MailDelivery{
		Email: formatID(d.Letter), Recipient: d.Recipient, Subject: d.Subject, Kind: d.Origin.Kind,
		Instance: formatID(d.Origin.Instance), Rule: d.Origin.Rule, Batch: formatID(d.Origin.Batch), Group: d.Origin.Group,
		State: api.MailState(d.State), Time: d.Time, Attempts: d.Attempts, Next: optionalTime(d.Due), Problem: d.Problem,
		Webhook: d.Webhook,
	}
}

func (in *view) deliveriesOf(letter uint64) []api.MailDelivery {
	deliveries := []api.MailDelivery{}
	for _, delivery := range mailqueue.Of(in.r, letter) {
		deliveries = append(deliveries, presentDelivery(delivery))
	}
	return deliveries
}

func presentMessage(to, cc []string, content mail.Content) api.Message {
	return api.Message{To: orEmpty(to), Cc: orEmpty(cc), Subject: content.Subject, Text: content.Text, HTML: content.HTML}
}

func (in *view) listMail(request api.ListMailRequest) (api.Page[api.MailDelivery], error) {
	filter := mailqueue.Filter{State: mailqueue.State(request.State), Rule: request.Rule}
	if request.State != "" && !slices.Contains(api.MailStates, request.State) {
		return api.Page[api.MailDelivery]{}, fault.Invalid.New("an email cannot be in the state %.50q; use one of %v", request.State, api.MailStates)
	}
	if request.Reminders {
		filter.Rule = cmp.Or(filter.Rule, mailqueue.AnyRule)
	}
	list := func(after string) iter.Seq2[string, *mailqueue.Delivery] { return mailqueue.List(in.r, filter, after) }
	return pageOf(request.Paging, list, nil, presentDelivery)
}

func (in *view) findLetter(id string) (*mailqueue.Letter, error) {
	number, _ := strconv.ParseUint(id, 10, 64) // no letter has the number 0
	if letter := mailqueue.Get(in.r, number); letter != nil {
		return letter, nil
	}
	return nil, fault.NotFound.New("there is no email %.50q; see 'wftui mail list'", id)
}

func (in *view) showMail(request api.MailRequest) (api.Mail, error) {
	letter, err := in.findLetter(request.ID)
	if err != nil {
		return api.Mail{}, err
	}
	m := letter.Message
	return api.Mail{
		ID: formatID(letter.ID), MessageID: "<" + m.ID + ">", Date: m.Date,
		Message: presentMessage(m.To, m.Cc, m.Content), Deliveries: in.deliveriesOf(letter.ID),
	}, nil
}

func (in *view) exportMail(request api.MailRequest) (api.MailFile, error) {
	letter, err := in.findLetter(request.ID)
	if err != nil {
		return api.MailFile{}, err
	}
	return in.encodeMail(fmt.Sprintf("email-%d.eml", letter.ID), letter.Message)
}

func (s *Service) encodeMail(name string, message mail.Message) (api.MailFile, error) {
	var eml strings.Builder
	err := s.Mail.Encoder(&eml, message)
	return api.MailFile{Name: name, EML: eml.String()}, err
}
