package interchange

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
)

// vaultReader pieces one document together, since a package may describe a node in several files.
type vaultReader struct {
	document
	blobs    Blobs
	rootPath string
	nodes    int
	folders  map[*content.Node]bool                     // these have a directory, and so exist even if no file defines them
	wide     map[*content.Node]map[string]*content.Node // the children of nodes that have many
}

// place is a node that is being read, and where it is. Its path is spelt out only when it is needed.
type place struct {
	*content.Node
	parent           *place
	depth, pathBytes int
}

func readVaultDocument(path string, entries []vaultEntry, inline *content.Node, blobs Blobs) (*document, error) {
	r := &vaultReader{blobs: blobs, rootPath: path}
	root := &place{Node: cmp.Or(inline, &content.Node{Name: rootName(path)}), depth: depthOf(path), pathBytes: len(strings.TrimSuffix(path, "/"))}
	_, inner := content.Split(path)
	r.isComplete = inline == nil && inner == ""
	for _, entry := range entries {
		if err := r.readEntry(entry, root, inner != ""); err != nil {
			return nil, err
		}
	}
	if root.Type == "rep:root" { // describes the repository that the package came from
		root.Type, root.Props = "", nil
	}
	if inner == "" {
		r.detachChildren(root.Node)
	}
	r.dropOrderOnly(root.Node)
	r.root = inDocument(path, root.Node)
	return &r.document, nil
}

// inDocument hangs the node at path from placeholders up to its document.
func inDocument(path string, node *content.Node) *content.Node {
	for document, _ := content.Split(path); path != document; {
		path = content.Parent(path)
		node = &content.Node{Name: rootName(path), Children: []*content.Node{node}}
	}
	return node
}

// detachChildren leaves a document only its jcr:content. Its other children are documents themselves.
func (r *vaultReader) detachChildren(root *content.Node) {
	r.order = namesOf(root)
	root.Children = slices.DeleteFunc(root.Children, func(child *content.Node) bool {
		if child.Name != content.ContentName && definesSomething(child) {
			if r.inline == nil {
				r.inline = map[string]*content.Node{}
			}
			r.inline[child.Name] = child
		}
		return child.Name != content.ContentName
	})
}

func definesSomething(n *content.Node) bool {
	return n.Type != "" || slices.ContainsFunc(n.Children, definesSomething)
}

// dropOrderOnly removes the elements that only recorded order. The exception is such a jcr:content of a
// defined node: it holds a place, or merging would empty an existing page.
func (r *vaultReader) dropOrderOnly(n *content.Node) {
	r.isComplete = r.isComplete && n.Type != ""
	n.Children = slices.DeleteFunc(n.Children, func(child *content.Node) bool {
		r.dropOrderOnly(child)
		return child.Type == "" && len(child.Children) == 0 && !r.folders[child] && (n.Type == "" || child.Name != content.ContentName)
	})
}

func (r *vaultReader) pathOf(at *place) string {
	if at.parent == nil {
		return r.rootPath
	}
	return content.Join(r.pathOf(at.parent), at.Name)
}

// child returns the child of that name, adding it at the end if it is new.
func (r *vaultReader) child(parent *place, name string) (*place, error) {
	child := &place{parent: parent, depth: parent.depth + 1, pathBytes: parent.pathBytes + 1 + len(name)}
	index := r.indexOf(parent.Node)
	if child.Node = index[name]; index == nil {
		child.Node = parent.Child(name)
	}
	if child.Node != nil {
		return child, nil
	}
	if r.nodes++; r.nodes > maxNodes {
		return nil, fmt.Errorf("more than %d nodes in the files of one page; split it up", maxNodes)
	}
	child.Node = &content.Node{Name: name}
	if parent.Children = append(parent.Children, child.Node); index != nil {
		index[name] = child.Node
	}
	return child, checkPlace(name, child.depth, child.pathBytes)
}

// indexOf returns nil for a node with few children.
func (r *vaultReader) indexOf(n *content.Node) map[string]*content.Node {
	if len(n.Children) <= fewChildren {
		return nil
	}
	if r.wide == nil {
		r.wide = map[*content.Node]map[string]*content.Node{}
	}
	if r.wide[n] == nil {
		r.wide[n] = map[string]*content.Node{}
		for _, child := range n.Children {
			r.wide[n][child.Name] = child
		}
	}
	return r.wide[n]
}

// readEntry reads what an entry says of a node. Unless the node is inside a document, that ends at its jcr:content.
func (r *vaultReader) readEntry(entry vaultEntry, into *place, isInner bool) error {
	if entry.isDocView {
		return r.readDocView(entry.file, into)
	}
	if entry.folder != nil {
		if err := r.readFolder(entry.folder, into, isInner); err != nil {
			return err
		}
	}
	if entry.file != nil {
		return r.readFile(entry.file, into)
	}
	return nil
}

func (r *vaultReader) readFolder(f *folder, into *place, isInner bool) error {
	if isInner {
		if r.folders == nil {
			r.folders = map[*content.Node]bool{}
		}
		r.folders[into.Node] = true
	}
	if file := f.file(nodeFile); file != nil { // first, because it records the order of the others
		if err := r.readDocView(file, into); err != nil {
			return err
		}
	}
	for _, file := range f.files {
		if err := r.readBinaryProperty(file, into); err != nil {
			return err
		}
	}
	entries, err := entriesOf(f)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !isInner && entry.node != content.ContentName {
			continue
		}
		child, err := r.child(into, entry.node)
		if err != nil {
			return entry.invalid(err)
		}
		if err := r.readEntry(entry, child, true); err != nil {
			return err
		}
	}
	return nil
}

// readBinaryProperty passes over any other file.
func (r *vaultReader) readBinaryProperty(f *file, owner *place) error {
	if !isBinaryProperty(f) {
		return nil
	}
	property := nodeNameOfFile(strings.TrimSuffix(f.name, binarySuffix))
	if err := content.CheckName(property); err != nil {
		return f.invalid(err)
	}
	stored, _, err := f.store(r.blobs, f.name)
	owner.Type = cmp.Or(owner.Type, content.UnstructuredType)
	owner.set(property, content.Blob(stored))
	return err
}

func (p *place) set(name string, v content.Value) {
	if p.Props == nil {
		p.Props = content.Properties{}
	}
	p.Props[name] = v
}

func (r *vaultReader) readFile(f *file, into *place) (err error) {
	nodePath := r.pathOf(into)
	if path.Ext(nodePath) == ".zip" && (content.Within(nodePath, "/etc/packages") || strings.Contains(nodePath, "/install/")) {
		r.warnings.add("%s looks like a package of its own; it is kept as a file, so import it separately", f.path())
	}
	into.Type = cmp.Or(into.Type, content.FileType)
	owner := into
	if into.Type != content.ResourceType && into.Type != "oak:Resource" {
		if owner, err = r.child(into, content.ContentName); err != nil {
			return f.invalid(err)
		}
		owner.Type = cmp.Or(owner.Type, content.ResourceType)
	}
	stored, mediaType, err := f.store(r.blobs, f.name)
	if err != nil {
		return err
	}
	owner.set(content.DataProp, content.Blob(stored))
	if _, stated := owner.Props[content.MimeTypeProp]; !stated {
		owner.set(content.MimeTypeProp, content.String(mediaType))
	}
	return r.keepText(f, nodePath)
}

// keepText remembers a file that converting a model may need, since a dry run stores no binaries.
func (r *vaultReader) keepText(f *file, nodePath string) error {
	if !isScript(nodePath) || f.size > MaxScriptBytes {
		return nil
	}
	if r.texts == nil {
		r.texts = map[string]string{}
	}
	return f.read(func(bytes io.Reader) error {
		decoded, err := io.ReadAll(text.Decode(bytes))
		r.texts[nodePath] = string(decoded)
		return err
	})
}
