package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// modelSample is how many of a model's newest instances are timed.
const modelSample = 500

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

// stopwatch collects how long the visits to a model's steps took.
type stopwatch struct {
	lanes   map[string]string
	visits  map[string][]time.Duration
	waiting map[string]int
}

// follow times an instance. History does not say when a step began, but that is when the step
// before it in its lane ended.
func (w stopwatch) follow(instance *flow.Instance, history []flow.Entry, now time.Time) {
	moved, timed := map[string]time.Time{}, map[int]bool{}
	for _, entry := range history {
		lane := w.lanes[entry.Step]
		switch entry.Kind {
		case flow.StepCompleted, flow.SteppedBack, flow.Jumped:
			began := instance.Started
			for other, at := range moved {
				if (strings.HasPrefix(lane, other) || strings.HasPrefix(other, lane)) && at.After(began) {
					began = at
				}
			}
			if !timed[entry.Token] {
				w.visits[entry.Step] = append(w.visits[entry.Step], entry.Time.Sub(began))
			}
			moved[lane], timed[entry.Token] = entry.Time, true
		case flow.WasRestarted, flow.Routed, flow.Split, flow.Joined:
			moved[lane] = entry.Time
		default:
		}
	}
	for _, token := range instance.Tokens {
		if instance.State == flow.Running && !waitsForOtherTokens(token) {
			w.visits[token.Step] = append(w.visits[token.Step], now.Sub(token.Since))
			w.waiting[token.Step]++
		}
	}
}

func waitsForOtherTokens(token flow.Token) bool { return token.Wait == flow.ForBranches }

// modelTimes times the steps of a version in the period's newest instances of any version.
func (s source) modelTimes(version *catalog.Version, p Period, newest uint64) api.ModelTimes {
	steps := placeSteps(version.Steps, "")
	watch := stopwatch{lanes: map[string]string{}, visits: map[string][]time.Duration{}, waiting: map[string]int{}}
	for _, step := range steps {
		watch.lanes[step.ID] = step.lane
	}
	times, which := api.ModelTimes{Model: version.ID, Title: version.Title}, "all"
	for _, instance := range engine.List(s.r, func(t engine.Tally) bool { return t.Model == version.ID }, engine.Key(newest+1)) {
		if instance.Started.Before(p.Since) {
			break
		}
		if times.Sampled == modelSample {
			which = "the newest"
			break
		}
		times.Sampled++
		watch.follow(instance, engine.History(s.r, instance), s.now)
	}
	times.Basis = fmt.Sprintf("From %s %s that started in the period. Steps still waiting count with their time so far.", which, text.Count(times.Sampled, "instance"))
	times.Steps = watch.sumUp(steps)
	return times
}

func (w stopwatch) sumUp(steps []placedStep) []api.StepTime {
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

// percentile takes the nearest rank.
func percentile(sorted []time.Duration, percent int) time.Duration {
	return sorted[(len(sorted)*percent+99)/100-1]
}
