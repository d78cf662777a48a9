package widget

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/ui"
)

// CommentField is for a remark. It wraps like api.LongTextField, but enter moves on until it has a second line.
const CommentField api.FieldType = "comment"

// Field is one input of a form.
type Field struct {
	Name     string
	Label    string        // defaults to Name
	Type     api.FieldType // defaults to api.TextField
	Required bool
	Options  []string // of a choice
	Value    string   // at first; "true" or "false" for yes/no
	Hint     string   // shown while it is empty
	Rows     int      // of a long text, if not the usual few
	// Check, which may be nil, refuses a value that is not empty.
	Check func(string) error
}

// Values is what a form holds, as typed, by the names of its fields.
type Values = map[string]string

// FieldErrors is the error of a submission that belongs beside fields, by their names.
type FieldErrors map[string]string

func (FieldErrors) Error() string { return "some fields need correcting" }

// input is a Field in an open form.
type input struct {
	Field
	editor
	problem string
}

func newInput(field Field, changed func()) *input {
	field.Label = cmp.Or(field.Label, ui.Sentence(field.Name))
	in := &input{Field: field}
	switch field.Type {
	case api.LongTextField:
		in.editor = newAreaEditor(field.Hint, cmp.Or(field.Rows, 3))
	case api.XLIFFField:
		in.editor = newAreaEditor("paste it; X in the inbox copies the source", 6)
	case CommentField:
		in.editor = newAreaEditor(field.Hint, cmp.Or(field.Rows, 2))
	case api.BooleanField:
		in.editor = &choiceEditor{options: []string{"true", "false"}, labels: []string{"Yes", "No"}, changed: changed}
	case api.ChoiceField:
		in.editor = &choiceEditor{options: field.Options, labels: field.Options, changed: changed}
	case api.DateField:
		in.editor = newLineEditor(cmp.Or(field.Hint, "YYYY-MM-DD"))
	case api.TimeField:
		in.editor = newLineEditor(cmp.Or(field.Hint, "like "+text.MomentExample))
	case api.NumberField:
		in.editor = newLineEditor(cmp.Or(field.Hint, "a number"))
	default:
		in.editor = newLineEditor(field.Hint)
	}
	in.reset(field.Value)
	return in
}

// reset gives the field the value that it counts as unchanged with.
func (in *input) reset(value string) {
	in.set(value)
	in.Value = in.value()
}

// takesEnter reports whether enter starts a new line in the field, rather than leaving it.
func (in *input) takesEnter() bool {
	_, isArea := in.editor.(*areaEditor)
	return in.Type == api.LongTextField || isArea && strings.Contains(strings.TrimSpace(in.value()), "\n")
}

// takesArrows reports whether up and down move within the field, rather than leaving it.
func (in *input) takesArrows() bool {
	area, isArea := in.editor.(*areaEditor)
	return isArea && area.spansRows()
}

func (in *input) edited() bool { return in.value() != in.Value }

// mistake says what is wrong with a value that is not empty.
func (in *input) mistake() string {
	value := strings.TrimSpace(in.value())
	var err error
	switch {
	case value == "":
	case in.Check != nil:
		err = in.Check(value)
	case in.Type == api.DateField:
		_, err = text.ParseTime(value, time.UTC)
	case in.Type == api.TimeField:
		_, err = text.ParseMoment(value)
	case in.Type == api.NumberField:
		if n, err := strconv.ParseFloat(value, 64); err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return strconv.Quote(value) + " is not a number; write it like 12 or 3.5"
		}
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func (in *input) validate(required bool) {
	if in.problem = in.mistake(); required && strings.TrimSpace(in.value()) == "" {
		in.problem = "this is required"
	}
}
