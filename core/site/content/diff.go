package content

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// DifferenceKind says what happened to a node or a property.
type DifferenceKind string

// The kinds of difference. Only a node is Reordered: the children that it kept changed places.
const (
	Added     DifferenceKind = "added"
	Removed   DifferenceKind = "removed"
	Changed   DifferenceKind = "changed"
	Reordered DifferenceKind = "reordered"
)

// Difference is one way in which two trees differ. Before and After are for people to read: a
// property's values, the type of an added or removed node, or the names of reordered children.
type Difference struct {
	Path     string // relative; "" is the root
	Property string // "" when it is about the node itself
	Kind     DifferenceKind
	Before   string
	After    string
}

// Diff lists all that differs between two trees, in document order, apart from ids, stamps and the
// root's name. Either may be nil. An added or removed node is followed by its properties and descendants.
func Diff(before, after *Node) []Difference {
	var d differ
	if before != nil || after != nil {
		d.node("", before, after)
	}
	return d.found
}

type differ struct{ found []Difference }

func (d *differ) add(at, property string, kind DifferenceKind, before, after string) {
	d.found = append(d.found, Difference{Path: at, Property: property, Kind: kind, Before: before, After: after})
}

func (d *differ) node(at string, before, after *Node) {
	switch {
	case before == after: // revisions share the subtrees that did not change
		return
	case before == nil:
		d.add(at, "", Added, "", after.Type)
		before = &Node{}
	case after == nil:
		d.add(at, "", Removed, before.Type, "")
		after = &Node{}
	case before.Type != after.Type:
		d.add(at, PrimaryTypeProp, Changed, before.Type, after.Type)
	}
	d.properties(at, before.Props, after.Props)
	d.children(at, before.Children, after.Children)
}

func (d *differ) properties(at string, before, after Properties) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		was, had := before[name]
		is, has := after[name]
		switch {
		case IsStamp(name):
		case !had:
			d.add(at, name, Added, "", describe(is, false))
		case !has:
			d.add(at, name, Removed, describe(was, false), "")
		case !was.Equal(is):
			retyped := was.Type != is.Type || was.List != is.List
			d.add(at, name, Changed, describe(was, retyped), describe(is, retyped))
		}
	}
}

func (d *differ) children(at string, before, after []*Node) {
	was, is := byName(before), byName(after)
	if a, b := namesAmong(before, is), namesAmong(after, was); !slices.Equal(a, b) {
		d.add(at, "", Reordered, strings.Join(a, ", "), strings.Join(b, ", "))
	}
	for _, child := range before {
		if is[child.Name] == nil {
			d.node(path.Join(at, child.Name), child, nil)
		}
	}
	for _, child := range after {
		d.node(path.Join(at, child.Name), was[child.Name], child)
	}
}

func byName(nodes []*Node) map[string]*Node {
	index := make(map[string]*Node, len(nodes))
	for _, node := range nodes {
		index[node.Name] = node
	}
	return index
}

func namesAmong(nodes []*Node, others map[string]*Node) (names []string) {
	for _, node := range nodes {
		if others[node.Name] != nil {
			names = append(names, node.Name)
		}
	}
	return names
}

// describe writes a value so that two different ones never look alike, given withType where their types differ.
func describe(v Value, withType bool) string {
	described, typeName := v.Text(), v.Type.String()
	switch {
	case v.Type == TypeBinary:
		return fmt.Sprintf("%d bytes, SHA-256 %s", v.Size, v.Text())
	case v.List:
		quoted := make([]string, len(v.Items))
		for i, item := range v.Items {
			quoted[i] = strconv.Quote(item)
		}
		described, typeName = "["+strings.Join(quoted, ", ")+"]", typeName+" list"
	}
	if withType {
		return described + " (" + typeName + ")"
	}
	return described
}
