package interchange

import (
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// isDefined reports whether a node exists, and does more than hold a place.
func isDefined(n *content.Node) bool { return n != nil && n.Type != "" }

// withChild returns a copy of parent in which child takes the place of its namesake, or comes last.
func withChild(parent, child *content.Node) *content.Node {
	copied := *parent
	copied.Children = slices.Clone(parent.Children)
	if i := copied.ChildIndex(child.Name); i >= 0 {
		copied.Children[i] = child
	} else {
		copied.Children = append(copied.Children, child)
	}
	return &copied
}

// childFinder finds the children of a node, which may be nil, without searching a long list each time.
func childFinder(n *content.Node) func(name string) *content.Node {
	if n == nil || len(n.Children) <= fewChildren {
		return n.Child
	}
	byName := make(map[string]*content.Node, len(n.Children))
	for _, child := range n.Children {
		byName[child.Name] = child
	}
	return func(name string) *content.Node { return byName[name] }
}

// fewChildren are quicker to search than to index.
const fewChildren = 16

// overlaid returns base with the properties and nodes of top, which may be nil. It removes nothing,
// and only bytes replace bytes.
func overlaid(base, top *content.Node) *content.Node {
	if top == nil {
		return base
	}
	merged := &content.Node{Name: base.Name, Type: base.Type, Props: content.Properties{}}
	maps.Copy(merged.Props, base.Props)
	for name, value := range top.Props {
		if base.Props[name].Type != content.TypeBinary || value.Type == content.TypeBinary {
			merged.Props[name] = value
		}
	}
	inBase, inTop := childFinder(base), childFinder(top)
	for _, child := range base.Children {
		merged.Children = append(merged.Children, overlaid(child, inTop(child.Name)))
	}
	for _, child := range top.Children {
		if inBase(child.Name) == nil {
			merged.Children = append(merged.Children, child)
		}
	}
	return merged
}

// isIdentical compares two trees in all but their ids.
func isIdentical(a, b *content.Node) bool {
	return a == b || a.Type == b.Type && maps.EqualFunc(a.Props, b.Props, content.Value.Equal) &&
		slices.EqualFunc(a.Children, b.Children, func(a, b *content.Node) bool { return a.Name == b.Name && isIdentical(a, b) })
}

// isSameContent compares two trees, which may be nil, in all but their bookkeeping.
func isSameContent(a, b *content.Node) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	return a.Type == b.Type && hasAll(a.Props, b.Props) && hasAll(b.Props, a.Props) &&
		slices.EqualFunc(a.Children, b.Children, func(a, b *content.Node) bool { return a.Name == b.Name && isSameContent(a, b) })
}

func hasAll(props, of content.Properties) bool {
	for name, value := range of {
		if other, has := props[name]; (!has || !other.Equal(value)) && !isBookkeeping(name) {
			return false
		}
	}
	return true
}

// bookkeeping starts the names of what AEM rewrites when a page is saved, published, versioned or rolled out.
var bookkeeping = []string{
	"cq:lastReplicat", "cq:lastPublished", "cq:lastRolledout", "cq:isDelivered",
	"jcr:created", "jcr:baseVersion", "jcr:predecessors", "jcr:versionHistory", "jcr:isCheckedOut",
}

// isBookkeeping reports whether a change of this property alone is no reason for a review.
func isBookkeeping(name string) bool {
	return content.IsStamp(name) || slices.ContainsFunc(bookkeeping, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// losesSomething reports whether after lacks a node or a value of before.
func losesSomething(before, after *content.Node) bool {
	if after == nil || !hasAll(after.Props, before.Props) {
		return true
	}
	find := childFinder(after)
	return slices.ContainsFunc(before.Children, func(child *content.Node) bool { return losesSomething(child, find(child.Name)) })
}
