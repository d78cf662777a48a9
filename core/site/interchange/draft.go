package interchange

import (
	"github.com/wftui/wftui/core/site/content"
)

// draft is a node being pieced together, since a package may describe one node in several files.
type draft struct {
	content.Node
	path     string
	byName   map[string]*draft
	children []*draft // in order of first mention
	isFolder bool     // it has a directory, and so exists even if no file defines it
}

func newRootDraft(path string) *draft {
	return &draft{Node: content.Node{Name: rootName(path)}, path: path}
}

// child returns the child of that name, adding it at the end if it is new.
func (d *draft) child(name string, limits *budget) (*draft, error) {
	if child := d.byName[name]; child != nil {
		return child, nil
	}
	path, err := limits.addNode(d.path, name)
	if err != nil {
		return nil, err
	}
	if d.byName == nil {
		d.byName = map[string]*draft{}
	}
	child := &draft{Node: content.Node{Name: name}, path: path}
	d.byName[name] = child
	d.children = append(d.children, child)
	return child, nil
}

func (d *draft) isDefined() bool { return d != nil && d.Type != "" }

// defaultTo gives d a type unless it has one.
func (d *draft) defaultTo(nodeType string) {
	if d.Type == "" {
		d.Type = nodeType
	}
}

func (d *draft) set(name string, v content.Value) {
	if d.Props == nil {
		d.Props = content.Properties{}
	}
	d.Props[name] = v
}

// node returns the finished tree, without the elements that only recorded order. The exception is
// such a jcr:content of a defined node: it holds a place, or merging would empty an existing page.
func (d *draft) node() *content.Node {
	node := d.Node
	for _, child := range d.children {
		finished := child.node()
		if child.isDefined() || child.isFolder || len(finished.Children) > 0 || d.isDefined() && child.Name == content.ContentName {
			node.Children = append(node.Children, finished)
		}
	}
	return &node
}
