package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

var (
	bandNames  = []string{"under 1d", "1d to 3d", "3d to 1w", "1w to 30d", "over 30d"}
	bandLimits = []time.Duration{text.Day, 3 * text.Day, 7 * text.Day, 30 * text.Day}
)

// taskLoad adds up the tasks that are open now.
type taskLoad struct {
	api.TaskLoad
	now       time.Time
	assignees map[string]*api.AssigneeLoad
}

func newTaskLoad(now time.Time) *taskLoad {
	load := &taskLoad{now: now, assignees: map[string]*api.AssigneeLoad{}}
	for _, name := range bandNames {
		load.Ages = append(load.Ages, api.AgeBand{Age: name})
	}
	return load
}

func (l *taskLoad) add(s *summary) {
	for _, t := range s.Tasks {
		if !t.Actionable {
			continue
		}
		l.Open++
		if !t.Due.IsZero() && l.now.After(t.Due) {
			l.Overdue++
		}
		band, _ := slices.BinarySearch(bandLimits, l.now.Sub(t.Opened)+1)
		l.Ages[band].Open++
		assigned := l.assignees[t.Assignee]
		if assigned == nil {
			assigned = &api.AssigneeLoad{Assignee: t.Assignee}
			l.assignees[t.Assignee] = assigned
		}
		assigned.Open++
		if assigned.Oldest == nil || t.Opened.Before(*assigned.Oldest) {
			assigned.Oldest = new(t.Opened.UTC())
		}
	}
}

func (l *taskLoad) result() api.TaskLoad {
	load := l.TaskLoad
	load.Assignees = []api.AssigneeLoad{}
	for _, assigned := range l.assignees {
		load.Assignees = append(load.Assignees, *assigned)
	}
	slices.SortFunc(load.Assignees, func(a, b api.AssigneeLoad) int {
		return cmp.Or(cmp.Compare(b.Open, a.Open), cmp.Compare(a.Assignee, b.Assignee))
	})
	return load
}
