package model

import "github.com/wftui/wftui/core/workflow/step"

// Call is one place where a model names a step, a chooser or a rule.
type Call struct {
	Kind step.Kind
	Name string
	Args Args
	Line int
}

// Calls returns them in the order written.
func (m *Model) Calls() (calls []Call) {
	for _, ref := range m.references {
		if ref.isHandler() {
			calls = append(calls, Call{Kind: step.Kind(ref.to), Name: ref.name, Args: ref.args, Line: ref.line})
		}
	}
	return calls
}
