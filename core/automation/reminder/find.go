package reminder

import (
	"cmp"
	"fmt"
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
	item   mail.Item
	actors notify.Actors // found only if the rule writes to them
	person string        // whose email it is in, if the rule has one for each person
}

// stalled returns a rule's tasks that have reached its threshold at a time, by group, longest waiting first.
func (s *Reminders) stalled(r storage.Reader, directory *notify.Directory, rule Rule, at time.Time) (map[string][]stalledTask, error) {
	steps, err := s.steps(r, &rule)
	if err != nil {
		return nil, err
	}
	groups, count := map[string][]stalledTask{}, 0
	cutoff := at.Add(-time.Duration(rule.ThresholdDays) * text.Day)
	for _, covered := range steps {
		for since, task := range engine.Stalled(r, covered.model, covered.step, rule.SinceStart, cutoff) {
			if !slices.Contains(covered.versions, task.Instance.Version) || rule.OnlyOverdue && !task.Task.Overdue(at) {
				continue
			}
			found := stalledTask{Task: task, item: s.Step(r, task.Instance, task.Token, since, at)}
			if rule.GroupBy == ByPerson || rule.writesTo(found.item.Holder) {
				found.actors = directory.Actors(task)
			}
			count += rule.sortInto(groups, r, found, at)
			if count > MaxTasks {
				return nil, tooMany(MaxTasks, "tasks")
			}
		}
	}
	for _, tasks := range groups {
		slices.SortStableFunc(tasks, func(a, b stalledTask) int {
			return cmp.Or(a.item.Since.Compare(b.item.Since), strings.Compare(a.item.Payload, b.item.Payload))
		})
	}
	return groups, nil
}

// writesTo reports whether the rule's emails go to a task's holder, by name or as $assignee.
func (r Rule) writesTo(holder string) bool {
	return slices.Contains(r.To, holder) || slices.Contains(r.To, Assignee) || slices.Contains(r.Cc, Assignee) || slices.Contains(r.EscalateTo, Assignee)
}

// sortInto adds a task to its groups, and returns how many those are.
func (r Rule) sortInto(groups map[string][]stalledTask, store storage.Reader, task stalledTask, at time.Time) int {
	if r.GroupBy != ByPerson {
		group := r.groupOf(store, task.Task, at)
		groups[group] = append(groups[group], task)
		return 1
	}
	for _, person := range task.actors.Able {
		task.person = person
		groups[person] = append(groups[person], task)
	}
	return len(task.actors.Able)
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
