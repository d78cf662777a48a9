package query

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/index"
	"github.com/wftui/wftui/core/site/query/plan"
)

// node is a node and its path. Where an outer join finds nothing, both are empty.
type node struct {
	*content.Node
	path string
}

// tree is the content as one caller sees it during one query.
type tree struct {
	*index.Reader
	readable   func(path string) bool
	likenesses map[string]map[string]bool // of the nodes that others are to be similar to
}

// at returns the node at a path, if it exists and may be read.
func (t *tree) at(path string) (node, bool) {
	if !t.readable(path) {
		return node{}, false
	}
	n := node{t.Node(path), path}
	return n, n.Node != nil
}

// unreadPage stands for a page of which only the path matters.
var unreadPage = &content.Node{Type: content.PageType}

// nodes yields all nodes of a cursor's documents, whether or not they may be read. With pagesOnly it
// may leave out the nodes that are not pages, and all of a page but its type.
func (t *tree) nodes(documents index.Cursor, pagesOnly bool) iter.Seq[node] {
	return func(yield func(node) bool) {
		for path := range t.Paths(documents) {
			document := unreadPage
			if !pagesOnly || !t.IsLonePage(path) {
				document = t.Node(path)
			}
			if document == nil {
				continue
			}
			for path, n := range document.Walk(path) {
				if !t.Spend(1) || !yield(node{n, path}) {
					return
				}
			}
		}
	}
}

// anyVia reports whether test holds for any readable node that lies along a relative path from n.
func (t *tree) anyVia(n node, via []string, test func(node) bool) bool {
	if len(via) == 0 {
		return test(n)
	}
	onward := func(path string) bool {
		next, ok := t.at(path)
		return ok && t.Spend(1) && t.anyVia(next, via[1:], test)
	}
	switch via[0] {
	case "..":
		return n.path != "/" && onward(content.Parent(n.path))
	case plan.Wildcard:
		for _, child := range n.Children {
			if onward(content.Join(n.path, child.Name)) {
				return true
			}
		}
		for path := range t.Paths(index.Below(n.path, true)) {
			if len(path) > len(n.path) && onward(path) {
				return true
			}
		}
		return false
	default:
		return onward(content.Join(n.path, via[0]))
	}
}

// anyValue reports whether test holds for any value that an operand has at n.
func (t *tree) anyValue(n node, o plan.Operand, test func(content.Value) bool) bool {
	check := func(v content.Value) bool {
		for _, f := range o.Functions {
			v = apply(f, v)
		}
		return test(v)
	}
	switch {
	case n.Node == nil:
		return false
	case o.Attribute != plan.Property:
		return check(n.attribute(o.Attribute))
	}
	return t.anyVia(n, o.Via, func(holder node) bool {
		if o.Name != plan.Wildcard {
			v, ok := holder.property(o.Name)
			return ok && check(v)
		}
		for _, v := range holder.Props {
			if check(v) {
				return true
			}
		}
		return false
	})
}

// firstValue returns an operand's value at n, which has no items if there is none.
func (t *tree) firstValue(n node, o plan.Operand) (first content.Value) {
	t.anyValue(n, o, func(v content.Value) bool {
		first = v
		return true
	})
	return first
}

func (n node) property(name string) (content.Value, bool) {
	if name == content.PrimaryTypeProp {
		return content.String(n.Type), true
	}
	v, ok := n.Props[name]
	return v, ok
}

func (n node) attribute(attribute plan.Attribute) content.Value {
	switch attribute {
	case plan.Name:
		return content.String(n.Name)
	case plan.LocalName:
		return content.String(n.Name[strings.IndexByte(n.Name, ':')+1:])
	case plan.Path:
		return content.String(n.path)
	default:
		return content.Double(1)
	}
}

func apply(f plan.Function, v content.Value) content.Value {
	switch {
	case v.Type == content.TypeBinary && f == plan.Length:
		return content.Long(v.Size)
	case v.Type == content.TypeBinary:
		return v
	case f == plan.First:
		v.Items = v.Items[:min(1, len(v.Items))]
		return v
	}
	result := content.Value{Items: make([]string, len(v.Items))}
	for i, item := range v.Items {
		switch f {
		case plan.Lower:
			result.Items[i] = strings.ToLower(item)
		case plan.Upper:
			result.Items[i] = strings.ToUpper(item)
		default:
			result.Type, result.Items[i] = content.TypeLong, strconv.Itoa(utf8.RuneCountInString(item))
		}
	}
	return result
}
