package repository

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// placer puts trees of nodes into the repository.
type placer struct {
	Writer
	keepIDs bool // the nodes are being moved, and not copied
}

func (p placer) add(path string, tree *content.Node) error {
	if Node(p.Tx, path) != nil {
		return fault.Conflict.New("there is already a node at %s", path)
	}
	return p.merge(path, tree)
}

// merge hangs the tree from placeholders up to the nearest document that exists, and merges from there.
func (p placer) merge(path string, tree *content.Node) error {
	if tree == nil {
		return fault.Invalid.New("no node was given for %s", path)
	}
	if err := checkTree(path, tree); err != nil {
		return err
	}
	tree = new(*tree)
	for path != "/" {
		tree.Name = content.Name(path)
		if _, inner := content.Split(path); inner == "" && Get(p.Tx, content.Parent(path)) != nil {
			break
		}
		path, tree = content.Parent(path), &content.Node{Children: []*content.Node{tree}}
	}
	p.mergeDocument(path, tree, 0)
	return nil
}

// mergeDocument places a document after the sibling whose order is given, and returns its own.
func (p placer) mergeDocument(path string, tree *content.Node, after uint64) (order uint64) {
	var document Document
	existing := Get(p.Tx, path)
	if existing != nil {
		document = *existing
	}
	if path != "/" && document.Order <= after {
		document.Order = orderNumbers.Next(p.Tx)
	}
	own := *tree
	own.Children = nil
	if body := tree.Child(content.ContentName); body != nil {
		own.Children = []*content.Node{body}
	}
	document.Path, document.Root = path, p.mergeNode(document.Root, &own, content.FolderType)
	if existing == nil || document.Root != existing.Root || document.Order != existing.Order {
		p.save(&document)
	}

	var last uint64
	for i, child := range tree.Children {
		if child.Name != content.ContentName {
			last = p.mergeDocument(content.Join(path, child.Name), child, last)
		} else if i > 0 {
			last = p.placeBody(path, last)
		}
	}
	return document.Order
}

// placeBody puts a document's jcr:content after the child whose order is given, and returns its own.
func (w Writer) placeBody(path string, after uint64) uint64 {
	document := *Get(w.Tx, path)
	if document.ContentOrder <= after {
		document.ContentOrder = orderNumbers.Next(w.Tx)
		Documents.Put(w.Tx, &document)
	}
	return document.ContentOrder
}

// mergeNode returns what incoming makes of existing, which may be nil: existing itself if nothing changes.
func (p placer) mergeNode(existing, incoming *content.Node, defaultType string) *content.Node {
	merged := &content.Node{ID: incoming.ID, Name: incoming.Name, Type: cmp.Or(incoming.Type, defaultType), Props: incoming.Props}
	earlier := map[string]int{}
	if existing != nil {
		merged.ID = existing.ID
		if incoming.Type == "" {
			merged.Type, merged.Props, merged.Children = existing.Type, existing.Props, slices.Clone(existing.Children)
		}
		for i, child := range existing.Children {
			earlier[child.Name] = i
		}
	} else if !p.keepIDs || incoming.Type == "" {
		merged.ID = content.ID(uuid.Must(uuid.NewV7())) // ordered by time, so that the index grows at one end
	}
	for _, child := range incoming.Children {
		switch i, found := earlier[child.Name]; {
		case !found:
			merged.Children = append(merged.Children, p.mergeNode(nil, child, content.UnstructuredType))
		case incoming.Type == "":
			merged.Children[i] = p.mergeNode(existing.Children[i], child, content.UnstructuredType)
		default:
			merged.Children = append(merged.Children, p.mergeNode(existing.Children[i], child, content.UnstructuredType))
		}
	}
	if existing != nil && merged.Type == existing.Type && slices.Equal(merged.Children, existing.Children) &&
		maps.EqualFunc(merged.Props, existing.Props, content.Value.Equal) {
		return existing
	}
	return merged
}

func checkTree(root string, tree *content.Node) error {
	for path, node := range tree.Walk(root) {
		if len(path) > content.MaxPathBytes || strings.Count(path, "/") > content.MaxDepth {
			_, err := content.CleanPath(path)
			return err
		}
		if err := checkNode(node); err != nil {
			return fault.Invalid.New("%s: %v", path, err)
		}
	}
	return nil
}

func checkNode(node *content.Node) error {
	if err := content.CheckName(node.Type); err != nil && node.Type != "" {
		return fault.Invalid.New("bad node type: %v", err)
	}
	for name, value := range node.Props {
		if name == content.PrimaryTypeProp {
			return fault.Invalid.New("%s is the node's type, and not one of its properties", name)
		}
		if err := checkProperty(name, value); err != nil {
			return err
		}
	}
	seen := make(map[string]bool, len(node.Children))
	for _, child := range node.Children {
		if err := content.CheckName(child.Name); err != nil {
			return err
		}
		if seen[child.Name] {
			return fault.Invalid.New("two children are named %q", child.Name)
		}
		seen[child.Name] = true
	}
	return nil
}
