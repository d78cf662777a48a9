package service

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (c *call) retryMail(selection api.MailSelection) ([]api.MailDelivery, error) {
	if err := c.outbox.Ready(); err != nil && c.Mail.Webhooks == nil {
		return nil, err
	}
	return c.changeMail(selection, mailqueue.Writer.Retry)
}

func (c *call) discardMail(selection api.MailSelection) ([]api.MailDelivery, error) {
	return c.changeMail(selection, mailqueue.Writer.Discard)
}

// readSettled answers once the work that the call caused has come to rest.
func readSettled[Result any](c *call, noWait bool, answer func(*view) (Result, error)) (none Result, err error) {
	if err := c.settle(noWait); err != nil {
		return none, err
	}
	return read(c, answer)
}

// changeMail acts on the selected deliveries, and returns all those of their emails.
func (c *call) changeMail(selection api.MailSelection, act func(mailqueue.Writer, *mailqueue.Delivery)) ([]api.MailDelivery, error) {
	letters, err := write(c, func(change *engine.Change) (letters []uint64, err error) {
		selected, err := c.over(change.Tx).selectMail(selection)
		for _, delivery := range selected {
			act(c.post(change), delivery)
			letters = append(letters, delivery.Letter)
		}
		slices.Sort(letters)
		letters = slices.Compact(letters)
		c.audit(change, strings.Join(selection.IDs, " "), text.Count(len(letters), "email"))
		return letters, err
	})
	if err != nil {
		return nil, err
	}
	return readSettled(c, selection.NoWait, func(in *view) ([]api.MailDelivery, error) {
		deliveries := []api.MailDelivery{}
		for _, letter := range letters {
			deliveries = append(deliveries, in.deliveriesOf(letter)...)
		}
		return deliveries, nil
	})
}

func (in *view) selectMail(selection api.MailSelection) (selected []*mailqueue.Delivery, err error) {
	if selection.All == (len(selection.IDs) > 0) {
		return nil, fault.Invalid.New("name emails or ask for all, but not both")
	}
	consider := func(d *mailqueue.Delivery) {
		if d.State != mailqueue.Sent && (selection.Recipient == "" || strings.EqualFold(d.Recipient, selection.Recipient)) {
			selected = append(selected, d)
		}
	}
	if selection.All {
		for _, state := range []mailqueue.State{mailqueue.Queued, mailqueue.Failed} {
			for _, delivery := range mailqueue.List(in.r, mailqueue.Filter{State: state}, "") {
				consider(delivery)
			}
		}
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(selection.IDs))) {
		letter, err := in.findLetter(id)
		if err != nil {
			return nil, err
		}
		before := len(selected)
		for _, delivery := range mailqueue.Of(in.r, letter.ID) {
			consider(delivery)
		}
		if len(selected) == before {
			return nil, fault.Conflict.New("email %s has nothing unsent to select; see 'wftui mail show %[1]s'", id)
		}
	}
	return selected, nil
}
