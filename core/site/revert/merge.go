package revert

import (
	"maps"
	"path"
	"slices"

	"github.com/wftui/wftui/core/site/content"
)

// Conflict names a node or a property that both an edit and a later one have changed.
type Conflict struct {
	Place string // relative to the document
}

func (c *Conflict) Error() string { return c.Place + " has been changed since" }

func (c *Conflict) within(name string) *Conflict { return &Conflict{Place: path.Join(name, c.Place)} }

// TakeBack removes from the present nodes what an edit made of before, and keeps all that came later. The
// result shares every subtree that stays, and is present itself if there is nothing to take back.
func TakeBack(before, after, present *content.Node) (*content.Node, *Conflict) {
	switch {
	case before == after:
		return present, nil
	case before == nil || after == nil || present == nil:
		return takeBackWhole(before, after, present)
	}
	nodeType := present.Type
	if before.Type != after.Type {
		if present.Type != after.Type && present.Type != before.Type {
			return nil, &Conflict{Place: content.PrimaryTypeProp}
		}
		nodeType = before.Type
	}
	props, propsChanged, conflict := takeBackProperties(before.Props, after.Props, present.Props)
	if conflict != nil {
		return nil, conflict
	}
	children, conflict := takeBackChildren(before, after, present)
	if conflict != nil {
		return nil, conflict
	}
	if nodeType == present.Type && !propsChanged && slices.Equal(children, present.Children) {
		return present, nil
	}
	return &content.Node{ID: present.ID, Name: present.Name, Type: nodeType, Props: props, Children: children}, nil
}

// takeBackWhole is TakeBack for a node that one of the three lacks.
func takeBackWhole(before, after, present *content.Node) (*content.Node, *Conflict) {
	switch {
	case same(before, after), same(before, present):
		return present, nil
	case same(after, present):
		return before, nil
	default:
		return nil, &Conflict{}
	}
}

func same(a, b *content.Node) bool { return (a == nil) == (b == nil) && len(content.Diff(a, b)) == 0 }

func takeBackProperties(before, after, present content.Properties) (_ content.Properties, changed bool, _ *Conflict) {
	var edited []string
	for name := range before {
		if !agree(before, after, name) {
			edited = append(edited, name)
		}
	}
	for name := range after {
		if _, had := before[name]; !had {
			edited = append(edited, name)
		}
	}
	slices.Sort(edited) // so that the same conflict is named each time
	merged := present
	for _, name := range edited {
		switch {
		case agree(before, present, name):
			continue
		case agree(after, present, name):
		case content.IsStamp(name), name == content.InFileProp: // which a writeback has brought up to date
			continue
		default:
			return nil, false, &Conflict{Place: name}
		}
		if !changed {
			merged, changed = make(content.Properties, len(present)), true
			maps.Copy(merged, present)
		}
		if value, had := before[name]; had {
			merged[name] = value
		} else {
			delete(merged, name)
		}
	}
	return merged, changed, nil
}

func agree(a, b content.Properties, name string) bool {
	inA, hasA := a[name]
	inB, hasB := b[name]
	return hasA == hasB && inA.Equal(inB)
}

func sameName(a, b *content.Node) bool { return a.Name == b.Name }

func takeBackChildren(before, after, present *content.Node) ([]*content.Node, *Conflict) {
	if !slices.EqualFunc(before.Children, after.Children, sameName) || !slices.EqualFunc(after.Children, present.Children, sameName) {
		return takeBackRearranged(before, after, present)
	}
	children := present.Children
	for i, child := range present.Children {
		merged, conflict := TakeBack(before.Children[i], after.Children[i], child)
		if conflict != nil {
			return nil, conflict.within(child.Name)
		}
		if merged != child {
			if &children[0] == &present.Children[0] {
				children = slices.Clone(children)
			}
			children[i] = merged
		}
	}
	return children, nil
}

// takeBackRearranged is for children that have been added, removed or reordered.
func takeBackRearranged(before, after, present *content.Node) ([]*content.Node, *Conflict) {
	was, became, is := byName(before), byName(after), byName(present)
	merged := map[string]*content.Node{}
	for _, child := range slices.Concat(present.Children, before.Children) {
		if _, done := merged[child.Name]; done {
			continue
		}
		node, conflict := TakeBack(was[child.Name], became[child.Name], is[child.Name])
		if conflict != nil {
			return nil, conflict.within(child.Name)
		}
		merged[child.Name] = node
	}
	inAll := func(n *content.Node) []string {
		return namesOf(n, func(name string) bool { return was[name] != nil && became[name] != nil && is[name] != nil })
	}
	stays := func(name string) bool { return merged[name] != nil }
	leading, other := namesOf(present, stays), namesOf(before, stays)
	if !slices.Equal(inAll(before), inAll(after)) && !slices.Equal(inAll(before), inAll(present)) {
		if !slices.Equal(inAll(after), inAll(present)) {
			return nil, &Conflict{Place: "(the order of its children)"}
		}
		leading, other = other, leading
	}
	var children []*content.Node
	for _, name := range interleave(leading, other) {
		children = append(children, merged[name])
	}
	return children, nil
}

// interleave adds to leading the names that only other has, each after the one that it follows there.
func interleave(leading, other []string) []string {
	followers := make(map[string][]string, len(leading))
	for _, name := range leading {
		followers[name] = nil
	}
	previous := ""
	for _, name := range other {
		if _, leads := followers[name]; leads {
			previous = name
		} else {
			followers[previous] = append(followers[previous], name)
		}
	}
	names := followers[""]
	for _, name := range leading {
		names = append(append(names, name), followers[name]...)
	}
	return names
}

func byName(parent *content.Node) map[string]*content.Node {
	children := make(map[string]*content.Node, len(parent.Children))
	for _, child := range parent.Children {
		children[child.Name] = child
	}
	return children
}

func namesOf(parent *content.Node, wanted func(string) bool) (names []string) {
	for _, child := range parent.Children {
		if wanted(child.Name) {
			names = append(names, child.Name)
		}
	}
	return names
}
