package keyform

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/tui/widget"
)

// document is a YAML map, whose content is its keys and values in turn.
type document struct{ *yaml.Node }

func loadTree(source string) (*yaml.Node, error) {
	var tree yaml.Node
	if err := yaml.Load([]byte(source), &tree); err != nil {
		return nil, err
	}
	if len(tree.Content) == 0 || tree.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("the file is not a YAML map")
	}
	return &tree, nil
}

func load(source string) (document, error) {
	tree, err := loadTree(source)
	if err != nil {
		return document{}, err
	}
	return document{tree.Content[0]}, nil
}

// with returns the file's text with the values of some fields in it.
func (f File) with(edited widget.Values) (string, error) {
	if len(edited) == 0 {
		return f.Source, nil
	}
	tree, err := loadTree(f.Source)
	if err != nil {
		return "", err
	}
	for _, key := range f.Keys {
		if typed, found := edited[key.Name]; found {
			document{tree.Content[0]}.set(key.Name, key.Notation.read(typed))
		}
	}
	written, err := yaml.Dump(tree, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	return string(written), err
}

// index returns where a key's value is, or -1.
func (d document) index(name string) int {
	for i := 0; d.Kind == yaml.MappingNode && i+1 < len(d.Content); i += 2 {
		if d.Content[i].Value == name {
			return i + 1
		}
	}
	return -1
}

// get returns the value of a dotted key, or nil.
func (d document) get(name string) *yaml.Node {
	outer, inner, nested := strings.Cut(name, ".")
	i := d.index(outer)
	if i < 0 {
		return nil
	}
	value := d.Content[i]
	if value.Kind == yaml.AliasNode {
		value = value.Alias
	}
	if nested {
		return document{value}.get(inner)
	}
	return value
}

// set removes the key for a nil value, and with it a map that is then empty.
func (d document) set(name string, value *yaml.Node) {
	d.Style = 0 // one key to a line, so that a mistake's line tells its field
	outer, inner, nested := strings.Cut(name, ".")
	if nested {
		section := d.get(outer)
		if section == nil || section.Kind != yaml.MappingNode {
			section = &yaml.Node{Kind: yaml.MappingNode}
		}
		document{section}.set(inner, value)
		value = section
		if len(section.Content) == 0 {
			value = nil
		}
	}
	switch i := d.index(outer); {
	case i >= 0 && value == nil:
		d.Content = slices.Delete(d.Content, i-1, i+1)
	case i >= 0:
		value.LineComment = d.Content[i].LineComment
		d.Content[i] = value
	case value != nil:
		d.Content = append(d.Content, textNode(outer), value)
	}
}

// keyAt returns the name of the field whose value has a line in it, or "".
func (d document) keyAt(line int, keys []Key) (name string) {
	outer := ""
	for i := 0; i < len(d.Content); i += 2 {
		if d.Content[i].Line <= line {
			outer = d.Content[i].Value
		}
	}
	for _, key := range keys {
		if section, _, _ := strings.Cut(key.Name, "."); section != outer {
			continue
		}
		if value := d.get(key.Name); name == "" || value != nil && value.Line <= line {
			name = key.Name
		}
	}
	return name
}

func (d document) show(key Key) string {
	value := d.get(key.Name)
	switch {
	case value == nil || value.Tag == "!!null":
		return key.Default
	case value.Kind == yaml.SequenceNode:
		var items []string
		for _, item := range value.Content {
			items = append(items, item.Value)
		}
		if key.Notation == Lines {
			return strings.Join(items, "\n")
		}
		return strings.Join(items, ", ")
	case key.Notation == Flag:
		return strconv.FormatBool(slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(value.Value)))
	case len(key.Options) > 0:
		return strings.ToLower(value.Value)
	default:
		return value.Value
	}
}

// read returns nil for a field that is empty.
func (n Notation) read(typed string) *yaml.Node {
	trimmed := strings.TrimSpace(typed)
	switch {
	case trimmed == "":
		return nil
	case n == Number || n == Flag:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: trimmed}
	case n == Names:
		return listNode(strings.Split(trimmed, ","), yaml.FlowStyle)
	case n == Lines:
		return listNode(strings.Split(trimmed, "\n"), 0)
	case n == Block:
		return textNode(typed)
	default:
		return textNode(trimmed)
	}
}

func textNode(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s} }

func listNode(items []string, style yaml.Style) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: style}
	for _, item := range items {
		if item := strings.TrimSpace(item); item != "" {
			list.Content = append(list.Content, textNode(item))
		}
	}
	return list
}
