package model

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

// FieldType says what a form field takes.
type FieldType string

// The types of field.
const (
	TextField     FieldType = "text"
	LongTextField FieldType = "longtext"
	NumberField   FieldType = "number"
	DateField     FieldType = "date"
	TimeField     FieldType = "time"  // with its zone
	XLIFFField    FieldType = "xliff" // a translation of the payload
	BooleanField  FieldType = "boolean"
	ChoiceField   FieldType = "choice"
)

// Field is one input of a task's form.
type Field struct {
	Name      string
	Type      FieldType
	Label     string // defaults to Name
	Required  bool
	Options   []string
	ToPayload bool // saved as a property of the payload, not as a variable
}

// Parse checks a submitted value and gives it the field's type. A blank value becomes null.
func (f Field) Parse(v data.Value) (data.Value, error) {
	written := strings.TrimSpace(v.String())
	if written == "" {
		return nil, nil
	}
	if v[0] == '[' || v[0] == '{' {
		return nil, fault.Invalid.New("field %q takes a single value", f.Name)
	}
	switch f.Type {
	case NumberField:
		if number, ok := parseNumber(written); ok {
			return number, nil
		}
		return nil, fault.Invalid.New("field %q: %q is not a number; write it like 12 or 0.5", f.Name, written)
	case BooleanField:
		if yes, ok := parseBoolean(written); ok {
			return data.Of(yes)
		}
		return nil, fault.Invalid.New("field %q: %q is neither yes nor no", f.Name, written)
	case DateField, TimeField:
		t, err := text.ParseTime(written, time.UTC)
		if f.Type == TimeField {
			t, err = text.ParseMoment(written)
		}
		if err != nil {
			return nil, fault.Invalid.New("field %q: %v", f.Name, err)
		}
		return data.Text(t.Format(time.RFC3339Nano)), nil
	case ChoiceField:
		return f.choose(written)
	default:
		return data.Text(v.String()), nil
	}
}

func (f Field) choose(written string) (data.Value, error) {
	i := slices.Index(f.Options, written)
	if i < 0 {
		i = slices.IndexFunc(f.Options, func(option string) bool { return strings.EqualFold(option, written) })
	}
	if i < 0 {
		return nil, fault.Invalid.New("field %q: %q is not one of %s", f.Name, written, strings.Join(f.Options, ", "))
	}
	return data.Text(f.Options[i]), nil
}

func parseNumber(written string) (data.Value, bool) {
	if whole, err := strconv.ParseInt(written, 10, 64); err == nil {
		return strconv.AppendInt(nil, whole, 10), true
	}
	fraction, err := strconv.ParseFloat(written, 64)
	if err != nil {
		return nil, false
	}
	number, err := data.Of(fraction) // refuses NaN and infinity
	return number, err == nil
}

func parseBoolean(written string) (yes, ok bool) {
	switch strings.ToLower(written) {
	case "true", "yes", "y", "on", "1":
		return true, true
	case "false", "no", "n", "off", "0":
		return false, true
	}
	return false, false
}

// ParseForm checks the submitted values and leaves out the blank ones. Its error lists every fault.
func (t Task) ParseForm(values data.Map, enforceRequired bool) (data.Map, error) {
	parsed := data.Map{}
	var names, faults []string
	for _, f := range t.Form {
		names = append(names, f.Name)
		switch v, err := f.Parse(values[f.Name]); {
		case err != nil:
			faults = append(faults, err.Error())
		case !v.IsNull():
			parsed[f.Name] = v
		case f.Required && enforceRequired:
			faults = append(faults, fmt.Sprintf("field %q is required", f.Name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(names, name) {
			faults = append(faults, fmt.Sprintf("the task has no field %q%s", name, text.DidYouMean(name, names)))
		}
	}
	if len(faults) > 0 {
		return nil, fault.Invalid.New("%s", strings.Join(faults, "\n"))
	}
	return parsed, nil
}
