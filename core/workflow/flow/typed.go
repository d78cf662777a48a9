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
	isSeen := func(fingerprint string) bool { return slices.Contains(a.Seen, fingerprint) }
	return !slices.ContainsFunc(values, func(typed Typed) bool {
		return !isSeen(typed.Source) && !slices.ContainsFunc(typed.Via, isSeen) && (!typed.InReview || typed.By != a.By.User)
	})
}

func fingerprint(variable string, value data.Value) string {
	return fmt.Sprintf("%.16x", sha256.Sum256(append([]byte(variable+"="), value...)))
}

func (i *Instance) typedFingerprints() (fingerprints []string) {
	for _, typed := range i.Typed {
		fingerprints = append(fingerprints, fingerprint(typed.Variable, i.Variables[typed.Variable]))
	}
	return fingerprints
}

// forgetShown is for variables that are about to change. Nobody can tell which value an open task's reviewer reads.
func (m *machine) forgetShown(changes data.Map) {
	for _, token := range m.Tokens {
		if token.Task == nil || len(token.Task.Seen) == 0 {
			continue
		}
		for name, value := range changes {
			if old := m.Variables[name]; !bytes.Equal(old, value) {
				gone := fingerprint(name, old)
				token.Task.Seen = slices.DeleteFunc(slices.Clone(token.Task.Seen), func(seen string) bool { return seen == gone })
			}
		}
	}
}

// noteTyped remembers the values that a form is about to change.
func (m *machine) noteTyped(step *model.Step, by Person, values data.Map) {
	for _, field := range step.Task.Form {
		if value, given := values[field.Name]; given && !bytes.Equal(value, m.Variables[field.Name]) {
			m.setTyped(field.Name, Typed{Source: fingerprint(field.Name, value), By: by.User, InReview: step.Task.Approval})
		}
	}
}

// passTypedOn has the variables that a step makes count as all that it could make them from. A copy that is made
// with no review before it or beside it needs no note, since each review then shows it.
func (m *machine) passTypedOn(step *model.Step, made data.Map) {
	const longestWay = 16 // a loop would make it grow for ever
	if len(made) == 0 {
		return
	}
	used := m.TypedFor(step)
	if (step.CopiesContent() || step.ReadsContent()) && m.choicesMatter() && (m.Parent != 0 || len(m.Tokens) > 1 || m.UnderReview()) {
		used = append(used, Typed{Source: m.env.Subject(m.Instance)})
	}
	if used = joinBySource(used); len(used)+len(m.Typed) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(made)) {
		sources := slices.Clone(used)
		for s, source := range sources {
			sources[s].Via = append(slices.Clone(source.Via[max(0, len(source.Via)+1-longestWay):]), fingerprint(name, made[name]))
		}
		m.setTyped(name, sources...)
	}
}

// joinBySource returns one Typed for each source, with the variables that lie on all the ways from it.
func joinBySource(all []Typed) (joined []Typed) {
	for _, typed := range all {
		i := slices.IndexFunc(joined, func(t Typed) bool {
			return t.Source == typed.Source && t.By == typed.By && t.InReview == typed.InReview
		})
		if i < 0 {
			joined = append(joined, typed)
			continue
		}
		joined[i].Via = slices.DeleteFunc(slices.Clone(joined[i].Via), func(via string) bool { return !slices.Contains(typed.Via, via) })
	}
	return joined
}

// setTyped replaces all that is known of where a variable's value is from.
func (m *machine) setTyped(variable string, sources ...Typed) {
	m.Typed = slices.DeleteFunc(m.Typed, func(typed Typed) bool { return typed.Variable == variable })
	for _, typed := range sources {
		typed.Variable = variable
		m.Typed = append(m.Typed, typed)
	}
}

// noteWritten reports whether an edit can bring in a value that is new to the payload. Branches
// that the content chose are then chosen again, but only once, or a step that also writes the time would loop.
func (m *machine) noteWritten(e Edited) (isNew bool) {
	if m.LeftAs != e.From.Subject {
		m.Written = nil
	}
	m.LeftAs = e.To.Subject
	for _, typed := range e.Read {
		if !slices.Contains(m.Written, typed.Source) {
			m.Written, isNew = append(slices.Clip(m.Written), typed.Source), true
		}
	}
	return isNew
}
