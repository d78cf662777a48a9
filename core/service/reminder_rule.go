package service

import (
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/reminder"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
)

const upcomingRuns = 5

func (c *call) saveRule(file api.RuleSource) (api.Rule, error) {
	rule, err := read(c, func(in *view) (reminder.Rule, error) { return c.reminders.Parse(in.r, file.Source) })
	if fault.CodeOf(err) == fault.Invalid {
		err = fault.Invalid.New("%s is not a valid reminder rule:\n%v", strings.TrimSpace("the file "+file.Name), err)
	}
	if err != nil {
		return api.Rule{}, err
	}
	return write(c, func(change *engine.Change) (api.Rule, error) {
		if err := file.CheckReplace("reminder rule", rule.ID); err != nil && reminder.Rules.Get(change.Tx, rule.ID) != nil {
			return api.Rule{}, err
		}
		c.audit(change, rule.ID, "")
		return c.over(change.Tx).presentRule(reminder.Save(change.Tx, rule, file.Source, change.Now)), nil
	})
}

func (c *call) deleteRule(request api.RuleRequest) (api.Rule, error) {
	return write(c, func(change *engine.Change) (api.Rule, error) {
		deleted, err := c.over(change.Tx).showRule(request)
		if err == nil {
			reminder.Rules.Delete(change.Tx, deleted.ID)
			c.audit(change, deleted.ID, "")
		}
		return deleted, err
	})
}

func (in *view) listRules(api.None) ([]api.Rule, error) {
	rules := []api.Rule{}
	for _, saved := range reminder.All(in.r) {
		rules = append(rules, in.presentRule(saved))
	}
	return rules, nil
}

func (in *view) showRule(request api.RuleRequest) (api.Rule, error) {
	saved, err := reminder.Find(in.r, request.ID)
	if err != nil {
		return api.Rule{}, err
	}
	return in.presentRule(saved), nil
}

func (in *view) presentRule(saved *reminder.Saved) api.Rule {
	rule := saved.Rule
	presented := api.Rule{
		ID: rule.ID, Model: rule.ModelNames(), Overdue: rule.OnlyOverdue, Step: rule.Step, ThresholdDays: rule.ThresholdDays, GroupBy: rule.GroupBy, To: rule.To,
		Schedule: rule.Schedule, Timezone: rule.Timezone, Upcoming: []time.Time{}, Held: formatID(saved.Held),
		Warnings: orEmpty(in.reminders.Warnings(in.r, rule)), Source: saved.Source,
	}
	if rule.Schedule != "" && !in.isScheduled() {
		presented.Warnings = append(presented.Warnings, "the schedule runs only while 'wftui serve' or the console does")
	}
	for next := saved.Next; !next.IsZero() && len(presented.Upcoming) < upcomingRuns; next = rule.Next(next) {
		presented.Upcoming = append(presented.Upcoming, next.In(rule.Zone()))
		if next.Before(in.now) {
			next = in.now // all that are overdue run as one
		}
	}
	if last := saved.Last; !last.Time.IsZero() {
		presented.Last = &api.RuleRun{Time: last.Time, Batch: formatID(last.Batch), Problem: last.Problem}
		if batch := reminder.GetBatch(in.r, last.Batch); batch != nil {
			in.describeRun(presented.Last, batch)
		}
	}
	return presented
}

func (in *view) describeRun(run *api.RuleRun, batch *reminder.Batch) {
	presented := in.presentBatch(batch)
	run.MailCounts = presented.MailCounts
	for _, email := range presented.Emails {
		if hasFailed(email.State) {
			run.Problem = email.Note
		}
	}
}
