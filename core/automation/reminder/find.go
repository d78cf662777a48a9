package reminder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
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
	item     mail.Item
	assignee string // whom $assignee stands for
}

// stalled returns a rule's tasks that have reached its threshold at a time, by group, longest waiting first.
func (s *Reminders) stalled(r storage.Reader, rule Rule, at time.Time) (map[string][]stalledTask, error) {
	steps, err := s.steps(r, &rule)
	if err != nil {
		return nil, err
	}
	groups, count := map[string][]stalledTask{}, 0
	cutoff := at.Add(-time.Duration(rule.ThresholdDays) * text.Day)
	directory := directory{store: r, known: map[string][]string{}}
	for _, covered := range steps {
		for since, task := range engine.Stalled(r, covered.model, covered.step, rule.SinceStart, cutoff) {
			if !slices.Contains(covered.versions, task.Instance.Version) || rule.OnlyOverdue && !task.Task.Overdue(at) {
				continue
			}
			item := s.Step(r, task.Instance, task.Token, since, at)
			if rule.GroupBy == ByPerson {
				for _, person := range directory.people(item.Holder) {
					groups[person], count = append(groups[person], stalledTask{task, item, person}), count+1
				}
			} else {
				group := rule.groupOf(r, task, at)
				groups[group], count = append(groups[group], stalledTask{task, item, item.Holder}), count+1
			}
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

// directory finds the people behind the holders of tasks.
type directory struct {
	store storage.Reader
	known map[string][]string
}

// people returns a group's members at any depth. A group with a list address stands for itself, and so does one
// without members, so that the batch says whose tasks reach nobody.
func (d directory) people(holder string) []string {
	if _, known := d.known[holder]; known {
		return d.known[holder]
	}
	d.known[holder] = nil // which ends a cycle of groups
	var people []string
	if p := access.Get(d.store, holder); p != nil && p.Kind == access.Group && p.Email == "" {
		for _, member := range access.DirectMembers(d.store, holder) {
			if member.Active() || member.Kind == access.Group {
				people = append(people, d.people(member.Name)...)
			}
		}
	}
	if len(people) == 0 {
		people = []string{holder}
	}
	slices.Sort(people)
	d.known[holder] = slices.Compact(people)
	return d.known[holder]
}
