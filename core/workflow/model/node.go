package model

import (
	"slices"

	"github.com/wftui/wftui/core/data"
)

// shape is what a node is, in the words of an error message.
type shape string

const (
	nothing shape = "nothing"
	scalar  shape = "a single value"
	list    shape = "a list"
	mapping shape = "a map"
	broken  shape = "broken" // already reported
)

// node is a YAML value with its line, and with aliases and merge keys resolved.
type node struct {
	shape   shape
	line    int
	text    string     // a scalar as written
	json    data.Value // a scalar that is a number or a boolean
	items   []*node
	entries []entry

	size, depth int // with every alias written out
}

// entry is a key of a map with its value. The zero entry stands for a key that is absent.
type entry struct {
	key   string
	line  int
	value *node
}

// asList lets one value stand for a list of one.
func (n *node) asList() []*node {
	switch n.shape {
	case list:
		return n.items
	case nothing, broken:
		return nil
	default:
		return []*node{n}
	}
}

// hasBroken reports whether n or any part of it could not be read.
func (n *node) hasBroken() bool {
	return n.shape == broken || slices.ContainsFunc(n.items, (*node).hasBroken) ||
		slices.ContainsFunc(n.entries, func(e entry) bool { return e.value.hasBroken() })
}

// appendJSON encodes n, keeping the order of its keys. It leaves texts to appendText.
func (n *node) appendJSON(out []byte, appendText func([]byte, *node) []byte) []byte {
	switch {
	case n.shape == list:
		out = append(out, '[')
		for i, item := range n.items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out, appendText)
		}
		return append(out, ']')
	case n.shape == mapping:
		out = append(out, '{')
		for i, e := range n.entries {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(append(out, data.Text(e.key)...), ':')
			out = e.value.appendJSON(out, appendText)
		}
		return append(out, '}')
	case n.shape != scalar:
		return append(out, "null"...)
	case len(n.json) > 0:
		return append(out, n.json...)
	default:
		return appendText(out, n)
	}
}

func (n *node) toJSON() data.Value {
	return n.appendJSON(nil, func(out []byte, n *node) []byte { return append(out, data.Text(n.text)...) })
}
