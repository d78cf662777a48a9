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

// form converts the fields of a Granite or classic dialog.
func (c *converter) form(title, dialogPath string) (form []field) {
	dialog := c.node(dialogPath)
	if dialog == nil {
		c.note(title, "has no form, since its dialog %s is neither in the package nor imported", dialogPath)
		return nil
	}
	seen := map[string]bool{}
	for _, widget := range dialog.Walk(dialogPath) {
		name := strings.TrimPrefix(property(widget, "name"), "./")
		widgetType := path.Base(cmp.Or(property(widget, "type"), property(widget, "xtype"), property(widget, "sling:resourceType")))
		if name == "" || strings.Contains(name, "@") || seen[path.Base(name)] { // NAME@TypeHint and the like instruct Sling
			continue
		}
		if widgetType == "hidden" {
			c.note(title, "does not set the hidden field %s", name)
			continue
		}
		f := field{
			Name: path.Base(name), Type: fieldTypes[widgetType], Label: cmp.Or(property(widget, "fieldLabel"), property(widget, "text")),
			Required: flag(widget, "required") || property(widget, "allowBlank") == "false", Options: options(widget), Save: "payload",
		}
		if f.Options != nil {
			f.Type = "choice"
		}
		if strings.TrimPrefix(name, content.ContentName+"/") != f.Name || content.CheckName(f.Name) != nil {
			f.Save = ""
			c.note(title, "saves the field %s as the variable %s", name, f.Name)
		}
		form, seen[f.Name] = append(form, f), true
	}
	if form == nil {
		c.note(title, "has no form, since no field was found in %s", dialogPath)
	}
	return form
}

func options(widget *content.Node) (options []string) {
	for _, item := range children(cmp.Or(widget.Child("items"), widget.Child("options"))) {
		if value := property(item, "value"); value != "" && !slices.Contains(options, value) {
			options = append(options, value)
		}
	}
	return options
}
