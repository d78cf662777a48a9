package service

import (
	"slices"
	"strconv"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/reminder"
)

func (in *view) findBatch(id string) (*reminder.Batch, error) {
	number, _ := strconv.ParseUint(id, 10, 64) // no batch has the number 0
	if batch := reminder.GetBatch(in.r, number); batch != nil {
		return batch, nil
	}
	return nil, reminder.NoBatch(id)
}

func (in *view) showBatch(request api.BatchRequest) (api.Batch, error) {
	batch, err := in.findBatch(request.ID)
	if err != nil {
		return api.Batch{}, err
	}
	return in.presentBatch(batch), nil
}

func (in *view) presentBatch(batch *reminder.Batch) api.Batch {
	presented := api.Batch{
		ID: formatID(batch.ID), Rule: batch.Rule.ID, ThresholdDays: batch.Rule.ThresholdDays, At: batch.At, SentAt: optionalTime(batch.Sent),
		Emails: []api.Reminder{}, Warnings: []string{},
	}
	for _, stored := range batch.Emails(in.r) {
		email := in.presentReminder(batch, stored)
		switch {
		case email.State == api.ReminderPreviewed:
		case email.State == api.ReminderSent:
			presented.Sent++
		case email.State == api.ReminderQueued:
			presented.Queued++
		case hasFailed(email.State):
			presented.Failed++
		default:
			presented.Dropped++
		}
		presented.Emails, presented.Warnings = append(presented.Emails, email), append(presented.Warnings, email.Missing...)
	}
	slices.Sort(presented.Warnings)
	presented.Warnings = slices.Compact(presented.Warnings)
	if presented.Early = batch.Early(in.now); presented.Early {
		presented.Warnings = append(presented.Warnings, "this batch counts the days waiting as of a later date")
	}
	return presented
}

func hasFailed(state api.ReminderState) bool {
	return state == api.ReminderFailed || state == api.ReminderRetrying || state == api.ReminderUnknown
}

var fateNotes = map[reminder.Fate]string{
	reminder.Resolved:    "none of its tasks waits any more",
	reminder.Changed:     "its tasks or recipients have changed; preview again",
	reminder.Repeated:    "already reminded today",
	reminder.Unaddressed: "none of its recipients has an address",
}

func (in *view) presentReminder(batch *reminder.Batch, email *reminder.Email) api.Reminder {
	presented := api.Reminder{
		Group: email.Group, State: api.ReminderState(email.Fate), Note: fateNotes[email.Fate], Escalated: email.Escalated,
		Message: presentMessage(email.To, email.Cc, email.Content), Missing: orEmpty(email.Missing), Deliveries: []api.MailDelivery{},
	}
	for _, item := range email.Items {
		presented.Items = append(presented.Items, api.StalledTask{Task: item.Task, Payload: item.Payload, Title: item.Title, Holder: item.Holder, DaysStalled: item.Days})
	}
	switch email.Fate {
	case reminder.Previewed:
		presented.Note = fateNotes[batch.Prospect(in.r, email, in.now)]
	case reminder.Unaddressed:
		presented.State = api.ReminderFailed
	case reminder.Queued:
		presented.Deliveries = in.deliveriesOf(email.Letter)
		presented.State, presented.Note = progressOf(presented.Deliveries)
	case reminder.Resolved, reminder.Changed, reminder.Repeated, reminder.Skipped: // the fate says it all
	}
	return presented
}

// progressOf sums an email's deliveries up as the state of the one that came furthest, and a problem.
func progressOf(deliveries []api.MailDelivery) (state api.ReminderState, problem string) {
	furthestLast := []api.ReminderState{api.ReminderFailed, api.ReminderUnknown, api.ReminderRetrying, api.ReminderQueued, api.ReminderSent}
	furthest := 0
	for _, delivery := range deliveries {
		state := api.ReminderState(delivery.State)
		if delivery.State == api.MailQueued && delivery.Attempts > 0 {
			state = api.ReminderRetrying
		}
		furthest = max(furthest, slices.Index(furthestLast, state))
		if delivery.Problem != "" {
			problem = delivery.Recipient + ": " + delivery.Problem
		}
	}
	return furthestLast[furthest], problem
}
