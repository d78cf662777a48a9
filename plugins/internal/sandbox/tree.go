package sandbox

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/site/content"
)

// Tree is content in memory, which is edited in place. A test holds it to what the repository does.
type Tree struct {
	root      *content.Node
	published map[string]*content.Node
}

// NewTree returns a tree that has only its root.
func NewTree() *Tree {
	return &Tree{root: &content.Node{Type: content.FolderType}, published: map[string]*content.Node{}}
}

// Clone returns a tree whose edits leave t as it is.
func (t *Tree) Clone() *Tree {
	return &Tree{root: copyOf(t.root, everything), published: maps.Clone(t.published)}
}

// Find returns the node at a clean path with all its descendants, or nil.
func (t *Tree) Find(path string) *content.Node { return t.root.Find(path[1:]) }

// Document returns a copy of the node at path with the rest of its document, or nil.
func (t *Tree) Document(path string) *content.Node {
	document, inner := content.Split(path)
	return copyOf(t.Find(document), func(child *content.Node) bool { return child.Name == content.ContentName }).Find(inner)
}

// Published returns the node at path as it was last activated, or nil.
func (t *Tree) Published(path string) *content.Node { return t.published[path] }

func everything(*content.Node) bool { return true }

// copyOf copies a node with the children that are kept, and with all of its jcr:content.
func copyOf(node *content.Node, keep func(child *content.Node) bool) *content.Node {
	if node == nil {
		return nil
	}
	copied := &content.Node{ID: node.ID, Name: node.Name, Type: node.Type, Props: maps.Clone(node.Props)}
	for _, child := range node.Children {
		if child.Name == content.ContentName {
			copied.Children = append(copied.Children, copyOf(child, everything))
		} else if keep(child) {
			copied.Children = append(copied.Children, copyOf(child, keep))
		}
	}
	return copied
}

// Apply carries out an edit of a kind that the SDK makes. After an error the tree must be given up.
func (t *Tree) Apply(edit content.Edit) error {
	document, _ := content.Split(edit.Path)
	node := t.Find(edit.Path)
	switch {
	case edit.Op == content.OpAdd:
		return t.add(edit.Path, copyOf(edit.Node, everything))
	case edit.Op == content.OpDeactivate:
		delete(t.published, document)
	case node == nil:
		return fmt.Errorf("there is no node at %s", edit.Path)
	case edit.Op == content.OpSet:
		return set(node, edit)
	case edit.Activates():
		t.published[document] = copyOf(t.Find(document), func(child *content.Node) bool { return child.Type != content.PageType })
	case edit.Op == content.OpVersion, edit.Op == content.OpTranslate: // nothing can read what they keep here
	case edit.Path == "/":
		return fmt.Errorf("the root cannot be the subject of %s", edit.Op)
	case edit.Op == content.OpRemove:
		t.detach(edit.Path)
	case edit.Op == content.OpMove:
		return t.move(edit.Path, edit.To)
	default:
		return fmt.Errorf("%q is not a kind of edit", edit.Op)
	}
	return nil
}

func set(node *content.Node, edit content.Edit) error {
	if node.Props == nil {
		node.Props = content.Properties{}
	}
	for _, name := range edit.Unset {
		delete(node.Props, name)
	}
	for name, value := range edit.Props {
		if err := content.CheckName(name); err != nil {
			return fmt.Errorf("%s: bad property name: %w", edit.Path, err)
		}
		date, notDate := content.Parse(content.TypeDate, value.Text())
		switch {
		case name == content.PrimaryTypeProp:
			node.Type = value.Text()
		case node.Props[name].Type == content.TypeDate && value.Type == content.TypeString && !value.List && notDate == nil:
			node.Props[name] = date
		default:
			node.Props[name] = value
		}
	}
	return nil
}

func (t *Tree) add(path string, tree *content.Node) error {
	if tree == nil {
		return fmt.Errorf("no node was given for %s", path)
	}
	for at, node := range tree.Walk(path) {
		if _, err := content.CleanPath(at); err != nil {
			return err
		}
		defaultType := content.FolderType
		if _, inner := content.Split(at); inner != "" {
			defaultType = content.UnstructuredType
		}
		node.Type = cmp.Or(node.Type, defaultType)
		_, _ = rand.Read(node.ID[:]) // never fails
	}
	return t.attach(path, tree)
}

// attach puts a node at a free path, with any missing ancestors.
func (t *Tree) attach(path string, node *content.Node) error {
	if t.Find(path) != nil {
		return fmt.Errorf("there is already a node at %s", path)
	}
	if t.Find(content.Parent(path)) == nil {
		if err := t.add(content.Parent(path), new(content.Node)); err != nil {
			return err
		}
	}
	parent := t.Find(content.Parent(path))
	node.Name = content.Name(path)
	parent.Children = append(parent.Children, node)
	return nil
}

func (t *Tree) detach(path string) {
	parent := t.Find(content.Parent(path))
	at := parent.ChildIndex(content.Name(path))
	parent.Children = slices.Delete(parent.Children, at, at+1)
}

func (t *Tree) move(from, to string) error {
	to, err := content.CleanPath(to)
	node := t.Find(from)
	switch {
	case err != nil:
		return err
	case content.Within(to, from):
		return fmt.Errorf("%s cannot be moved into itself", from)
	case content.Parent(to) == content.Parent(from) && t.Find(to) == nil:
		node.Name = content.Name(to) // a renamed node keeps its place
		return nil
	}
	t.detach(from)
	return t.attach(to, node)
}
