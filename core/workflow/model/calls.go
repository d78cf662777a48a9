package model

import (
	"cmp"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/step"
)

// Call is one place where a model names a step, a chooser or a rule. Outside a model, it has only Kind, Name and Args.
type Call struct {
	Kind step.Kind
	Name string
	Args Args

	Model    string
	Step     string // its id; "" for a rule
	Line     int
	RunAs    string   // the step's, or else the model's
	External bool     // it starts a job on another system
	Defaults data.Map // the variables with which the model begins
}

// Calls returns them in the order written.
func (m *Model) Calls() (calls []Call) {
	for _, ref := range m.references {
		if !ref.isHandler() {
			continue
		}
		call := Call{Kind: step.Kind(ref.to), Name: ref.name, Args: ref.args, Model: m.ID, Line: ref.line, RunAs: m.RunAs, Defaults: m.Variables}
		if s := ref.step; s != nil {
			call.Step, call.RunAs, call.External = s.ID, cmp.Or(s.RunAs, m.RunAs), s.Kind == External
		}
		calls = append(calls, call)
	}
	return calls
}

// Alone returns a model whose one step makes the call, whatever its kind.
func (c Call) Alone() *Model {
	only := &Step{Kind: Process, ID: cmp.Or(c.Step, c.Name), Handler: c.Name, Args: c.Args, RunAs: c.RunAs}
	steps := []*Step{only}
	only.model = &Model{ID: c.Model, RunAs: c.RunAs, Steps: steps, all: steps, byID: map[string]*Step{only.ID: only}}
	return only.model
}
