package widget

import (
	"errors"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
)

// Form describes a dialog of fields.
type Form struct {
	Title  string // names the target too: what was typed is kept by title if the form is closed
	Verb   string // on the button
	Fields []Field

	// The rest is optional.
	Intro   func(width int) draw.Block // above the fields; drawn anew for each frame
	Changed func(Values)               // is told of each edit, and then keeps what was typed itself
	Waived  func(Values) bool          // says when required fields may stay empty
	Watch   func(Values)               // is told the values at first and after each edit, for the Intro
	Others  []FormAction
}

// FormAction is a further use of a form's values, once they are valid. The form stays open.
type FormAction struct {
	Keys, Name string
	Run        func(Values)
}

// OpenForm is a Form on screen.
type OpenForm struct {
	Form
	session *ui.Session
	inputs  []*input
	focus   int // len(inputs) is the button
	send    func()
	sending bool
	err     error
	last    Values // as of the last edit
	top     int
}

// Ask opens a form. Once its fields are valid, submit makes the job that sends them. If that
// fails, the form stays open with the error in place; if not, it closes and done is called.
func Ask[T any](s *ui.Session, form Form, submit func(Values) ui.Job[T], done func(T)) *OpenForm {
	f := openForm(s, form)
	f.send = func() {
		f.sending = true
		ui.Go(s, submit(f.values()), func(result T, err error) {
			if f.sending = false; err != nil {
				f.refused(err)
				return
			}
			f.finish()
			done(result)
			s.Refresh()
		})
	}
	return f
}

// Collect opens a form whose values stay in the console, such as a filter.
func Collect(s *ui.Session, form Form, done func(Values)) {
	f := openForm(s, form)
	f.send = func() {
		f.finish()
		done(f.values())
	}
}

func openForm(s *ui.Session, form Form) *OpenForm {
	f := &OpenForm{Form: form, session: s}
	for _, field := range form.Fields {
		in := newInput(field, f.edited)
		if typed, ok := s.Unsent[form.Title][field.Name]; ok {
			in.set(typed)
			s.Inform("Restored what you typed; ctrl+r starts afresh")
		}
		f.inputs = append(f.inputs, in)
	}
	if f.last = f.values(); f.Watch != nil {
		f.Watch(f.last)
	}
	s.Show(f)
	return f
}

// Fill gives values that arrived late to the fields that the user has not touched.
func (f *OpenForm) Fill(values Values) {
	for _, in := range f.inputs {
		if value, ok := values[in.Name]; ok && !in.edited() {
			in.reset(value)
		}
	}
	f.last = f.values()
}

func (f *OpenForm) values() Values {
	values := Values{}
	for _, in := range f.inputs {
		values[in.Name] = in.value()
	}
	return values
}

// Edited returns the values that the user has changed.
func (f *OpenForm) Edited() Values {
	values := Values{}
	for _, in := range f.inputs {
		if in.edited() {
			values[in.Name] = in.value()
		}
	}
	return values
}

// Actions lists the form's keys.
func (f *OpenForm) Actions() []ui.Action {
	next, previous := "tab down", "shift+tab up"
	enter := ui.Action{Keys: "enter", Name: "next", Footer: true, Run: func() { f.focusOn(f.focus + 1) }}
	submit := ui.Action{Keys: "ctrl+s", Name: f.Verb, Footer: true, Run: f.submit}
	var own []ui.Action
	focused := f.focused()
	switch {
	case focused.takesEnter():
		own = []ui.Action{f.passed("enter", "new line", tea.KeyEnter)}
	case focused.Type == CommentField:
		own = []ui.Action{f.passed("ctrl+j", "new line", tea.KeyEnter)}
	case focused.Type == api.ChoiceField || focused.Type == api.BooleanField:
		own = []ui.Action{f.passed("right", "choose", tea.KeyRight)}
	}
	if focused.takesArrows() {
		next, previous = "tab", "shift+tab"
	}
	if f.focus >= len(f.inputs)-1 && !focused.takesEnter() {
		submit.Keys = "enter ctrl+s"
	}
	return slices.Concat([]ui.Action{submit}, f.otherActions(), own, []ui.Action{
		enter,
		{Keys: next, Name: "next field", Footer: len(f.inputs) > 1, Run: func() { f.focusOn(f.focus + 1) }},
		{Keys: previous, Name: "previous field", Run: func() { f.focusOn(f.focus - 1) }},
		{Keys: "ctrl+r", Name: "start afresh", Run: f.revert},
		{Keys: "esc", Name: "close", Footer: true, Run: f.cancel},
	})
}

func (f *OpenForm) otherActions() (actions []ui.Action) {
	for _, other := range f.Others {
		actions = append(actions, ui.Action{Keys: other.Keys, Name: other.Name, Footer: true, Run: func() {
			if f.valid() {
				other.Run(f.values())
			}
		}})
	}
	return actions
}

// passed is an action that only names, for the footer, a key that the editor handles.
func (f *OpenForm) passed(key, name string, code rune) ui.Action {
	return ui.Action{Keys: key, Name: name, Footer: true, Run: func() { f.Input(tea.KeyPressMsg{Code: code}) }}
}

// focused returns the field that has the focus, or an empty one while the button has it.
func (f *OpenForm) focused() *input {
	if f.focus == len(f.inputs) {
		return &input{}
	}
	return f.inputs[f.focus]
}

// Input types into the field that has the focus.
func (f *OpenForm) Input(msg tea.Msg) {
	if f.focus < len(f.inputs) && !f.sending {
		f.inputs[f.focus].input(msg)
		f.edited()
	}
}

func (f *OpenForm) edited() {
	values := f.values()
	if maps.Equal(values, f.last) {
		return
	}
	for _, in := range f.inputs {
		if values[in.Name] != f.last[in.Name] {
			in.problem = ""
		}
	}
	f.last, f.err = values, nil
	if f.Changed != nil {
		f.Changed(values)
	}
	if f.Watch != nil {
		f.Watch(values)
	}
}

func (f *OpenForm) revert() {
	for _, in := range f.inputs {
		in.set(in.Value)
	}
	f.edited()
}

func (f *OpenForm) focusOn(i int) {
	if f.focus < len(f.inputs) {
		if left := f.inputs[f.focus]; left.problem == "" {
			left.problem = left.mistake()
		}
	}
	f.focus = (i + len(f.inputs) + 1) % (len(f.inputs) + 1)
}

func (f *OpenForm) submit() {
	if !f.sending && f.valid() {
		f.send()
	}
}

func (f *OpenForm) valid() bool {
	waived := f.Waived != nil && f.Waived(f.values())
	for _, in := range f.inputs {
		in.validate(in.Required && !waived)
	}
	f.err = nil
	return !f.focusOnProblem()
}

func (f *OpenForm) focusOnProblem() (found bool) {
	i := slices.IndexFunc(f.inputs, func(in *input) bool { return in.problem != "" })
	if i >= 0 {
		f.focus = i
	}
	return i >= 0
}

func (f *OpenForm) refused(err error) {
	problems, _ := errors.AsType[FieldErrors](err)
	for _, in := range f.inputs {
		in.problem = problems[in.Name]
	}
	if !f.focusOnProblem() {
		f.err = err
	}
	if f.session.Dialog() != f {
		f.session.Fail(err)
	}
}

func (f *OpenForm) finish() {
	delete(f.session.Unsent, f.Title)
	f.session.Close(f)
}

func (f *OpenForm) cancel() {
	f.finish()
	unsent := f.Edited()
	if len(unsent) > 0 && f.Changed == nil {
		f.session.Unsent[f.Title] = unsent
	}
}
