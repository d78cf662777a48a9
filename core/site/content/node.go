package content

import (
	"iter"
	"slices"
	"strings"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Node

// Node types, node names and property names that have a meaning here.
const (
	PageType         = "cq:Page"
	PageContentType  = "cq:PageContent"
	AssetType        = "dam:Asset"
	AssetContentType = "dam:AssetContent"
	FolderType       = "sling:Folder"
	FileType         = "nt:file"
	ResourceType     = "nt:resource"
	UnstructuredType = "nt:unstructured"

	ContentName = "jcr:content"

	PrimaryTypeProp = "jcr:primaryType"
	TitleProp       = "jcr:title"
	DataProp        = "jcr:data"
	MimeTypeProp    = "jcr:mimeType"
	UUIDProp        = "jcr:uuid"
	ModifiedProp    = "cq:lastModified"
	ModifiedByProp  = "cq:lastModifiedBy"
)

// ID is a UUID that stays with a node through edits and moves. The repository assigns it.
type ID [16]byte

// Properties are a node's values by name. The node's type is not among them.
type Properties map[string]Value

// Node is one node and as much of the tree below it as was loaded. Nodes that come from the
// repository are shared: copy one before changing it.
type Node struct {
	ID       ID
	Name     string
	Type     string // in an imported tree, "" marks a node that only holds a place; see OpMerge
	Props    Properties
	Children []*Node
}

// Child returns the child of that name, or nil. Like Find, it may be called on nil.
func (n *Node) Child(name string) *Node {
	if n == nil {
		return nil
	}
	if i := n.ChildIndex(name); i >= 0 {
		return n.Children[i]
	}
	return nil
}

// ChildIndex returns the position of the child of that name, or -1.
func (n *Node) ChildIndex(name string) int {
	return slices.IndexFunc(n.Children, func(child *Node) bool { return child.Name == name })
}

// Find returns the node at a relative path, or nil. The empty path is n itself.
func (n *Node) Find(relative string) *Node {
	if relative == "" {
		return n
	}
	for name := range strings.SplitSeq(relative, "/") {
		n = n.Child(name)
	}
	return n
}

// Body returns the node that holds a payload's properties: its jcr:content, or else itself.
func (n *Node) Body() *Node {
	if body := n.Child(ContentName); body != nil {
		return body
	}
	return n
}

// Title returns the title of a page, an asset or any other node, or "".
func (n *Node) Title() string {
	if metadata := n.Body().Child("metadata"); metadata != nil && metadata.Props["dc:title"].Text() != "" {
		return metadata.Props["dc:title"].Text()
	}
	title := n.Body().Props[TitleProp].Text()
	if title == "" && n.IsMarkdown() {
		return markdownTitle(n.Body().Props)
	}
	return title
}

// File returns the bytes and media type of a file node, or of an asset's original.
func (n *Node) File() (bytes Binary, mediaType string, ok bool) {
	if original := n.Find(OriginalPath); original != nil {
		n = original
	}
	props := n.Body().Props
	bytes, ok = props[DataProp].Binary()
	return bytes, props[MimeTypeProp].Text(), ok
}

// NewFile returns a file node.
func NewFile(name string, bytes Binary, mediaType string) *Node {
	return &Node{Name: name, Type: FileType, Children: []*Node{{
		Name: ContentName, Type: ResourceType,
		Props: Properties{DataProp: Blob(bytes), MimeTypeProp: String(mediaType)},
	}}}
}

// NewPage returns a page whose jcr:content has these properties.
func NewPage(props Properties) *Node {
	return &Node{Type: PageType, Children: []*Node{{Name: ContentName, Type: PageContentType, Props: props}}}
}

// NewAsset returns an asset whose jcr:content has these properties. Its original, a file node, may be nil.
func NewAsset(props Properties, original *Node) *Node {
	renditions := &Node{Name: "renditions", Type: "nt:folder"}
	if original != nil {
		renditions.Children = []*Node{{Name: "original", Type: original.Type, Props: original.Props, Children: original.Children}}
	}
	return &Node{Type: AssetType, Children: []*Node{{
		Name: ContentName, Type: AssetContentType, Props: props,
		Children: []*Node{{Name: "metadata", Type: UnstructuredType}, renditions},
	}}}
}

// Walk visits n, which is at path, and then its descendants in order.
func (n *Node) Walk(path string) iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) { n.walk(path, yield) }
}

func (n *Node) walk(path string, yield func(string, *Node) bool) bool {
	if !yield(path, n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(Join(path, child.Name), yield) {
			return false
		}
	}
	return true
}

// IsStamp reports whether a property only records when, by whom or from what a node was edited.
// Stamps are no part of a revision or a difference.
func IsStamp(name string) bool {
	return name == ModifiedProp || name == ModifiedByProp || name == "jcr:lastModified" || name == "jcr:lastModifiedBy" || name == ImportedProp
}
