package model

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/data"
)

// Limits on a model with its aliases written out.
const (
	maxExpandedBytes = 4 * MaxSourceBytes
	maxNesting       = 100 // of lists and maps; a split inside a split takes four
)

// treeBuilder turns YAML's syntax tree into nodes.
type treeBuilder struct {
	*report
	anchored  map[*yaml.Node]*node
	overLimit bool
}

// buildTree returns nil for a tree that is past a limit.
func buildTree(syntax *yaml.Node, r *report) *node {
	b := treeBuilder{report: r, anchored: map[*yaml.Node]*node{}}
	if root := b.build(syntax); !b.overLimit {
		return root
	}
	return nil
}

func (b *treeBuilder) build(syntax *yaml.Node) *node {
	n := &node{shape: broken, line: syntax.Line, size: 1 + len(syntax.Value)}
	switch {
	case b.overLimit:
	case syntax.Kind == yaml.AliasNode:
		if anchored := b.anchored[syntax.Alias]; anchored != nil {
			return anchored
		}
		b.fail(n.line, "repeat steps with `goto`", "the alias *%s is inside what it stands for", syntax.Value)
	case strings.HasPrefix(syntax.Tag, "!") && !strings.HasPrefix(syntax.Tag, "!!"):
		b.fail(n.line, "put quotes around text that starts with !", "YAML takes %q for a tag", syntax.Tag)
	case syntax.Kind == yaml.SequenceNode:
		n.shape = list
		for _, value := range syntax.Content {
			item := b.build(value)
			n.items = append(n.items, item)
			b.grow(n, item)
		}
	case syntax.Kind == yaml.MappingNode:
		b.fillMap(n, syntax.Content)
	case syntax.ShortTag() == "!!null":
		n.shape = nothing
	default:
		n.shape, n.text, n.json = scalar, syntax.Value, typedScalar(syntax)
	}
	if syntax.Anchor != "" {
		b.anchored[syntax] = n
	}
	return n
}

// typedScalar returns a boolean or a number as JSON. Only JSON's spelling makes a number, so that
// 01234 and +49 stay the text that was typed.
func typedScalar(syntax *yaml.Node) data.Value {
	switch syntax.ShortTag() {
	case "!!bool", "!!int", "!!float":
		if value := data.Value(strings.ToLower(syntax.Value)); json.Valid(value) {
			return value
		}
	}
	return nil
}

// fillMap takes keys and values in turn.
func (b *treeBuilder) fillMap(n *node, content []*yaml.Node) {
	n.shape = mapping
	lines := map[string]int{}
	var merged []*node
	for i := 0; i+1 < len(content); i += 2 {
		key, value := b.build(content[i]), b.build(content[i+1])
		b.grow(n, key)
		b.grow(n, value)
		switch first, repeated := lines[key.text]; {
		case b.overLimit:
			return
		case content[i].ShortTag() == "!!merge":
			merged = append(merged, value.asList()...)
		case key.shape != scalar:
			b.fail(key.line, "put quotes around text that holds { or [", "a key must be a name")
		case repeated:
			b.fail(key.line, "remove one, or start a new list item with `- `", "the key %q is already on line %d", key.text, first)
		default:
			lines[key.text] = key.line
			n.entries = append(n.entries, entry{key.text, key.line, value})
		}
	}
	b.merge(n, merged, lines)
}

// merge gives n the entries of the sources whose keys are not yet taken.
func (b *treeBuilder) merge(n *node, sources []*node, taken map[string]int) {
	for _, source := range sources {
		if source.shape != mapping && source.shape != broken {
			b.fail(source.line, "give it the alias of a map", "`<<` cannot merge %s", source.shape)
		}
		for _, e := range source.entries {
			if _, overridden := taken[e.key]; !overridden {
				taken[e.key] = e.line
				n.entries = append(n.entries, e)
			}
		}
	}
}

// grow counts a child towards the limits on its parent.
func (b *treeBuilder) grow(parent, child *node) {
	parent.size += child.size
	parent.depth = max(parent.depth, child.depth+1)
	switch {
	case b.overLimit:
	case parent.depth > maxNesting:
		b.overLimit = true
		b.fail(parent.line, "move the inner steps to a model of their own and call it with `container`",
			"lists and maps are nested more than %d deep", maxNesting)
	case parent.size > maxExpandedBytes:
		b.overLimit = true
		b.fail(parent.line, "repeat less, or call the shared steps with `container`", "aliases expand the model to more than 4 MiB")
	}
}
