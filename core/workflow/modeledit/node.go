package modeledit

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// keyIndex returns where a map has a key, or -1. The value follows it.
func keyIndex(n *yaml.Node, key string) int {
	for i := 0; n != nil && n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func get(n *yaml.Node, key string) *yaml.Node {
	if i := keyIndex(n, key); i >= 0 {
		return n.Content[i+1]
	}
	return nil
}

// put sets a key where it is, keeping its comments, or else adds it where people write it.
func put(n *yaml.Node, key string, value *yaml.Node) {
	if i := keyIndex(n, key); i >= 0 {
		old := n.Content[i+1]
		value.Anchor, value.FootComment = old.Anchor, old.FootComment
		if value.Kind == yaml.ScalarNode || value.Style&yaml.FlowStyle != 0 {
			value.LineComment = old.LineComment
		} else if old.LineComment != "" {
			n.Content[i].LineComment = old.LineComment
		}
		n.Content[i+1] = value
		return
	}
	at, name := len(n.Content), textNode(key)
	switch lists := max(keyIndex(n, "steps"), keyIndex(n, "or"), keyIndex(n, "and")); {
	case key == "id", key == "title" && keyIndex(n, "id") < 0:
		at = 0
	case key == "title":
		at = keyIndex(n, "id") + 2
	case lists >= 0:
		at = lists
	}
	if at == 0 && len(n.Content) > 0 {
		name.HeadComment, n.Content[0].HeadComment = n.Content[0].HeadComment, ""
	}
	n.Content = slices.Insert(n.Content, at, name, value)
}

// deleteKey removes a key. The comment above it may be about more than the key, and so stays.
func deleteKey(n *yaml.Node, key string) {
	i := keyIndex(n, key)
	if i < 0 {
		return
	}
	above, below := n.Content[i].HeadComment, n.Content[i].FootComment
	n.Content = slices.Delete(n.Content, i, i+2)
	switch {
	case i < len(n.Content):
		n.Content[i].HeadComment = joinComments(above, below, n.Content[i].HeadComment)
	case i > 0:
		n.Content[i-2].FootComment = joinComments(n.Content[i-2].FootComment, above, below)
	}
}

func joinComments(comments ...string) string {
	return strings.Join(slices.DeleteFunc(comments, func(c string) bool { return c == "" }), "\n")
}

// textNode is text, which gets quotes if YAML would read it as anything else.
func textNode(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s} }

// untypedNode is whatever YAML takes s for, such as a number.
func untypedNode(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: s} }

func sequence(items ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Content: items}
}

func mapping(key string, value *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{textNode(key), value}}
}

// scalar returns the text under a key, or "".
func scalar(n *yaml.Node, key string) string {
	if value := get(n, key); value != nil && value.Kind == yaml.ScalarNode && value.ShortTag() != "!!null" {
		return value.Value
	}
	return ""
}

func lastLine(n *yaml.Node) int {
	if len(n.Content) > 0 {
		return lastLine(n.Content[len(n.Content)-1])
	}
	if n.Style&yaml.LiteralStyle != 0 {
		return n.Line + 1 + strings.Count(strings.TrimRight(n.Value, "\n"), "\n")
	}
	return n.Line
}
