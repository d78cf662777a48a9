package repository

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// Tree returns the node at path with all its descendants, or nil.
func Tree(r storage.Reader, path string) *content.Node {
	if _, inner := content.Split(path); inner != "" {
		return Node(r, path)
	}
	root := Get(r, path)
	if root == nil {
		return nil
	}
	documents := []*Document{root}
	for _, document := range Descendants(r, path) {
		documents = append(documents, document)
	}
	return assemble(documents)
}

// assemble joins documents into the tree of the first, which is an ancestor of the rest.
func assemble(documents []*Document) *content.Node {
	if len(documents) == 1 {
		return documents[0].Root
	}
	type placement struct {
		parent string
		order  uint64
		node   *content.Node
	}
	nodes := make(map[string]*content.Node, len(documents))
	var placements []placement
	for i, document := range documents {
		node := *document.Root
		node.Children, nodes[document.Path] = nil, &node
		if i > 0 {
			placements = append(placements, placement{content.Parent(document.Path), document.Order, &node})
		}
		if body := document.Root.Child(content.ContentName); body != nil {
			placements = append(placements, placement{document.Path, document.ContentOrder, body})
		}
	}
	slices.SortFunc(placements, func(a, b placement) int { return cmp.Compare(a.order, b.order) })
	for _, p := range placements {
		nodes[p.parent].Children = append(nodes[p.parent].Children, p.node)
	}
	return nodes[documents[0].Path]
}
