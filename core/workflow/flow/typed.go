package flow

import (
	"bytes"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/model"
)

// TypedFor returns the typed texts that a step can read.
func (i *Instance) TypedFor(step *model.Step) (used []Typed) {
	for _, typed := range i.Typed {
		if step.Reads(typed.Variable) {
			used = append(used, typed)
		}
	}
	return used
}

// noteTyped remembers the texts that a form is about to change. What a reviewer types is a part of their decision.
func (m *machine) noteTyped(step *model.Step, by Person, values data.Map) {
	for _, field := range step.Task.Form {
		value, given := values[field.Name]
		isText := field.Type == model.TextField || field.Type == model.LongTextField
		if !given || !isText || bytes.Equal(value, m.Variables[field.Name]) {
			continue
		}
		m.forgetTyped(field.Name)
		if !step.Task.Approval {
			m.Typed = append(m.Typed, Typed{Variable: field.Name, By: by.User, Unshown: true})
		}
	}
}

// passTypedOn has the variables that a step makes from a typed text count as that text.
func (m *machine) passTypedOn(step *model.Step, made data.Map) {
	used := m.TypedFor(step)
	if len(used) == 0 {
		return
	}
	source := used[max(0, slices.IndexFunc(used, Typed.IsUnshown))]
	for _, name := range slices.Sorted(maps.Keys(made)) {
		source.Variable = name
		m.setTyped(source)
	}
}

func (m *machine) setTyped(typed Typed) {
	m.forgetTyped(typed.Variable)
	m.Typed = append(m.Typed, typed)
}

func (m *machine) forgetTyped(variable string) {
	m.Typed = slices.DeleteFunc(m.Typed, func(typed Typed) bool { return typed.Variable == variable })
}

// showTyped is for a review that opens, since a task shows the variables.
func (m *machine) showTyped() {
	for t := range m.Typed {
		m.Typed[t].Unshown = false
	}
}

// Wrote says that a step has written unshown text into the payload, and so has outdated the approvals.
// The next manifest shows that text, so writing it again in a later round outdates nothing.
type Wrote struct{ Step *model.Step }

func (e Wrote) apply(m *machine) error {
	for _, typed := range m.TypedFor(e.Step) {
		typed.Unshown = false
		m.setTyped(typed)
	}
	return nil
}
