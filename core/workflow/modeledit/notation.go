package modeledit

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/api"
)

// notation is how a form writes a value.
type notation uint8

const (
	asText  notation = iota // one line
	asLines                 // text of any length
	asBare                  // one word that YAML types, such as a number
	asFlag
	asList // separated by commas
	asYAML
)

func (n notation) fieldType() api.FieldType {
	switch n {
	case asLines, asYAML:
		return api.LongTextField
	case asFlag:
		return api.BooleanField
	default:
		return api.TextField
	}
}

// ableToShow returns n, or a richer notation if n could not show the value as it is.
func (n notation) ableToShow(value *yaml.Node) notation {
	isItem := func(item *yaml.Node) bool {
		return item.Kind == yaml.ScalarNode && !strings.ContainsAny(item.Value, ",\n")
	}
	switch {
	case value == nil || n == asYAML:
		return n
	case n == asList && value.Kind == yaml.SequenceNode && !slices.ContainsFunc(value.Content, func(item *yaml.Node) bool { return !isItem(item) }):
		return n
	case value.Kind != yaml.ScalarNode:
		return asYAML
	case strings.Contains(value.Value, "\n"):
		return asLines
	case n == asFlag && value.Value != "true" && value.Value != "false":
		return asBare
	}
	return n
}

func (n notation) show(value *yaml.Node) (string, error) {
	switch {
	case value == nil || value.ShortTag() == "!!null":
		return "", nil
	case n == asYAML:
		alone := *value
		alone.Anchor, alone.LineComment, alone.FootComment = "", "", "" // put keeps these
		written, err := dump(&alone, false)
		return strings.TrimSpace(written), err
	case value.Kind == yaml.SequenceNode:
		items := make([]string, len(value.Content))
		for i, item := range value.Content {
			items[i] = item.Value
		}
		return strings.Join(items, ", "), nil
	}
	return value.Value, nil
}

func (n notation) read(typed string) (*yaml.Node, error) {
	switch n {
	case asYAML:
		var document yaml.Node
		err := yaml.Load([]byte(typed), &document)
		if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
			return nil, errors.New(syntax.Message)
		}
		if err != nil || len(document.Content) == 0 {
			return nil, errors.New("it must be one value")
		}
		return document.Content[0], nil
	case asList:
		list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for item := range strings.SplitSeq(typed, ",") {
			item = strings.TrimSpace(item)
			if item != "" {
				list.Content = append(list.Content, textNode(item))
			}
		}
		return list, nil
	case asBare, asFlag:
		return untypedNode(strings.TrimSpace(typed)), nil
	default:
		return textNode(typed), nil
	}
}
