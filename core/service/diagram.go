package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// diagram is a model with an instance's way through it.
type diagram struct {
	visits  map[string]int
	taken   map[branchID]bool
	current map[string]api.WaitKind
}

type branchID struct{ split, name string }

// diagramOf draws a model, and if there is an instance, marks the path in its history.
func diagramOf(m *model.Model, instance *flow.Instance, history []flow.Entry) []api.Step {
	d := diagram{visits: map[string]int{}, taken: map[branchID]bool{}, current: map[string]api.WaitKind{}}
	for _, entry := range history {
		switch entry.Kind {
		case flow.Routed:
			d.taken[branchID{entry.Step, entry.Route}] = true
			d.visits[entry.Step]++
		case flow.StepCompleted, flow.Jumped, flow.Split:
			d.visits[entry.Step]++
		default:
		}
	}
	if instance != nil {
		for _, token := range instance.Tokens {
			d.current[token.Step] = waitKind(&token)
		}
	}
	return d.steps(m.Steps)
}

func (d diagram) steps(steps []*model.Step) []api.Step {
	drawn := make([]api.Step, len(steps))
	for i, s := range steps {
		drawn[i] = api.Step{
			ID: s.ID, Kind: string(s.Kind), Title: s.Title, Summary: s.Summary(), Stage: s.Stage,
			Optional: s.Kind == model.Goto && s.Condition != nil, Visits: d.visits[s.ID], Current: d.current[s.ID], Timeouts: s.Provisions(),
		}
		for b, branch := range s.Branches {
			name := flow.BranchName(s, b)
			taken := d.taken[branchID{s.ID, name}] || s.Kind == model.And && d.visits[s.ID] > 0
			drawn[i].Branches = append(drawn[i].Branches, api.Branch{Label: name, Taken: taken, Steps: d.steps(branch.Steps)})
		}
	}
	return drawn
}
