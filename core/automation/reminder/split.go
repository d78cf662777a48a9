package reminder

import (
	"maps"
	"slices"
	"time"

	"github.com/wftui/wftui/core/automation/notify"
	"github.com/wftui/wftui/core/workflow/model"
)

// share is the tasks of a group that one email lists, and whom it is for.
type share struct {
	only   string // the user or group who gets an email of their own; "" for the one with all tasks
	tasks  []stalledTask
	to, cc []string
}

// name tells a group's emails apart.
func (s share) name(group string) string {
	if s.only == "" {
		return group
	}
	return group + " for " + s.only
}

// splitter divides each group's reminder so that nobody is told of a task that they may not see.
type splitter struct {
	directory *notify.Directory
	rule      Rule
	at        time.Time
}

// split returns the email with all of a group's tasks, if anybody gets it, and then one for each
// assignee or initiator who may see only some. Those whom the rule names get all: an administrator
// has chosen them.
func (s *splitter) split(tasks []stalledTask) []share {
	whole, partial := share{tasks: tasks}, map[string]bool{}
	var parts []share
	expand := func(names []string) []string {
		for _, placeholder := range []string{Assignee, model.Initiator} {
			if !slices.Contains(names, placeholder) {
				continue
			}
			var seeingAll []string
			for _, name := range meantBy(placeholder, tasks) {
				switch seen := s.seenBy(name, placeholder, tasks); {
				case len(seen) == len(tasks):
					seeingAll = append(seeingAll, name)
				case len(seen) > 0 && !partial[name]:
					partial[name] = true
					parts = append(parts, share{only: name, tasks: seen, to: []string{name}})
				}
			}
			names = notify.Expand(names, placeholder, seeingAll)
		}
		return names
	}
	whole.to = expand(withHolderAsAssignee(s.rule.To, tasks))
	if s.rule.escalates(tasks) {
		whole.to = slices.Concat(whole.to, expand(s.rule.EscalateTo))
	}
	if s.rule.CcUntil == "" || s.rule.date(s.at) <= s.rule.CcUntil {
		whole.cc = expand(s.rule.Cc)
	}
	if len(whole.to) == 0 {
		whole.to, whole.cc = whole.cc, nil
	}
	if len(whole.to) == 0 {
		return parts
	}
	return append([]share{whole}, parts...)
}

// withHolderAsAssignee reads the name of the one who holds all the tasks as $assignee, so that a rule
// which names its reviewers also spares those who have voted, and reaches a substitute.
func withHolderAsAssignee(names []string, tasks []stalledTask) []string {
	holder := tasks[0].item.Holder
	if slices.Contains(names, Assignee) || slices.ContainsFunc(tasks, func(task stalledTask) bool { return task.item.Holder != holder }) {
		return names
	}
	return notify.Expand(names, holder, []string{Assignee})
}

// meantBy returns the users and groups for whom a placeholder stands, sorted. A group stays whole
// unless some of it can no longer act on one of its tasks.
func meantBy(placeholder string, tasks []stalledTask) []string {
	divided, names := map[string]bool{}, map[string]bool{}
	for _, task := range tasks {
		if len(task.actors.Barred) > 0 {
			divided[task.item.Holder] = true
		}
	}
	for _, task := range tasks {
		switch {
		case placeholder != Assignee:
			names[task.item.Initiator] = true
		case task.person != "":
			names[task.person] = true
		case divided[task.item.Holder]:
			for _, name := range task.actors.Able {
				names[name] = true
			}
		default:
			names[task.item.Holder], names[task.actors.Substitute] = true, true
		}
	}
	delete(names, "")
	return slices.Sorted(maps.Keys(names))
}

// seenBy returns the tasks that someone may see. As an assignee, they are spared those that they may not decide.
func (s *splitter) seenBy(name, placeholder string, tasks []stalledTask) (seen []stalledTask) {
	identity := s.directory.Identity(name)
	for _, task := range tasks {
		if placeholder == Assignee && task.actors.Spares(name) {
			continue
		}
		// Somebody who is gone gets no email anyway, and the batch should say whose tasks that leaves unattended.
		if identity == nil && (task.item.Holder == name || task.item.Initiator == name) || s.directory.MaySee(identity, task.Instance) {
			seen = append(seen, task)
		}
	}
	return seen
}

// escalates reports whether the oldest of some tasks, which is the first, has waited long enough.
func (r Rule) escalates(tasks []stalledTask) bool {
	return len(r.EscalateTo) > 0 && tasks[0].item.Days >= r.EscalateDays
}
