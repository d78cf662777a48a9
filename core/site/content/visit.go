package content

import "slices"

// Tree is nodes that can be visited in order. A *Node is one. So is a stored revision that has not been
// decoded, which costs a small part of what building its nodes would.
type Tree interface {
	Visit(v Visitor)
}

// LazyTree is a document's Tree whose top is at hand.
type LazyTree interface {
	Tree
	// Outline returns at least the root and its jcr:content with their properties, and all the nodes if any
	// holds a binary. That is enough for Body, File, SiteFile and IsMarkdown.
	Outline() *Node
}

// Visitor is told of each node, then of its properties by name, and then of its children.
type Visitor interface {
	// Enter begins a node. If it returns false, it hears no more of that node or of those below it.
	Enter(id ID, name, nodeType string) bool
	// Property must copy the slice value.Items if it wants to keep that.
	Property(name string, value Value)
	// Leave ends a node that was entered.
	Leave()
}

// Visit implements Tree. It may be called on nil.
func (n *Node) Visit(v Visitor) {
	if n == nil || !v.Enter(n.ID, n.Name, n.Type) {
		return
	}
	var room [32]string
	for _, name := range n.Props.AppendNames(room[:0]) {
		v.Property(name, n.Props[name])
	}
	for _, child := range n.Children {
		child.Visit(v)
	}
	v.Leave()
}

// Outline implements LazyTree.
func (n *Node) Outline() *Node { return n }

// AppendNames appends the properties' names to an empty slice, and sorts them.
func (p Properties) AppendNames(names []string) []string {
	for name := range p {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// Build returns a tree as new nodes, or nil if it is empty.
func Build(tree Tree) *Node {
	above := new(Node)
	tree.Visit(&builder{open: []*Node{above}})
	if len(above.Children) == 0 {
		return nil
	}
	return above.Children[0]
}

type builder struct{ open []*Node }

func (b *builder) current() *Node { return b.open[len(b.open)-1] }

func (b *builder) Enter(id ID, name, nodeType string) bool {
	node, parent := &Node{ID: id, Name: name, Type: nodeType}, b.current()
	parent.Children = append(parent.Children, node)
	b.open = append(b.open, node)
	return true
}

func (b *builder) Property(name string, value Value) {
	node := b.current()
	if node.Props == nil {
		node.Props = Properties{}
	}
	value.Items = slices.Clone(value.Items)
	node.Props[name] = value
}

func (b *builder) Leave() { b.open = b.open[:len(b.open)-1] }
