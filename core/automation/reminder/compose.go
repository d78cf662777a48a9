package reminder

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

// maxBatchBytes limits what the templates write for one batch, which is held in memory.
const maxBatchBytes = 256 << 20

// Compose writes the emails that a rule would send at a time, in order of group. It changes nothing.
func (s *Reminders) Compose(r storage.Reader, rule Rule, at time.Time) ([]*Email, error) {
	template, err := rule.template(s.Templates.For(r, mail.Reminder))
	if err != nil {
		return nil, err
	}
	directory := s.Directory(r, at)
	groups, err := s.stalled(r, directory, rule, at)
	if err != nil {
		return nil, err
	}
	var composed []*Email
	written := 0                                                // bytes
	audiences, deliveries := map[string]mailqueue.Audience{}, 0 // most groups go to the same people
	splitter := splitter{directory: directory, rule: rule, at: at}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		for _, share := range splitter.split(groups[group]) {
			key := fmt.Sprintf("%q %q", share.to, share.cc)
			if _, known := audiences[key]; !known {
				audiences[key] = mailqueue.Resolve(r, share.to, share.cc)
			}
			deliveries += audiences[key].Size()
			if deliveries > MaxDeliveries {
				return nil, tooMany(MaxDeliveries, "recipients")
			} else if len(composed) == MaxEmails {
				return nil, tooMany(MaxEmails, "emails")
			}
			email := &Email{Group: share.name(group), Fate: Previewed, Escalated: rule.escalates(share.tasks)}
			if err := email.write(rule, template, group, share.tasks, audiences[key]); err != nil {
				return nil, fault.Invalid.New("the email for %.200q cannot be written: %v", group, err)
			}
			written += len(email.Content.Text) + len(email.Content.HTML)
			if written > maxBatchBytes {
				return nil, fault.Invalid.New("the rule's emails come to more than %d MiB; shorten its templates", maxBatchBytes>>20)
			}
			composed = append(composed, email)
		}
	}
	return composed, nil
}

// date is the calendar day of a moment, in the rule's zone.
func (r Rule) date(at time.Time) string { return at.In(r.Zone()).Format(time.DateOnly) }

func (e *Email) write(rule Rule, template mail.Template, group string, tasks []stalledTask, audience mailqueue.Audience) (err error) {
	e.To, e.Cc = audience.To, audience.Cc
	for _, missing := range audience.Missing {
		e.Missing = append(e.Missing, missing.String())
	}
	report := mail.Report{Heading: e.heading(rule, group, tasks), Group: group, Escalated: e.Escalated}
	for _, task := range tasks {
		item := task.item
		e.Items = append(e.Items, Item{Task: item.Task, Payload: item.Payload, Title: item.Title, Holder: item.Holder, Days: item.Days})
		report.Add(func() mail.Item { return item })
	}
	if e.Escalated {
		report.Note = fmt.Sprintf("This has waited %s or more, so it also goes to %s.", text.Count(rule.EscalateDays, "day"), strings.Join(rule.EscalateTo, ", "))
	}
	e.Content, err = template.Render(report)
	return err
}

func (e *Email) heading(rule Rule, group string, tasks []stalledTask) string {
	heading := "Reminder: "
	if e.Escalated {
		heading = "Escalation: "
	}
	heading += text.Count(len(tasks), "task") + " waiting"
	if !slices.ContainsFunc(tasks, func(task stalledTask) bool { return task.item.Step != tasks[0].item.Step }) {
		heading += " in " + tasks[0].item.Step
	}
	if rule.GroupBy == ByAssignee || rule.GroupBy == ByPerson {
		return heading + " for " + group
	}
	return heading + " (" + group + ")"
}
