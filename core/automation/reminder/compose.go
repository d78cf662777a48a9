package reminder

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/automation/notify"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

// Compose writes the emails that a rule would send at a time, in order of group. It changes nothing.
func (s *Reminders) Compose(r storage.Reader, rule Rule, at time.Time) ([]*Email, error) {
	template, err := rule.template(s.Template)
	if err != nil {
		return nil, err
	}
	groups, err := s.stalled(r, rule, at)
	if err != nil {
		return nil, err
	}
	var composed []*Email
	audiences, deliveries := map[string]mailqueue.Audience{}, 0 // most groups go to the same people
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		items := groups[group]
		email := &Email{Group: group, Fate: Previewed, Escalated: len(rule.EscalateTo) > 0 && items[0].Days >= rule.EscalateDays}
		to, cc := rule.recipients(items, email.Escalated, at)
		key := fmt.Sprintf("%q %q", to, cc)
		if _, known := audiences[key]; !known {
			audiences[key] = mailqueue.Resolve(r, to, cc)
		}
		if deliveries += audiences[key].Size(); deliveries > MaxDeliveries {
			return nil, tooMany(MaxDeliveries, "recipients")
		}
		if err := email.write(rule, template, items, audiences[key]); err != nil {
			return nil, fault.Invalid.New("the email for %.200q cannot be written: %v", group, err)
		}
		composed = append(composed, email)
	}
	return composed, nil
}

// recipients names whom a group's email is for.
func (r Rule) recipients(items []mail.Item, escalated bool, at time.Time) (to, cc []string) {
	holders, initiators := map[string]bool{}, map[string]bool{}
	for _, item := range items {
		holders[item.Holder], initiators[item.Initiator] = true, true
	}
	expand := func(names []string) []string {
		names = notify.Expand(names, Assignee, slices.Sorted(maps.Keys(holders)))
		return notify.Expand(names, model.Initiator, slices.Sorted(maps.Keys(initiators)))
	}
	if to = expand(r.To); escalated {
		to = slices.Concat(to, expand(r.EscalateTo))
	}
	if r.CcUntil == "" || r.date(at) <= r.CcUntil {
		cc = expand(r.Cc)
	}
	return to, cc
}

// date is the calendar day of a moment, in the rule's zone.
func (r Rule) date(at time.Time) string { return at.In(r.Zone()).Format(time.DateOnly) }

func (e *Email) write(rule Rule, template mail.Template, items []mail.Item, audience mailqueue.Audience) (err error) {
	e.To, e.Cc = audience.To, audience.Cc
	for _, missing := range audience.Missing {
		e.Missing = append(e.Missing, missing.String())
	}
	report := mail.Report{Heading: e.heading(rule, items), Group: e.Group, Escalated: e.Escalated}
	for _, item := range items {
		e.Items = append(e.Items, Item{Task: item.Task, Payload: item.Payload, Title: item.Title, Holder: item.Holder, Days: item.Days})
		report.Add(func() mail.Item { return item })
	}
	if e.Escalated {
		report.Note = fmt.Sprintf("This has waited %s or more, so it also goes to %s.", text.Count(rule.EscalateDays, "day"), strings.Join(rule.EscalateTo, ", "))
	}
	e.Content, err = template.Render(report)
	return err
}

func (e *Email) heading(rule Rule, items []mail.Item) string {
	heading := "Reminder: "
	if e.Escalated {
		heading = "Escalation: "
	}
	heading += text.Count(len(items), "task") + " waiting"
	if !slices.ContainsFunc(items, func(item mail.Item) bool { return item.Step != items[0].Step }) {
		heading += " in " + items[0].Step
	}
	if rule.GroupBy == ByAssignee {
		return heading + " for " + e.Group
	}
	return heading + " (" + e.Group + ")"
}
