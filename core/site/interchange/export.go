package interchange

import (
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// Content is a tree that is exported. It is read from several goroutines, one document at a time.
type Content interface {
	// Node returns the node at a path, with at least the rest of its document below it.
	Node(path string) *content.Node
	// ChildNames names all the children of a document, in order.
	ChildNames(path string) []string
}

// InMemory returns a whole tree, which is at path, as Content.
func InMemory(path string, root *content.Node) Content { return memoryContent{path, root} }

type memoryContent struct {
	path string
	root *content.Node
}

func (m memoryContent) Node(path string) *content.Node {
	return m.root.Find(strings.TrimPrefix(path[len(m.path):], "/"))
}

func (m memoryContent) ChildNames(path string) []string { return namesOf(m.Node(path)) }

// exported is one document of an export.
type exported struct {
	Content
	path     string
	names    []string
	isBranch bool // other documents are below it
}

func exportedAt(from Content, path string) exported {
	document := exported{Content: from, path: path}
	if _, inner := content.Split(path); inner == "" {
		document.names = from.ChildNames(path)
		document.isBranch = len(document.names) > 1 || len(document.names) == 1 && document.names[0] != content.ContentName
	}
	return document
}

// load returns the document. A child that is another document has nothing but its name.
func (e exported) load() *content.Node {
	node := e.Node(e.path)
	if !e.isBranch {
		return node
	}
	branch := &content.Node{Name: node.Name, Type: node.Type, Props: node.Props, Children: make([]*content.Node, len(e.names))}
	for i, name := range e.names {
		if branch.Children[i] = (&content.Node{Name: name}); name == content.ContentName {
			branch.Children[i] = node.Child(name)
		}
	}
	return branch
}

// assumedDocumentBytes stands in for the size of a document, which is known only once it is read.
const assumedDocumentBytes = queuedBytes / 32
