package model

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

const maxApprovals = 1000

var fieldKeys = []string{"name", "type", "label", "required", "options", "save"}

// fieldTypes lists the words that people use for each type, without their separators.
var fieldTypes = map[FieldType][]string{
	TextField:     {"text", "string", "textfield", "shorttext"},
	LongTextField: {"longtext", "textarea", "multiline"},
	NumberField:   {"number", "numeric", "int", "integer", "long", "float", "double", "decimal"},
	DateField:     {"date", "datetime", "timestamp"},
	XLIFFField:    {"xliff"},
	TimeField:     {"time"},
	BooleanField:  {"boolean", "bool", "yesno", "checkbox"},
	ChoiceField:   {"choice", "select", "enum", "dropdown", "radio"},
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "", "/", "")

func (r *reader) task(s *Step, k keys) Task {
	t := Task{
		Due:       r.deadline(k[dueKey]),
		Form:      r.form(k["form"]),
		Approvals: r.count(k["approvals"], 1, maxApprovals),
		Approval:  !k["approval"].present() || r.flag(k["approval"]),
		FourEyes:  r.flag(k["four_eyes"]),
		Checks:    r.checks(k["checks"]),
		Silent:    k["notify"].present() && !r.flag(k["notify"]),
	}
	if r.text(k["instructions"]) != "" {
		t.Instructions = r.quickTemplate(k["instructions"])
	}
	t.OwnChange = k["four_eyes"].present() && !t.FourEyes
	if s.Assignee != Initiator {
		return t
	}
	t.Approval = false
	if t.Approvals > 1 {
		r.fail(k["approvals"].line, "assign the task to a group", "the initiator alone cannot give %d approvals", t.Approvals)
	}
	if t.FourEyes {
		r.fail(k["four_eyes"].line, "assign the task to someone else", "`four_eyes` bars the initiator from the initiator's own task")
	}
	return t
}

func (r *reader) form(e entry) []Field {
	if !r.is(e, list, "start each field with `- name:`") {
		return nil
	}
	var form []Field
	lines := map[string]int{}
	for _, item := range e.value.items {
		f := r.field(item)
		if first, repeated := lines[f.Name]; repeated && f.Name != "" {
			r.fail(item.line, "give each field a name of its own", "the field %q is already on line %d", f.Name, first)
			continue
		}
		lines[f.Name] = item.line
		form = append(form, f)
	}
	return form
}

func (r *reader) field(n *node) Field {
	k := r.object(n, "a field", "- {name: reason, type: text}", fieldKeys)
	if k == nil {
		return Field{}
	}
	f := Field{
		Name:      r.name(r.require(n, k, "the field", "name", "reason")),
		Type:      r.fieldType(k),
		Required:  r.flag(k["required"]),
		Options:   r.names(k["options"]),
		ToPayload: r.savesToPayload(k["save"]),
	}
	f.Label = cmp.Or(r.text(k["label"]), f.Name)
	switch {
	case f.Type == ChoiceField && len(f.Options) == 0 && !n.hasMisspelling(k, "options"):
		r.fail(n.line, "add `options: [first, second]`", "the choice %q has no options", f.Name)
	case f.Type != ChoiceField && f.Type != "" && len(f.Options) > 0:
		r.fail(k["options"].line, "use `type: choice`", "a %s field takes no `options`", f.Type)
	}
	if f.Type == XLIFFField && f.Name != string(XLIFFField) {
		r.fail(n.line, "write `name: xliff`", "a field of the type xliff cannot be named %q", f.Name)
	}
	if f.ToPayload && f.Name != "" {
		r.checkPropertyName(f.Name, k["name"].line)
	}
	return f
}

// fieldType is "" for a type that has been reported.
func (r *reader) fieldType(k keys) FieldType {
	written := r.text(k["type"])
	if written == "" && k["options"].present() {
		return ChoiceField
	}
	word := cmp.Or(separators.Replace(strings.ToLower(written)), string(TextField))
	var names []string
	for _, t := range slices.Sorted(maps.Keys(fieldTypes)) {
		if slices.Contains(fieldTypes[t], word) {
			return t
		}
		names = append(names, string(t))
	}
	r.fail(k["type"].line, r.oneOf(written, names), "unknown field type %q", written)
	return ""
}

func (r *reader) savesToPayload(e entry) bool {
	places := []string{"variables", "payload"}
	place := r.text(e)
	if place != "" && !slices.Contains(places, place) {
		r.fail(e.line, r.oneOf(place, places), "a field cannot be saved to %q", place)
	}
	return place == "payload"
}

func (r *reader) checkPropertyName(name string, line int) {
	if err := content.CheckName(name); err != nil {
		r.fail(line, "rename the field, or save it to the variables", "the field cannot be saved to the payload: %v", err)
	}
}
