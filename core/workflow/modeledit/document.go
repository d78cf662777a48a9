// Package modeledit changes a model's text as a tree of steps and branches. It works on YAML's own
// syntax tree, so comments and the order of keys survive, and a text with mistakes can be edited too.
package modeledit

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

// Document is a model's text as a tree.
type Document struct {
	tree    yaml.Node
	root    *yaml.Node
	lines   []string
	compact bool // lists are not indented below their key
}

// Load refuses a text that is not one YAML map.
func Load(source string) (*Document, error) {
	d := &Document{lines: strings.Split(source, "\n")}
	if err := yaml.Load([]byte(source), &d.tree); err != nil || len(d.tree.Content) == 0 || d.tree.Content[0].Kind != yaml.MappingNode {
		return nil, fault.Invalid.New("the text is not one YAML map; correct it first")
	}
	d.root = d.tree.Content[0]
	if i := keyIndex(d.root, "steps"); i >= 0 {
		d.compact = d.root.Content[i].Column == d.root.Content[i+1].Column
	}
	return d, nil
}

// blankLine stands in for an empty line, for which the syntax tree has no place.
const blankLine = "# wftui: blank line"

// markBlankLines turns the empty lines above keys and list items into comments, which move with them.
func (d *Document) markBlankLines(n *yaml.Node) {
	if n.Style&yaml.FlowStyle != 0 {
		return
	}
	for i, child := range n.Content {
		above := child.Line - 2
		if child.HeadComment != "" {
			above -= 1 + strings.Count(child.HeadComment, "\n")
		}
		opens := i > 0 && (n.Kind == yaml.SequenceNode || i%2 == 0)
		if opens && above >= 0 && above < len(d.lines) && strings.TrimSpace(d.lines[above]) == "" {
			child.HeadComment = joinComments(blankLine, child.HeadComment)
		}
		d.markBlankLines(child)
	}
}

func (d *Document) text() (string, error) {
	written, err := dump(&d.tree, d.compact)
	if err != nil {
		return "", err
	}
	var lines []string
	for line := range strings.Lines(written) {
		if strings.TrimSpace(line) != blankLine {
			lines = append(lines, line)
		} else if len(lines) > 0 && lines[len(lines)-1] != "\n" {
			lines = append(lines, "\n")
		}
	}
	written = strings.Join(lines, "")
	if _, err := Load(written); err != nil {
		return "", fault.Invalid.New("that would leave a YAML alias without its anchor above it; edit the text instead")
	}
	return written, nil
}

func dump(n *yaml.Node, compact bool) (string, error) {
	written, err := yaml.Dump(n, yaml.WithIndent(2), yaml.WithCompactSeqIndent(compact), yaml.WithLineWidth(-1))
	return string(written), err
}

// find returns the part at a path.
func (d *Document) find(path api.ModelPath) (*yaml.Node, error) {
	n := d.root
	for depth, i := range path {
		list := listOf(n, path[:depth])
		if list == nil || i < 0 || i >= len(list.Content) {
			return nil, fault.NotFound.New("the model has no step or branch at %v", path)
		}
		n = list.Content[i]
	}
	return n, nil
}

// listOf returns the branches of the split at a path, or the steps of a branch or the model, or nil.
func listOf(n *yaml.Node, path api.ModelPath) *yaml.Node {
	key := "steps"
	if path.IsStep() {
		key = kindOf(n)
		if !isSplit(key) {
			return nil
		}
	}
	if list := get(n, key); list != nil && list.Kind == yaml.SequenceNode {
		return list
	}
	return nil
}

// open returns the list of the part at a path, ready to be changed. It and the lists around it are
// switched to block style, so that each step has lines of its own and a mistake's line identifies the step.
func (d *Document) open(path api.ModelPath) (*yaml.Node, error) {
	if len(path) > 0 {
		if _, err := d.open(parent(path)); err != nil {
			return nil, err
		}
	}
	n, err := d.findMap(path)
	if err != nil {
		return nil, err
	}
	if steps := get(n, "steps"); !path.IsStep() && (steps == nil || steps.ShortTag() == "!!null") {
		put(n, "steps", sequence())
	}
	list := listOf(n, path)
	if list == nil {
		return nil, errShape(n)
	}
	n.Style, list.Style = 0, 0
	return list, nil
}

func (d *Document) findMap(path api.ModelPath) (*yaml.Node, error) {
	n, err := d.find(path)
	if err == nil && n.Kind != yaml.MappingNode {
		return nil, errShape(n)
	}
	return n, err
}

func errShape(n *yaml.Node) error {
	return fault.Invalid.New("line %d uses an alias or has a mistake in its layout; edit the text instead", n.Line)
}

func parent(path api.ModelPath) api.ModelPath { return path[:len(path)-1] }

func last(path api.ModelPath) int { return path[len(path)-1] }

func child(path api.ModelPath, positions ...int) api.ModelPath { return slices.Concat(path, positions) }
