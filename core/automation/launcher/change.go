package launcher

import (
	"cmp"
	"path"
	"slices"

	"github.com/wftui/wftui/core/site/content"
)

// nodeChange is what happened to one node.
type nodeChange struct {
	event         Event
	path          string
	before, after *content.Node
}

func (c *nodeChange) node() *content.Node { return cmp.Or(c.after, c.before) }

// touched names the properties and nodes that differ, relative to the node.
func (c *nodeChange) touched() (names []string) {
	for _, difference := range content.Diff(c.before, c.after) {
		names = append(names, path.Join(difference.Path, difference.Property))
	}
	return names
}

// appendChanges adds the changes in a tree, each node ahead of those below it. A change of only stamps, such as
// cq:lastModified, is left out.
func appendChanges(changes []nodeChange, at string, before, after *content.Node) []nodeChange {
	switch {
	case before == after:
		return changes
	case before == nil:
		for at, node := range after.Walk(at) {
			changes = append(changes, nodeChange{event: Created, path: at, after: node})
		}
		return changes
	case after == nil:
		for at, node := range before.Walk(at) {
			changes = append(changes, nodeChange{event: Removed, path: at, before: node})
		}
		return changes
	}
	own := len(changes)
	changes = append(changes, nodeChange{event: Modified, path: at, before: before, after: after})
	sameChildren := slices.EqualFunc(before.Children, after.Children, func(a, b *content.Node) bool { return a.Name == b.Name })
	if sameChildren {
		for i, child := range after.Children {
			if child != before.Children[i] {
				changes = appendChanges(changes, content.Join(at, child.Name), before.Children[i], child)
			}
		}
	} else {
		changes = appendRearranged(changes, at, before.Children, after.Children)
	}
	if len(changes) == own+1 && sameChildren && before.Type == after.Type && includesProps(before.Props, after.Props) && includesProps(after.Props, before.Props) {
		return changes[:own]
	}
	return changes
}

func appendRearranged(changes []nodeChange, parent string, before, after []*content.Node) []nodeChange {
	left := make(map[string]*content.Node, len(before))
	for _, child := range before {
		left[child.Name] = child
	}
	for _, child := range after {
		changes = appendChanges(changes, content.Join(parent, child.Name), left[child.Name], child)
		delete(left, child.Name)
	}
	for _, child := range before {
		changes = appendChanges(changes, content.Join(parent, child.Name), left[child.Name], nil)
	}
	return changes
}

// includesProps reports whether each property of some has the same value in all. Stamps such as cq:lastModified do not count.
func includesProps(all, some content.Properties) bool {
	for name, value := range some {
		if other, set := all[name]; (!set || !other.Equal(value)) && !content.IsStamp(name) {
			return false
		}
	}
	return true
}
