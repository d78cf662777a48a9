package repository

import (
	"cmp"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// placer puts trees of nodes into the repository.
type placer struct {
	Writer
	keepIDs bool // the nodes are being moved, and not copied
}

func errTaken(path string) error { return fault.Conflict.New("there is already a node at %s", path) }

func (p placer) add(path string, tree *content.Node) error {
	if Exists(p.Tx, path) {
		return errTaken(path)
	}
	return p.merge(path, tree)
}

// merge hangs the tree from placeholders up to its document, and merges from there.
func (p placer) merge(path string, tree *content.Node) error {
	if err := CheckTree(path, tree); err != nil {
		return err
	}
	tree = new(*tree)
	for document, _ := content.Split(path); path != document; path = content.Parent(path) {
		tree.Name = content.Name(path)
		tree = &content.Node{Children: []*content.Node{tree}}
	}
	p.makeAncestors(path)
	p.mergeDocument(path, tree, 0)
	return nil
}

// makeAncestors creates the folders that are missing above a document's path.
func (p placer) makeAncestors(path string) {
	if parent := content.Parent(path); lookUp(p.Tx, parent).info == nil && p.Tx.Err() == nil {
		p.makeAncestors(parent)
		p.mergeDocument(parent, &content.Node{}, 0)
	}
}

// mergeDocument places a document and those below it after the sibling whose order is given, and returns
// its own.
func (p placer) mergeDocument(path string, tree *content.Node, after uint64) (order uint64) {
	at := p.mergeOwn(p.at(path), tree, after)
	var last uint64
	for i, child := range tree.Children {
		if p.Tx.Err() != nil {
			break
		}
		if child.Name != content.ContentName {
			last = p.mergeDocument(content.Join(path, child.Name), child, last)
		} else if i > 0 {
			last = p.placeBody(path, last)
		}
	}
	return at.info.Order
}

// mergeOwn merges a node and its jcr:content, and returns the place as it then is.
func (p placer) mergeOwn(at place, tree *content.Node, after uint64) place {
	var info Info
	if at.info != nil {
		info = *at.info
	}
	reordered := at.path != "/" && (at.info == nil || info.Order <= after && after > 0)
	if reordered {
		info.Order = p.nextOrder()
	}
	own := *tree
	own.Name, own.Children = at.name(), nil
	if body := tree.Child(content.ContentName); body != nil {
		own.Children = []*content.Node{body}
	}
	if at.info == nil || own.Type != "" || own.Children != nil {
		existing := at.info.Read(p.Tx)
		if root := p.mergeNode(existing, &own, content.FolderType, new(content.IDSource)); root != existing {
			return p.save(at, info, root)
		}
	}
	if reordered {
		at = p.put(at, &info)
		if !info.IsPage() {
			p.touch(content.Parent(at.path))
		}
	}
	return at
}

// placeBody puts a document's jcr:content after the child whose order is given, and returns its own.
func (w Writer) placeBody(path string, after uint64) uint64 {
	p := lookUp(w.Tx, path)
	info := *p.info
	if info.ContentOrder <= after {
		info.ContentOrder = w.nextOrder()
		w.put(p, &info)
	}
	return info.ContentOrder
}

// mergeNode returns what incoming makes of existing, which may be nil: existing itself if nothing changes.
func (p placer) mergeNode(existing, incoming *content.Node, defaultType string, ids *content.IDSource) *content.Node {
	if existing == incoming { // revisions share the subtrees that did not change
		return existing
	}
	merged := &content.Node{ID: incoming.ID, Name: incoming.Name, Type: cmp.Or(incoming.Type, defaultType), Props: incoming.Props}
	var earlier map[string]int
	if existing != nil {
		merged.ID, earlier = existing.ID, make(map[string]int, len(existing.Children))
		if incoming.Type == "" {
			merged.Type, merged.Props, merged.Children = existing.Type, existing.Props, slices.Clone(existing.Children)
		}
		for i, child := range existing.Children {
			earlier[child.Name] = i
		}
	} else if !p.keepIDs || incoming.Type == "" {
		merged.ID = ids.Next()
	}
	merged.Children = slices.Grow(merged.Children, len(incoming.Children))
	for _, child := range incoming.Children {
		switch i, found := earlier[child.Name]; {
		case !found:
			merged.Children = append(merged.Children, p.mergeNode(nil, child, content.UnstructuredType, ids))
		case incoming.Type == "":
			merged.Children[i] = p.mergeNode(existing.Children[i], child, content.UnstructuredType, ids)
		default:
			merged.Children = append(merged.Children, p.mergeNode(existing.Children[i], child, content.UnstructuredType, ids))
		}
	}
	if existing != nil && merged.Type == existing.Type && slices.Equal(merged.Children, existing.Children) &&
		maps.EqualFunc(merged.Props, existing.Props, content.Value.Equal) {
		return existing
	}
	return merged
}
