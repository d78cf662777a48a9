package service

import (
	"cmp"
	"fmt"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/automation/reminder"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (in *view) findReminder(request api.ReminderRequest) (*reminder.Email, error) {
	batch, err := in.findBatch(request.Batch)
	if err != nil {
		return nil, err
	}
	emails := batch.Emails(in.r)
	if request.Group == "" && len(emails) > 0 {
		return emails[0], nil
	}
	return reminder.FindEmail(emails, request.Group)
}

func (in *view) exportReminder(request api.ReminderRequest) (api.MailFile, error) {
	email, err := in.findReminder(request)
	if err != nil {
		return api.MailFile{}, err
	}
	message := mailqueue.NewMessage(email.Content, email.Audience(), in.now)
	if letter := mailqueue.Get(in.r, email.Letter); letter != nil {
		message = letter.Message
	}
	return in.encodeMail(fmt.Sprintf("reminder-%d-%d.eml", email.Batch, email.Position+1), message)
}

func (c *call) testReminder(request api.TestReminderRequest) (api.Mail, error) {
	id, err := write(c, func(change *engine.Change) (string, error) {
		email, err := c.over(change.Tx).findReminder(request.ReminderRequest)
		if err = cmp.Or(err, c.outbox.Ready()); err != nil {
			return "", err
		}
		to := cmp.Or(request.To, c.user.Name)
		audience := mailqueue.Resolve(change.Tx, []string{to}, nil)
		if len(audience.Missing) > 0 {
			return "", fault.Invalid.New("%s; name an address for the test", audience.Missing[0])
		}
		content := email.Content
		content.Subject = "[Test] " + content.Subject
		c.audit(change, to, "batch "+formatID(email.Batch))
		return formatID(c.post(change).Queue(mailqueue.Origin{Kind: mailqueue.FromTest, Batch: email.Batch, Group: email.Group}, content, audience)), nil
	})
	if err != nil {
		return api.Mail{}, err
	}
	return readSettled(c, false, func(in *view) (api.Mail, error) { return in.showMail(api.MailRequest{ID: id}) })
}
