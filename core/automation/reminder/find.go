package reminder

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/automation/notify"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

// Limits on one batch.
const (
	MaxTasks      = 50_000
	MaxEmails     = 5_000
	MaxDeliveries = 50_000
)

func tooMany(limit int, things string) error {
	return fault.Invalid.New("the batch would have more than %d %s; raise the threshold, name a step, or use list addresses", limit, things)
}

// stalledTask is a task, and how an email lists it.
type stalledTask struct {
	engine.Task
	item mail.Item
}

// stalled returns a rule's tasks that have reached its threshold at a time, by group, longest waiting first.
func (s *Reminders) stalled(r storage.Reader, rule Rule, at time.Time) (map[string][]stalledTask, error) {
	steps, err := s.steps(r, &rule)
	if err != nil {
		return nil, err
	}
	groups, count := map[string][]stalledTask{}, 0
	cutoff := at.Add(-time.Duration(rule.ThresholdDays) * text.Day)
	for _, step := range slices.Sorted(maps.Keys(steps)) {
		for since, task := range engine.Stalled(r, rule.Model, step, rule.SinceStart, cutoff) {
			if !slices.Contains(steps[step], task.Instance.Version) {
				continue
			}
			if count++; count > MaxTasks {
				return nil, tooMany(MaxTasks, "tasks")
			}
			group := rule.groupOf(r, task, at)
			groups[group] = append(groups[group], stalledTask{task, s.Step(r, task.Instance, task.Token, since, at)})
		}
	}
	for _, tasks := range groups {
		slices.SortStableFunc(tasks, func(a, b stalledTask) int {
			return cmp.Or(a.item.Since.Compare(b.item.Since), strings.Compare(a.item.Payload, b.item.Payload))
		})
	}
	return groups, nil
}

// groupOf takes the payload's property, or else the instance's variable.
func (r Rule) groupOf(store storage.Reader, task engine.Task, at time.Time) string {
	if r.GroupBy == ByAssignee {
		return notify.Holder(store, task.Task, at)
	}
	var property string
	if task.Instance.HasContent() {
		if node := repository.Node(store, task.Instance.Payload); node != nil {
			property = strings.Join(node.Body().Props[r.GroupBy].Items, ", ")
		}
	}
	variable := task.Instance.Variables[r.GroupBy].String()
	return fmt.Sprintf("%.500s", cmp.Or(strings.TrimSpace(property), strings.TrimSpace(variable), Unassigned))
}
