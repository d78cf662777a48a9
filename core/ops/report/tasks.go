package report

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
)

const tasksPerStep = 2000

var (
	bandNames  = []string{"under 1d", "1d to 3d", "3d to 1w", "1w to 30d", "over 30d"}
	bandLimits = []time.Duration{text.Day, 3 * text.Day, 7 * text.Day, 30 * text.Day}
)

// taskLoad sums up the open tasks of some models. For all models, counters give the totals.
func (s source) taskLoad(versions map[string][]*catalog.Version, all bool) api.TaskLoad {
	load := api.TaskLoad{Assignees: []api.AssigneeLoad{}}
	for _, name := range bandNames {
		load.Ages = append(load.Ages, api.AgeBand{Age: name})
	}
	open, oldest := map[string]int{}, map[string]time.Time{}
	for model, step := range taskSteps(versions) {
		seen := 0
		for since, task := range engine.Stalled(s.r, model, step, false, s.now) {
			seen++
			if seen > tasksPerStep {
				load.Basis = fmt.Sprintf("Only each step's oldest %s tasks are counted", text.Number(tasksPerStep))
				break
			}
			band, _ := slices.BinarySearch(bandLimits, s.now.Sub(since)+1)
			load.Ages[band].Open++
			assignee := task.Task.Assignee
			open[assignee]++
			if open[assignee] == 1 || since.Before(oldest[assignee]) {
				oldest[assignee] = since
			}
		}
	}
	if load.Basis != "" && all {
		maps.Insert(open, engine.Assignees(s.r))
		load.Basis += " by age"
	}
	if load.Basis != "" {
		load.Basis += "."
	}
	for assignee, count := range open {
		load.Open += count
		assigned := api.AssigneeLoad{Assignee: assignee, Open: count}
		if since, seen := oldest[assignee]; seen {
			assigned.Oldest = &since
		}
		load.Assignees = append(load.Assignees, assigned)
	}
	slices.SortFunc(load.Assignees, func(a, b api.AssigneeLoad) int {
		return cmp.Or(cmp.Compare(b.Open, a.Open), cmp.Compare(a.Assignee, b.Assignee))
	})
	return load
}

// taskSteps visits each model's id with each of its steps that opens a task in some version, once.
func taskSteps(versions map[string][]*catalog.Version) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for model, some := range versions {
			seen := map[string]bool{}
			for _, version := range some {
				for _, placed := range placeSteps(version.Steps, "") {
					if !placed.IsTask() || seen[placed.ID] {
						continue
					}
					seen[placed.ID] = true
					if !yield(model, placed.ID) {
						return
					}
				}
			}
		}
	}
}
