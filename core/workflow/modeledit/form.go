package modeledit

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/step"
)

// Fields describes the form of the part at a path.
func (d *Document) Fields(path api.ModelPath, handlers step.Registry) ([]api.ModelField, error) {
	n, err := d.findMap(path)
	if err != nil {
		return nil, err
	}
	var fields []api.ModelField
	for _, k := range adaptKeys(d.keysOf(path, n, handlers), n) {
		value, err := k.notation.show(k.valueIn(n))
		if err != nil {
			return nil, err
		}
		fields = append(fields, api.ModelField{Key: k.name, Label: k.label, Type: k.notation.fieldType(), Help: k.help, Required: k.required, Value: value})
	}
	return fields, nil
}

// valueIn returns what a step or a branch has for the key, or nil.
func (k key) valueIn(n *yaml.Node) *yaml.Node {
	if outer, inner, nested := strings.Cut(k.name, "."); nested {
		return get(get(n, outer), inner)
	}
	return get(n, k.name)
}

// adaptKeys adapts keys to what is written, so that a form hides nothing. Where the keys inside a map do not
// cover it, as with a list of timeouts or AEM's one string of arguments, one field of YAML takes their place.
func adaptKeys(keys []key, n *yaml.Node) (fitted []key) {
	for _, k := range keys {
		if outer, _, nested := strings.Cut(k.name, "."); nested && !keysCover(keys, outer, get(n, outer)) {
			k = optional(outer, strings.ToUpper(outer[:1])+strings.ReplaceAll(outer[1:], "_", " "), asYAML, "")
		}
		k.notation = k.notation.ableToShow(k.valueIn(n))
		if !slices.Contains(fitted, k) {
			fitted = append(fitted, k)
		}
	}
	return fitted
}

func keysCover(keys []key, outer string, value *yaml.Node) bool {
	if value == nil {
		return true
	}
	for i := 0; i < len(value.Content); i += 2 {
		if !slices.ContainsFunc(keys, func(k key) bool { return k.name == outer+"."+value.Content[i].Value }) {
			return false
		}
	}
	return value.Kind == yaml.MappingNode
}

// set writes values in the order of the form, so that new keys come in the usual one.
func (d *Document) set(path api.ModelPath, values map[string]string, handlers step.Registry) error {
	n, err := d.findMap(path)
	if err == nil && len(path) > 0 {
		_, err = d.open(parent(path))
	}
	if err != nil {
		return err
	}
	left := maps.Clone(values)
	for _, k := range adaptKeys(d.keysOf(path, n, handlers), n) {
		if typed, given := left[k.name]; given {
			if err := k.write(n, typed); err != nil {
				return fault.Invalid.New("%s is not valid YAML: %v", strings.TrimPrefix(k.label, "› "), err)
			}
			delete(left, k.name)
		}
	}
	if len(left) > 0 {
		return fault.Invalid.New("line %d has no field %.80q", n.Line, slices.Min(slices.Collect(maps.Keys(left))))
	}
	return nil
}

func (k key) write(n *yaml.Node, typed string) (err error) {
	var value *yaml.Node
	if strings.TrimSpace(typed) != "" {
		value, err = k.notation.read(typed)
		if err != nil {
			return err
		}
	} else if isKind(k.name) {
		value = textNode("") // dropping this key would leave a step without a kind
	}
	if outer, inner, nested := strings.Cut(k.name, "."); nested {
		if get(n, outer) == nil {
			put(n, outer, &yaml.Node{Kind: yaml.MappingNode})
		}
		assign(get(n, outer), inner, value)
		if len(get(n, outer).Content) == 0 {
			deleteKey(n, outer)
		}
		return nil
	}
	assign(n, k.name, value)
	return nil
}

func assign(n *yaml.Node, name string, value *yaml.Node) {
	if value == nil {
		deleteKey(n, name)
	} else {
		put(n, name, value)
	}
}
