package service

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/reminder"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
)

// composition is a batch before it is frozen. It is made outside the commit loop, which it would hold up.
type composition struct {
	rule   reminder.Rule
	at     time.Time
	emails []*reminder.Email
}

func (c *call) compose(request api.PreviewRequest) (composition, error) {
	return read(c, func(in *view) (made composition, err error) {
		saved, err := reminder.Find(in.r, request.Rule)
		if err != nil {
			return made, err
		}
		if made.rule, err = c.reminders.Override(in.r, saved.Rule, request.Overrides); err != nil {
			return made, err
		}
		if made.at, err = previewTime(request.At, in.now, made.rule.Zone()); err != nil {
			return made, err
		}
		made.emails, err = c.reminders.Compose(in.r, made.rule, made.at)
		return made, err
	})
}

func previewTime(written string, now time.Time, zone *time.Location) (time.Time, error) {
	if written == "" {
		return now, nil
	}
	if ahead, err := text.ParseDuration(strings.TrimPrefix(written, "+")); err == nil {
		return now.Add(ahead), nil
	}
	return text.ParseTime(written, zone)
}

func (c *call) previewBatch(request api.PreviewRequest) (api.Batch, error) {
	made, err := c.compose(request)
	if err != nil {
		return api.Batch{}, err
	}
	return c.writeBatch(true, func(change *engine.Change) (*reminder.Batch, error) {
		replaced, _ := strconv.ParseUint(request.Replaces, 10, 64) // no batch has the number 0
		reminder.Abandon(change.Tx, replaced)
		return reminder.Freeze(change.Tx, made.rule, made.emails, made.at, change.Now), nil
	})
}

func (c *call) runRule(request api.RunRuleRequest) (api.Batch, error) {
	made, err := c.compose(api.PreviewRequest{Rule: request.Rule, Overrides: request.Overrides})
	if err != nil {
		return api.Batch{}, err
	}
	return c.writeBatch(request.NoWait, func(change *engine.Change) (*reminder.Batch, error) {
		batch := reminder.Freeze(change.Tx, made.rule, made.emails, made.at, change.Now)
		return batch, c.send(change, batch, reminder.Sending{Force: request.Force})
	})
}

func (c *call) sendBatch(request api.SendRequest) (api.Batch, error) {
	dropped, err := read(c, func(in *view) (map[string]reminder.Fate, error) {
		batch, err := in.findBatch(request.Batch)
		if err != nil {
			return nil, err
		}
		return c.reminders.Review(in.r, batch, request.Skip, in.now)
	})
	if err != nil {
		return api.Batch{}, err
	}
	return c.writeBatch(request.NoWait, func(change *engine.Change) (*reminder.Batch, error) {
		batch, err := c.over(change.Tx).findBatch(request.Batch)
		if err != nil {
			return nil, err
		}
		return batch, c.send(change, batch, reminder.Sending{Force: request.Force, Early: request.Early, Dropped: dropped})
	})
}

func (c *call) send(change *engine.Change, batch *reminder.Batch, how reminder.Sending) error {
	c.audit(change, batch.Rule.ID, fmt.Sprintf("batch %d, of %s", batch.ID, text.Count(batch.Size, "email")))
	return reminder.Send(c.post(change), batch, how)
}

// writeBatch makes a change, and returns the batch that it concerns once its emails have been tried.
func (c *call) writeBatch(noWait bool, change func(*engine.Change) (*reminder.Batch, error)) (api.Batch, error) {
	id, err := write(c, func(made *engine.Change) (string, error) {
		batch, err := change(made)
		if err != nil {
			return "", err
		}
		return formatID(batch.ID), nil
	})
	if err != nil {
		return api.Batch{}, err
	}
	return readSettled(c, noWait, func(in *view) (api.Batch, error) { return in.showBatch(api.BatchRequest{ID: id}) })
}
