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
		if step.Args.Reads(typed.Variable) || !typed.OnlyByName && step.Reads(typed.Variable) {
			used = append(used, typed)
		}
	}
	return used
}

// noteTyped remembers the values that a form is about to change.
func (m *machine) noteTyped(step *model.Step, by Person, values data.Map) {
	for _, field := range step.Task.Form {
		if value, given := values[field.Name]; given && !bytes.Equal(value, m.Variables[field.Name]) {
			isFree := field.Type == model.TextField || field.Type == model.LongTextField || field.Type == model.NumberField
			inReview := step.Task.Approval
			m.setTyped(Typed{Variable: field.Name, By: by.User, Unshown: true, InReview: inReview, OnlyByName: inReview || !isFree})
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

// passTypedOn has the variables that a step makes from a typed text count as that text.
func (m *machine) passTypedOn(step *model.Step, made data.Map) {
	used := m.TypedFor(step)
	if len(used) == 0 {
		return
	}
	source := used[max(0, slices.IndexFunc(used, Typed.IsUnshown))]
	if other := slices.IndexFunc(used, func(t Typed) bool { return t.Unshown && !t.InReview }); other >= 0 {
		source = used[other] // which no approval covers
	}
	for _, name := range slices.Sorted(maps.Keys(made)) {
		source.Variable = name
		m.setTyped(source)
	}
}

func (m *machine) setTyped(typed Typed) {
	m.Typed = append(slices.DeleteFunc(m.Typed, func(other Typed) bool { return other.Variable == typed.Variable }), typed)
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
