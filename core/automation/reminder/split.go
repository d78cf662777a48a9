package reminder

import (
	"maps"
	"slices"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/automation/notify"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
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
	store      storage.Reader
	rule       Rule
	at         time.Time
	identities map[string]*access.Identity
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
				switch seen := s.seenBy(name, tasks); {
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
	whole.to = expand(s.rule.To)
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

// meantBy returns the users and groups for whom a placeholder stands, sorted.
func meantBy(placeholder string, tasks []stalledTask) []string {
	names := map[string]bool{}
	for _, task := range tasks {
		if placeholder == Assignee {
			names[task.assignee] = true
		} else {
			names[task.item.Initiator] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func (s *splitter) seenBy(name string, tasks []stalledTask) (seen []stalledTask) {
	identity, known := s.identities[name]
	if !known {
		identity = access.IdentifyAny(s.store, name)
		s.identities[name] = identity
	}
	for _, task := range tasks {
		// Somebody who is gone gets no email anyway, and the batch should say whose tasks that leaves unattended.
		if identity == nil && (task.item.Holder == name || task.item.Initiator == name) || notify.MaySee(identity, task.Instance, task.Token) {
			seen = append(seen, task)
		}
	}
	return seen
}

// escalates reports whether the oldest of some tasks, which is the first, has waited long enough.
func (r Rule) escalates(tasks []stalledTask) bool {
	return len(r.EscalateTo) > 0 && tasks[0].item.Days >= r.EscalateDays
}
