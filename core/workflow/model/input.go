package model

import (
	"slices"

	"github.com/wftui/wftui/core/data"
)

// readInputs takes each input as a bare name, or written like a form's field.
func (r *reader) readInputs(e entry) {
	m := r.model
	if !e.present() || e.value.shape != list {
		m.Inputs = r.names(e)
		return
	}
	for _, item := range e.value.items {
		var field Field
		if item.shape == mapping {
			field = r.field(item)
			m.InputForm = append(m.InputForm, field)
		} else {
			field.Name = r.name(entry{key: e.key, line: item.line, value: item})
		}
		if field.ToPayload || field.Type == XLIFFField {
			r.fail(item.line, "ask for it in a task's form", "the input %q can only be a variable", field.Name)
		}
		if slices.Contains(m.Inputs, field.Name) {
			r.fail(item.line, "remove one", "the input %q is listed twice", field.Name)
		}
		m.Inputs = append(m.Inputs, field.Name)
	}
}

// ParseInputs checks the typed inputs among the variables that an instance is started with, and
// returns those variables with each in its type.
func (m *Model) ParseInputs(given data.Map) (data.Map, error) {
	if len(m.InputForm) == 0 {
		return given, nil
	}
	all, values, blanked := m.Variables.With(given), data.Map{}, data.Map{}
	for _, field := range m.InputForm {
		if value, set := all[field.Name]; set {
			values[field.Name], blanked[field.Name] = value, nil
		}
	}
	parsed, err := Task{Form: m.InputForm}.ParseForm(values, true)
	return given.With(blanked).With(parsed), err
}
