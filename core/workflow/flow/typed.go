package flow

import (
	"bytes"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/model"
)

// TypedFor returns the typed values that a step can read.
func (i *Instance) TypedFor(step *model.Step) (used []Typed) {
	for _, typed := range i.Typed {
		if step.Reads(typed.Variable) {
			used = append(used, typed)
		}
	}
	return used
}

// noteTyped remembers the values that a form is about to change.
func (m *machine) noteTyped(step *model.Step, by Person, values data.Map) {
	for _, field := range step.Task.Form {
		if value, given := values[field.Name]; given && !bytes.Equal(value, m.Variables[field.Name]) {
			m.setTyped(field.Name, Typed{By: by.User, Unshown: true, InReview: step.Task.Approval})
		}
	}
}

// UnshownFor returns the typed values that a step can read, and that no review has shown. If all are from one
// reviewer's decisions, it also returns that reviewer.
func (i *Instance) UnshownFor(step *model.Step) (unshown []Typed, reviewer string) {
	unshown = slices.DeleteFunc(i.TypedFor(step), func(typed Typed) bool { return !typed.Unshown })
	isOthers := func(typed Typed) bool { return !typed.InReview || typed.By != unshown[0].By }
	if len(unshown) > 0 && !slices.ContainsFunc(unshown, isOthers) {
		reviewer = unshown[0].By
	}
	return unshown, reviewer
}

// passTypedOn has the variables that a step makes from typed values count as all of those.
func (m *machine) passTypedOn(step *model.Step, made data.Map) {
	used := m.TypedFor(step)
	if len(used) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(made)) {
		m.setTyped(name, used...)
	}
}

// setTyped replaces all that is known of who gave a variable's value.
func (m *machine) setTyped(variable string, sources ...Typed) {
	m.Typed = slices.DeleteFunc(m.Typed, func(typed Typed) bool { return typed.Variable == variable })
	for _, typed := range sources {
		if typed.Variable = variable; !slices.Contains(m.Typed, typed) {
			m.Typed = append(m.Typed, typed)
		}
	}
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
	for t, typed := range m.Typed {
		m.Typed[t].Unshown = typed.Unshown && !e.Step.Reads(typed.Variable)
	}
	return nil
}
