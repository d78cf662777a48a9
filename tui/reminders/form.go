package reminders

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/keyform"
	"github.com/wftui/wftui/tui/ui"
)

const newRule = `id: reviews
model: request_for_activation
threshold_days: 7
schedule: "0 8 * * MON-FRI"
`

var ruleKeys = []keyform.Key{
	{Name: "id", Required: true},
	{Name: "model", Label: "Models", Notation: keyform.Names, Required: true, Hint: "their ids, or all"},
	{Name: "step", Hint: "an id or a title; every task by default"},
	{Name: "threshold_days", Label: "After days", Notation: keyform.Number, Hint: "7 by default"},
	{Name: "since", Label: "Counted from", Options: []string{"step", "start"}, Default: "step"},
	{Name: "overdue", Label: "Only overdue", Notation: keyform.Flag, Default: "false"},
	{Name: "to", Notation: keyform.Names, Hint: "$assignee by default; groups, users, addresses"},
	{Name: "cc", Notation: keyform.Names, Hint: "such as $initiator"},
	{Name: "cc_until", Label: "Cc until", Hint: "YYYY-MM-DD"},
	{Name: "group_by", Label: "One email per", Hint: "a property, assignee or $person"},
	{Name: "schedule", Hint: "five cron fields; else on demand"},
	{Name: "timezone", Label: "Time zone", Hint: "UTC by default"},
	{Name: "hold", Label: "Hold for me", Notation: keyform.Flag, Default: "false"},
	{Name: "escalate.threshold_days", Label: "Escalate after", Notation: keyform.Number, Hint: "days"},
	{Name: "escalate.to", Label: "Escalate to", Notation: keyform.Names, Hint: "groups, users or addresses"},
	{Name: "subject", Hint: "a template; else the built-in one"},
	{Name: "text", Notation: keyform.Block, Hint: "a template"},
	{Name: "html", Label: "HTML", Notation: keyform.Block, Hint: "a template"},
}

// edit replaces no rule but the one with this id.
func (s *rules) edit(title, id, source string) {
	keyform.Ask(s.session, keyform.File{Title: title, Source: source, Keys: ruleKeys}, func(source string) ui.Job[api.Rule] {
		return ui.Call(api.SaveRule, api.RuleSource{Source: source, SaveGuard: api.SaveGuard{KeepOthers: true, Edits: id}})
	}, func(rule api.Rule) { s.session.Success("Saved the rule %s", rule.ID) })
}
