package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// placedStep is a step and its lane: the path of `and` branches that leads to it. Two steps can run at
// once if neither's lane starts with the other's.
type placedStep struct {
	*model.Step
	lane string
}

// placeSteps lists steps at any depth, in the model's order.
func placeSteps(steps []*model.Step, lane string) (placed []placedStep) {
	for _, step := range steps {
		placed = append(placed, placedStep{step, lane})
		for b, branch := range step.Branches {
			inner := lane
			if step.Kind == model.And {
				inner += fmt.Sprintf("%s:%d/", step.ID, b)
			}
			placed = append(placed, placeSteps(branch.Steps, inner)...)
		}
	}
	return placed
}

// visitsOf times an instance's steps. History does not say when a step began, but that is when the step
// before it in its lane ended.
func visitsOf(instance *flow.Instance, history []flow.Entry, steps layout, now time.Time) (visits []visit) {
	moved, timed := map[string]time.Time{}, map[int]bool{}
	for _, entry := range history {
		lane := steps[entry.Step].lane
		switch entry.Kind {
		case flow.StepCompleted, flow.SteppedBack, flow.Jumped:
			began := instance.Started
			for other, at := range moved {
				if (strings.HasPrefix(lane, other) || strings.HasPrefix(other, lane)) && at.After(began) {
					began = at
				}
			}
			if !timed[entry.Token] {
				visits = append(visits, visit{Step: entry.Step, Took: entry.Time.Sub(began)})
			}
			moved[lane], timed[entry.Token] = entry.Time, true
		case flow.WasRestarted, flow.Routed, flow.Split, flow.Joined:
			moved[lane] = entry.Time
		default:
		}
	}
	for _, token := range instance.Tokens {
		if instance.State == flow.Running && token.Wait != flow.ForBranches && token.Wait != flow.ForReviews {
			visits = append(visits, visit{Step: token.Step, Took: now.Sub(token.Since), Waiting: true})
		}
	}
	return visits
}

// stopwatch collects how long the visits to one model's steps took.
type stopwatch struct {
	instances int
	visits    map[string][]time.Duration
	waiting   map[string]int
}

// stepTimes has a stopwatch for each model.
type stepTimes map[string]*stopwatch

func (t stepTimes) add(s *summary) {
	watch := t[s.Model]
	if watch == nil {
		watch = &stopwatch{visits: map[string][]time.Duration{}, waiting: map[string]int{}}
		t[s.Model] = watch
	}
	watch.instances++
	for _, v := range s.Visits {
		watch.visits[v.Step] = append(watch.visits[v.Step], v.Took)
		if v.Waiting {
			watch.waiting[v.Step]++
		}
	}
}

// result names the steps of each model's latest version, and puts the slowest model first.
func (t stepTimes) result(r storage.Reader, models *catalog.Catalog) []api.ModelTimes {
	all := []api.ModelTimes{}
	for _, id := range slices.Sorted(maps.Keys(t)) {
		version, err := models.Version(r, id, 0)
		if err != nil {
			continue // it was deleted, so its steps have no names
		}
		watch := t[id]
		all = append(all, api.ModelTimes{
			Model: id, Version: version.Source.Number, Title: version.Title, Sampled: watch.instances, Steps: watch.sumUp(placeSteps(version.Steps, "")),
			Basis: fmt.Sprintf("From all %s that started in the period. Steps still waiting count with their time so far.", text.Count(watch.instances, "instance")),
		})
	}
	slices.SortStableFunc(all, func(a, b api.ModelTimes) int { return cmp.Compare(b.Bottleneck().P90MS, a.Bottleneck().P90MS) })
	return all
}

func (w *stopwatch) sumUp(steps []placedStep) []api.StepTime {
	times, slowest, most := []api.StepTime{}, -1, 0.0
	for _, step := range steps {
		visits := w.visits[step.ID]
		if len(visits) == 0 || len(step.Branches) > 0 || step.Kind == model.Goto {
			continue
		}
		slices.Sort(visits)
		spent := 0.0
		for _, visit := range visits {
			spent += visit.Seconds()
		}
		if spent > most && step.Kind != model.Wait {
			slowest, most = len(times), spent
		}
		times = append(times, api.StepTime{
			Step: step.ID, Title: step.Title, Visits: len(visits), Waiting: w.waiting[step.ID],
			MedianMS: percentile(visits, 50).Milliseconds(), P90MS: percentile(visits, 90).Milliseconds(),
		})
	}
	if slowest >= 0 {
		times[slowest].Bottleneck = true
	}
	return times
}
