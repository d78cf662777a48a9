package flow

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/model"
)

// TypedFor returns what people chose of the variables that a step can read.
func (i *Instance) TypedFor(step *model.Step) (used []Typed) {
	for _, typed := range i.Typed {
		if step.Reads(typed.Variable) {
			used = append(used, typed)
		}
	}
	return used
}

// Covers reports whether an approval's task has shown some values, or its reviewer has given them.
func (a Approval) Covers(values ...Typed) bool {
	return !slices.ContainsFunc(values, func(typed Typed) bool {
		return !slices.Contains(a.Seen, typed.Source) && (!typed.InReview || typed.By != a.By.User)
	})
}

func (i *Instance) typedSources() (sources []string) {
	for _, typed := range i.Typed {
		sources = append(sources, typed.Source)
	}
	return sources
}

// noteTyped remembers the values that a form is about to change.
func (m *machine) noteTyped(step *model.Step, by Person, values data.Map) {
	for _, field := range step.Task.Form {
		if value, given := values[field.Name]; given && !bytes.Equal(value, m.Variables[field.Name]) {
			source := fmt.Sprintf("%.16x", sha256.Sum256(append([]byte(field.Name+"="), value...)))
			m.setTyped(field.Name, Typed{Source: source, By: by.User, InReview: step.Task.Approval})
		}
	}
}

// passTypedOn has the variables that a step makes count as all that it could make them from. A copy that is made
// before any review needs no note, since each review then shows it.
func (m *machine) passTypedOn(step *model.Step, made data.Map) {
	if len(made) == 0 {
		return
	}
	used := m.TypedFor(step)
	if step.CopiesContent() && m.choicesMatter() && (m.Parent != 0 || m.UnderReview()) {
		used = append(used, Typed{Source: m.env.Subject(m.Instance)})
	}
	if len(used) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(made)) {
		m.setTyped(name, used...)
	}
}

// setTyped replaces all that is known of where a variable's value is from.
func (m *machine) setTyped(variable string, sources ...Typed) {
	m.Typed = slices.DeleteFunc(m.Typed, func(typed Typed) bool { return typed.Variable == variable })
	for _, typed := range sources {
		if typed.Variable = variable; !slices.Contains(m.Typed, typed) {
			m.Typed = append(m.Typed, typed)
		}
	}
}

// noteWritten reports whether an edit can bring in a value that is new to the payload and to every reviewer. Branches
// that the content chose are then chosen again, but only once, or a step that also writes the time would loop.
func (m *machine) noteWritten(e Edited) (isNew bool) {
	if m.LeftAs != e.From.Subject {
		m.Written = nil
	}
	m.LeftAs = e.To.Subject
	for _, typed := range e.Read {
		if !slices.Contains(m.Written, typed.Source) {
			m.Written = append(slices.Clip(m.Written), typed.Source)
			isNew = isNew || !slices.ContainsFunc(m.Approvals, func(a Approval) bool { return a.Covers(typed) })
		}
	}
	return isNew
}
