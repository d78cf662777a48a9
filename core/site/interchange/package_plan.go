package interchange

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// Top returns the part of a package that holds content, without the folders above it.
func (p *Package) Top() (path string, root *content.Node) {
	for path, root = p.Path, p.Root; root.Type == "" && len(root.Children) == 1; {
		root = root.Children[0]
		path = content.Join(path, root.Name)
	}
	return path, root
}

// Plan returns the edits that bring a package into a tree. None of them loses an asset's original,
// or turns a page or an asset into something else. Its files are those that became assets.
// With replaceAssets, it keeps no asset for being as it was in the last import.
func (p *Package) Plan(tree Tree, replaceAssets bool) (*Plan, error) {
	path, root := p.Top()
	if len(p.Originals) > 0 {
		if err := checkNoAssetAbove(tree, path); err != nil {
			return nil, err
		}
	}
	if present := tree.Node(p.Path); p.untyped && present != nil && present.Type != p.Root.Type {
		return nil, fault.Conflict.New("%s is a %s, which JSON without a %s cannot replace; state its type, or name a new node with --to", p.Path, present.Type, content.PrimaryTypeProp)
	}
	document, inner := content.Split(path)
	for at := path; at != document; at = content.Parent(at) {
		root = &content.Node{Name: content.Name(content.Parent(at)), Children: []*content.Node{root}}
	}
	m := &merger{Package: p, tree: tree, replaceAssets: replaceAssets}
	root, err := m.document(document, root, tree.Node(document))
	if err != nil {
		return nil, err
	}
	m.plan.Edits = []content.Edit{{Op: content.OpMerge, Path: path, Node: root.Find(inner)}}
	return &m.plan, nil
}

func checkNoAssetAbove(tree Tree, path string) error {
	for path != "/" {
		path = content.Parent(path)
		if present := tree.Node(path); present != nil && present.Type == content.AssetType {
			return holdsNoFiles(path)
		}
	}
	return nil
}

func holdsNoFiles(asset string) error {
	return fault.Conflict.New("%s is an asset, so it cannot hold files; name a folder", asset)
}

type merger struct {
	*Package
	tree          Tree
	replaceAssets bool
	plan          Plan
}

// document returns incoming as it must be merged over present, which may be nil.
func (m *merger) document(path string, incoming, present *content.Node) (*content.Node, error) {
	if err := m.checkKind(path, incoming, present); err != nil {
		return nil, err
	}
	switch {
	case m.Originals[path] != nil:
		return m.plainFile(path, incoming, present), nil
	case incoming.Type == content.AssetType, present != nil && present.Type == content.AssetType:
		incoming = m.packagedAsset(path, incoming, present)
	}
	merged := *incoming
	merged.Children = slices.Clone(incoming.Children)
	for i, child := range incoming.Children {
		if child.Name == content.ContentName {
			continue
		}
		var err error
		var presentChild *content.Node
		childPath := content.Join(path, child.Name)
		if present != nil {
			presentChild = m.tree.Node(childPath)
		}
		if merged.Children[i], err = m.document(childPath, child, presentChild); err != nil {
			return nil, err
		}
	}
	return &merged, nil
}

func (m *merger) checkKind(path string, incoming, present *content.Node) error {
	switch {
	case present == nil || incoming.Type == present.Type:
	case m.Originals[path] != nil:
		return fault.Conflict.New("%s is a %s, so a file cannot replace it; move or remove it first", path, present.Type)
	case incoming.Type == "" && present.Type == content.AssetType && len(m.Originals) > 0:
		return holdsNoFiles(path)
	case incoming.Type == "":
	case present.Type == content.AssetType, present.Type == content.PageType && present.Child(content.ContentName) != nil:
		return fault.Conflict.New("%s is a %s, which a %s cannot replace; move or remove it first", path, present.Type, incoming.Type)
	}
	return nil
}

// plainFile brings nothing but bytes, so an asset that is there keeps its metadata and, unless the
// bytes differ, its renditions.
func (m *merger) plainFile(path string, incoming, present *content.Node) *content.Node {
	switch file := strings.TrimPrefix(path, content.Below(m.Path)); {
	case present == nil:
		m.plan.Added = append(m.plan.Added, file)
		return incoming
	case holds(present, m.Originals[path]):
		m.plan.Unchanged++
	default:
		m.plan.Changed = append(m.plan.Changed, file)
		m.keepOriginal(path)
	}
	return withOriginal(present, incoming, m.Originals[path])
}

func (m *merger) keepOriginal(asset string) {
	m.plan.Before = append(m.plan.Before, content.Edit{Op: content.OpVersion, Path: asset, Label: newOriginalLabel})
}
