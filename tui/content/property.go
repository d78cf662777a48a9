package content

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// What the form does with its value.
const (
	asText  = "text"
	asJSON  = "JSON"
	removed = "remove it"
)

func (s *screen) pickProperty(entry api.Entry) {
	ui.Do(s.session, loadBody(entry), func(node api.Node) {
		values := node.Properties
		var choices []widget.Choice
		for _, name := range slices.Sorted(maps.Keys(values)) {
			choices = append(choices, widget.Choice{Value: name, Detail: values[name].String()})
		}
		widget.Pick(s.session, widget.Picker{Title: "Edit " + entry.Name + ": choose a property, or name one", Choices: choices, Other: "a new property"},
			func(name string) { s.askValue(node, name) })
	})
}

// loadBody gets the node that holds an entry's properties: a page's or asset's jcr:content, or else itself.
func loadBody(entry api.Entry) ui.Job[api.Node] {
	return func(ctx context.Context, client api.Client) (api.Node, error) {
		node, err := getNode(entry.Path)(ctx, client)
		if slices.Contains(node.Children, bodyName) {
			return getNode(path.Join(node.Path, bodyName))(ctx, client)
		}
		return node, err
	}
}

func (s *screen) askValue(node api.Node, name string) {
	value := node.Properties[name]
	typed, kind := value.String(), asText
	// An editor would lose tabs and control characters, which JSON spells out.
	if !value.IsNull() && !value.IsText() || text.Printable(typed) != typed || strings.Contains(typed, "\t") {
		typed, kind = string(value), asJSON
	}
	widget.Ask(s.session, widget.Form{
		Title: "Set " + name + " of " + node.Path, Verb: "save",
		Intro: func(width int) draw.Block {
			return draw.Faint(`JSON gives other types: 12, true, ["a","b"]`).Wrap(width)
		},
		Fields: []widget.Field{
			{Name: "value", Type: api.LongTextField, Rows: 8, Value: typed},
			{Name: "kind", Label: "Save as", Type: api.ChoiceField, Required: true, Options: []string{asText, asJSON, removed}, Value: kind},
		},
	}, func(values widget.Values) ui.Job[api.Node] {
		return func(ctx context.Context, client api.Client) (api.Node, error) {
			value, err := valueOf(values["value"], values["kind"])
			if err != nil {
				return api.Node{}, widget.FieldErrors{"value": "this is not JSON: " + err.Error()}
			}
			if values["kind"] == kind {
				value = keepingType(value, node.Types[name])
			}
			return api.SetProperties.Call(ctx, client, api.SetRequest{Path: node.Path, Properties: data.Map{name: value}, NoWait: true})
		}
	}, func(saved api.Node) {
		if saved.Properties[name] == nil {
			s.session.Conclude("Removed "+name, saved.Warnings)
		} else {
			s.session.Conclude("Saved "+name, saved.Warnings)
		}
	})
}

func valueOf(typed, kind string) (value data.Value, err error) {
	switch kind {
	case asText:
		value = data.Text(typed)
	case asJSON:
		err = json.Unmarshal([]byte(typed), &value)
	}
	return value, err
}

// keepingType keeps a property of a type that JSON does not have, such as Date, from turning into text.
func keepingType(value data.Value, jcrType string) data.Value {
	if value.IsNull() || value[0] == '{' || slices.Contains([]string{"", "Boolean", "Long", "Double"}, jcrType) {
		return value
	}
	typed, _ := data.Of(data.Map{"type": data.Text(jcrType), "value": value}) // value is valid JSON
	return typed
}
