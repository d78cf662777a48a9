package interchange

import (
	"cmp"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/site/content"
)

// reaches reports whether the filter includes any node of a tree.
func (f *filter) reaches(path string, tree *content.Node) bool {
	return f == nil || f.including(path) != nil ||
		slices.ContainsFunc(tree.Children, func(child *content.Node) bool { return f.reaches(content.Join(path, child.Name), child) })
}

// removes reports whether a node goes if the package lacks it.
func (f *filter) removes(path string) bool {
	if f == nil {
		return true
	}
	set := f.including(path)
	return set != nil && set.Mode == replaceMode
}

// keepsExisting reports whether the package may not change a node that exists.
func (f *filter) keepsExisting(path string) bool {
	if f == nil {
		return false
	}
	set := f.including(path)
	return set == nil || set.Mode == mergeMode || set.Mode == mergePropertiesMode
}

// install returns what installing incoming makes of present, node by node. Either may be nil, and so may the result.
func (f *filter) install(path string, present, incoming *content.Node) *content.Node {
	if f == nil {
		return incoming
	}
	set := f.including(path)
	if set != nil && len(set.Rules) == 0 && !f.isAboveRoot(path) && (present == nil || set.Mode == replaceMode) {
		return incoming
	}
	if set != nil && set.Mode == mergeMode && present != nil && !f.isAboveRoot(path) {
		return present
	}
	either := cmp.Or(present, incoming)
	installed := &content.Node{Name: either.Name, Type: either.Type, Children: f.installChildren(path, present, incoming)}
	isKept := set == nil || incoming == nil || set.Mode == mergeMode && present != nil
	switch {
	case len(installed.Children) == 0 && (present == nil && set == nil || incoming == nil && f.removes(path)):
		return nil
	case !isKept:
		installed.Props = f.installProperties(set, path, propertiesOf(present), incoming.Props)
		if set.Mode == replaceMode {
			installed.Type = incoming.Type
		}
	case present != nil:
		installed.Props = present.Props
	}
	return installed
}

func propertiesOf(n *content.Node) content.Properties {
	if n == nil {
		return nil
	}
	return n.Props
}

func (f *filter) installChildren(path string, present, incoming *content.Node) (children []*content.Node) {
	inPresent, inIncoming := childFinder(present), childFinder(incoming)
	was, is := namesOf(cmp.Or(present, incoming)), namesOf(cmp.Or(incoming, present))
	order := mergedOrder(was, was, is)
	if f.keepsExisting(path) {
		order = mergedOrder(is, was, is)
	}
	for _, name := range order {
		if child := f.install(content.Join(path, name), inPresent(name), inIncoming(name)); child != nil {
			children = append(children, child)
		}
	}
	return children
}

func (f *filter) installProperties(set *filterSet, path string, present, incoming content.Properties) content.Properties {
	installed := content.Properties{}
	maps.Copy(installed, present)
	includes := func(name string) bool { return f.passes(set.propertyRules, content.Join(path, name)) }
	if set.Mode == replaceMode {
		maps.DeleteFunc(installed, func(name string, _ content.Value) bool { return includes(name) })
	}
	for name, value := range incoming {
		if _, exists := present[name]; includes(name) && (!exists || set.Mode != mergePropertiesMode) {
			installed[name] = value
		}
	}
	return installed
}
