package aem

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// fieldTypes are ours, by the end of a widget's resource type or by its xtype. The rest are text.
var fieldTypes = map[string]string{
	"textarea": "longtext", "richtext": "longtext", "numberfield": "number", "checkbox": "boolean", "switch": "boolean",
	"datepicker": "date", "datefield": "date", "datetime": "date",
}

// payloadPrefix starts the name of a field that is saved to the payload. By Adobe's Workflow Step Reference,
// a field with a bare name belongs to the work item.
const payloadPrefix = "./" + content.ContentName + "/"

// form gives a task the fields of a Granite or classic dialog.
func (c *converter) form(s *step, dialogPath string) {
	dialog := c.node(dialogPath)
	if dialog == nil {
		c.note(s.Title, "has no form, since its dialog %s is neither in the package nor imported", dialogPath)
		return
	}
	seen := map[string]bool{}
	for _, widget := range dialog.Walk(dialogPath) {
		name := property(widget, "name")
		if name == "" || strings.Contains(name, "@") || seen[path.Base(name)] { // NAME@TypeHint and the like instruct Sling
			continue
		}
		seen[path.Base(name)] = true
		c.widget(s, widget, name)
	}
	if s.Form == nil {
		c.note(s.Title, "has no form, since no field was found in %s", dialogPath)
	}
}

func (c *converter) widget(s *step, widget *content.Node, name string) {
	widgetType := path.Base(cmp.Or(property(widget, "type"), property(widget, "xtype"), property(widget, "sling:resourceType")))
	inPayload, toPayload := strings.CutPrefix(name, payloadPrefix)
	switch {
	case widgetType == "hidden" && toPayload && s.Timeout == nil:
		s.saves = append(s.saves, &step{Process: "set", Args: map[string]any{inPayload: literal(property(widget, "value"))}})
		return
	case widgetType == "hidden":
		c.note(s.Title, "does not set the hidden field %s", name)
		return
	}
	f := field{
		Name: path.Base(name), Type: fieldTypes[widgetType], Label: cmp.Or(property(widget, "fieldLabel"), property(widget, "text")),
		Required: flag(widget, "required") || property(widget, "allowBlank") == "false", Options: options(widget),
	}
	if f.Options != nil {
		f.Type = "choice"
	}
	switch {
	case toPayload && inPayload == f.Name && content.CheckName(f.Name) == nil:
		f.Save = "payload"
	case toPayload:
		save := &step{Process: "set", Args: map[string]any{inPayload: "${" + variable(f.Name) + "}"}}
		filled := &branch{Condition: condition{When: variable(f.Name) + " != nil"}, Steps: []*step{save}}
		s.saves = append(s.saves, &step{Title: "Save " + f.Name, Or: []*branch{filled, {Default: true}}})
	case name != f.Name:
		c.note(s.Title, "saves the field %s as the variable %s", name, f.Name)
	}
	s.Form = append(s.Form, f)
}

// placeSaves puts the steps that save a task's fields right after it, or if it has routes, at the start of each.
func placeSaves(steps []*step) (placed []*step) {
	for i, s := range steps {
		placed = append(placed, s)
		if i+1 == len(steps) || !slices.ContainsFunc(steps[i+1].Or, (*branch).isRoute) {
			placed = append(placed, s.saves...)
			continue
		}
		for _, b := range steps[i+1].Or {
			b.Steps = slices.Concat(s.saves, b.Steps)
		}
	}
	return placed
}

func options(widget *content.Node) (options []string) {
	for _, item := range children(cmp.Or(widget.Child("items"), widget.Child("options"))) {
		if value := property(item, "value"); value != "" && !slices.Contains(options, value) {
			options = append(options, value)
		}
	}
	return options
}
