package sdk

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	contentName    = "jcr:content"
	renditionsPath = "jcr:content/renditions"
	assetType      = "dam:Asset"
	fileType       = "nt:file"
)

// ID is a UUID that stays with a node through edits and moves. wftui assigns it.
type ID [16]byte

// Node is a content node with the nodes below it. Do not change one that a Job returned.
type Node struct {
	ID       ID
	Name     string
	Type     string
	Props    Properties
	Children []*Node
}

// ChildIndex returns the position of the child of that name, or -1.
func (n *Node) ChildIndex(name string) int {
	return slices.IndexFunc(n.Children, func(child *Node) bool { return child.Name == name })
}

// Child returns the child of that name, or nil. Like Find, it may be called on nil.
func (n *Node) Child(name string) *Node {
	if n == nil || n.ChildIndex(name) < 0 {
		return nil
	}
	return n.Children[n.ChildIndex(name)]
}

// Find returns the node at a relative path, or nil. The empty path is n itself.
func (n *Node) Find(relative string) *Node {
	if relative == "" {
		return n
	}
	name, rest, _ := strings.Cut(relative, "/")
	return n.Child(name).Find(rest)
}

// Body returns the node that holds a payload's properties: its jcr:content, or else itself.
func (n *Node) Body() *Node {
	if body := n.Child(contentName); body != nil {
		return body
	}
	return n
}

// Walk visits n, which is at the given path, and then its descendants in order.
func (n *Node) Walk(at string) iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) { n.walk(at, yield) }
}

func (n *Node) walk(at string, yield func(string, *Node) bool) (goOn bool) {
	goOn = yield(at, n)
	for i := 0; goOn && i < len(n.Children); i++ {
		goOn = n.Children[i].walk(join(at, n.Children[i].Name), yield)
	}
	return goOn
}

func join(parent, name string) string { return strings.TrimSuffix(parent, "/") + "/" + name }

var openingHeading = regexp.MustCompile(`^\s*# +([^\r\n]+)`)

// Title returns the title of a page, an asset or any other node, or "".
func (n *Node) Title() string {
	body := n.Body()
	if metadata := body.Child("metadata"); metadata != nil && metadata.Props["dc:title"].Text() != "" {
		return metadata.Props["dc:title"].Text()
	}
	if title := body.Props["jcr:title"].Text(); title != "" || !n.IsMarkdown() {
		return title
	}
	heading := openingHeading.FindStringSubmatch(body.Props["site:body"].Text())
	if title := body.Props["title"].Text(); title != "" || heading == nil {
		return title
	}
	return strings.TrimSpace(heading[1])
}

// IsMarkdown reports whether n is a page that came from a Markdown file.
func (n *Node) IsMarkdown() bool {
	extension := strings.ToLower(path.Ext(n.Body().Props["site:file"].Text()))
	return n.Type == "cq:Page" && slices.Contains([]string{".md", ".markdown", ".mdown", ".mkd", ".mdx"}, extension)
}

// File returns the bytes and media type of a file node, or of an asset's original.
func (n *Node) File() (bytes Binary, mediaType string, ok bool) {
	if original := n.Rendition("original"); original != nil {
		return original.File()
	}
	bytes, ok = n.Body().Props["jcr:data"].Binary()
	return bytes, n.Body().Props["jcr:mimeType"].Text(), ok
}

// Rendition returns an asset's rendition of that name, or nil.
func (n *Node) Rendition(name string) *Node { return n.Find(renditionsPath).Child(name) }

func (n *Node) renditionProp(rendition, name string) string {
	if found := n.Rendition(rendition); found != nil {
		return found.Body().Props[name].Text()
	}
	return ""
}

// IsWrittenBack reports whether metadata has been written into an asset's original.
func (n *Node) IsWrittenBack() bool { return n.renditionProp("original", "dam:writtenBack") == "true" }

// Source returns an asset's original as it was uploaded.
func (n *Node) Source() Binary {
	file := n
	if n.IsWrittenBack() && n.Rendition("uploaded") != nil {
		file = n.Rendition("uploaded")
	}
	bytes, _, _ := file.File()
	return bytes
}

// FreshRendition is Rendition for one that was made from the asset's present original.
func (n *Node) FreshRendition(name string) *Node {
	if n.renditionProp(name, "dam:sourceHash") != n.Source().Hash {
		return nil
	}
	return n.Rendition(name)
}
