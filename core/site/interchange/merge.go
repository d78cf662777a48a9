package interchange

import (
	"maps"
	"slices"

	"github.com/wftui/wftui/core/site/content"
)

// merger makes a three-way merge, property by property. base is what the last import's files said,
// ours is the workspace's document, and theirs is what the files say now. Where both have changed
// the same thing, theirs wins.
type merger struct{ conflicts bool }

// merge returns nil for a node that is deleted. Any of the three may be nil.
func (m *merger) merge(base, ours, theirs *content.Node) *content.Node {
	switch {
	case isSameContent(base, ours):
		return theirs
	case isSameContent(base, theirs) && (ours == nil || theirs == nil):
		return ours
	case ours == nil || theirs == nil:
		m.conflicts = m.conflicts || ours != theirs
		return theirs
	case base == nil:
		base = &content.Node{}
	}
	merged := &content.Node{Name: ours.Name, Type: ours.Type, Props: m.properties(base.Props, ours.Props, theirs.Props)}
	if theirs.Type != base.Type {
		merged.Type = theirs.Type
	}
	inBase, inOurs, inTheirs := childFinder(base), childFinder(ours), childFinder(theirs)
	for _, name := range mergedOrder(namesOf(base), namesOf(ours), namesOf(theirs)) {
		if child := m.merge(inBase(name), inOurs(name), inTheirs(name)); child != nil {
			merged.Children = append(merged.Children, child)
		}
	}
	return merged
}

func (m *merger) properties(base, ours, theirs content.Properties) content.Properties {
	merged := content.Properties{}
	maps.Copy(merged, ours)
	for name := range base {
		if _, stays := theirs[name]; !stays {
			delete(merged, name)
			m.note(name, base, ours, theirs)
		}
	}
	for name, value := range theirs {
		if !agree(name, base, theirs) || isBookkeeping(name) {
			merged[name] = value
			m.note(name, base, ours, theirs)
		}
	}
	return merged
}

// note records a conflict if a property that theirs has changed was changed otherwise in ours.
func (m *merger) note(name string, base, ours, theirs content.Properties) {
	if !agree(name, ours, base) && !agree(name, ours, theirs) && !isBookkeeping(name) {
		m.conflicts = true
	}
}

func agree(name string, a, b content.Properties) bool {
	first, inA := a[name]
	second, inB := b[name]
	return inA == inB && first.Equal(second)
}

func namesOf(n *content.Node) []string {
	names := make([]string, len(n.Children))
	for i, child := range n.Children {
		names[i] = child.Name
	}
	return names
}

// mergedOrder lists the children of both sides. It follows ours unless theirs has been reordered. A child that
// only the other side has comes after the one that it follows there.
func mergedOrder(base, ours, theirs []string) (order []string) {
	leading, other := ours, theirs
	if !slices.Equal(among(base, theirs), among(theirs, base)) {
		leading, other = theirs, ours
	}
	isLeading, following, previous := setOf(leading), map[string][]string{}, ""
	for _, name := range other {
		if isLeading[name] {
			previous = name
		} else {
			following[previous] = append(following[previous], name)
		}
	}
	order = following[""]
	for _, name := range leading {
		order = append(append(order, name), following[name]...)
	}
	return order
}

// among returns those of names that are in others.
func among(names, others []string) []string {
	isOther := setOf(others)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isOther[name] })
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
