// Package prose turns a page or an asset into what a reviewer reads: blocks of plain text, and
// the words that changed between two versions. It picks out prose; content.Diff is what misses nothing.
package prose

import (
	"cmp"
	"maps"
	"mime"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// Kind is the part that a block plays in a text.
type Kind string

// The kinds of block.
const (
	Heading   Kind = "heading"
	Paragraph Kind = "paragraph"
	Item      Kind = "item"
	Quote     Kind = "quote"
	Code      Kind = "code" // its spaces and line breaks matter
	Row       Kind = "row"  // of a table
	Image     Kind = "image"
	Link      Kind = "link"
)

// Block is one piece of a text. Its strings are as the author wrote them, and not yet safe for a terminal.
type Block struct {
	Kind   Kind
	Text   string // may hold line breaks; an image or a link may have none
	Level  int    // of a heading, 1 to 6; of an item, how deeply its list is nested, from 1
	Number int    // of an item in a numbered list
	Ref    string // an image's asset path, or a link's target
	Path   string // of its node, relative to the root
}

// Blocks returns a page, an asset or any other node in reading order, without pages and assets below it.
func Blocks(root *content.Node) []Block {
	if root == nil {
		return nil
	}
	var r reader
	at := ""
	if root.Body() != root {
		at = content.ContentName
	}
	if root.IsMarkdown() {
		r.markdown(root)
		return r.blocks
	}
	title := Block{Kind: Heading, Level: 1, Text: root.Title(), Path: at}
	if metadata := root.Find(content.MetadataPath); metadata != nil && first(metadata.Props, "dc:title") != "" {
		title.Path = content.MetadataPath
	}
	r.add(title)
	if root.Type == content.AssetType {
		r.asset(root)
		return r.blocks
	}
	r.prose(at, root.Body().Props, pageProse)
	r.references(at, root.Body().Props, "")
	r.components(at, root.Body())
	r.siteFiles("", root)
	return r.blocks
}

// The properties that hold prose, in reading order. Any other property counts if it holds HTML.
var (
	pageProse      = []string{"pageTitle", "navTitle", "subtitle", "jcr:description", "shortDescription", "text"}
	componentProse = []string{"subtitle", "jcr:description", "description", "text", "body", "caption"}
	assetProse     = []string{"dc:description", "dc:creator", "dc:rights"}
)

type reader struct{ blocks []Block }

func (r *reader) add(block Block) {
	if block.Kind != Code {
		block.Text = strings.TrimSpace(block.Text)
	}
	if block.Text != "" || block.Ref != "" {
		r.blocks = append(r.blocks, block)
	}
}

func (r *reader) components(at string, parent *content.Node) {
	for _, child := range parent.Children {
		if child.Type != content.PageType && child.Type != content.AssetType {
			childAt := path.Join(at, child.Name)
			r.component(childAt, child.Props)
			r.components(childAt, child)
		}
	}
}

// component goes by property names, which teams' own components share with Adobe's, and not by resource type.
func (r *reader) component(at string, props content.Properties) {
	title := first(props, content.TitleProp, "title", "heading", "headline")
	kind := path.Base(first(props, "sling:resourceType"))
	if panel := first(props, "cq:panelTitle"); panel != "" && kind == "container" {
		title = panel // its own is the editor's "Item 1", which the page does not show
	} else if panel != title {
		r.add(Block{Kind: Heading, Level: 2, Text: panel, Path: at})
	}
	r.add(Block{Kind: Paragraph, Text: first(props, "pretitle"), Path: at})
	switch {
	case kind == "image" || kind == "button":
		r.references(at, props, title)
	case kind == "." && first(props, linkProps...) != "": // such as a teaser's action
		r.references(at, props, cmp.Or(first(props, "text"), title))
	default:
		level := cmp.Or(headingLevel(first(props, "type", "titleType")), 2)
		r.add(Block{Kind: Heading, Level: level, Text: title, Path: at})
		r.prose(at, props, componentProse)
		r.references(at, props, "")
	}
}

var linkProps = []string{"link", "linkURL", "fragmentPath", "fragmentVariationPath", "cq:redirectTarget"}

// references adds the files and pages that a node points to.
func (r *reader) references(at string, props content.Properties, label string) {
	file, link := first(props, "fileReference", "featuredImage"), first(props, linkProps...)
	if file != "" {
		r.add(Block{Kind: kindOfFile(file), Text: cmp.Or(first(props, "alt", "actionText"), label), Ref: file, Path: at})
		if alt := first(props, "alt"); alt != "" && alt != label {
			r.add(Block{Kind: Paragraph, Text: label, Path: at}) // the caption
		}
		label = ""
	}
	if link == "" {
		r.add(Block{Kind: Paragraph, Text: label, Path: at})
		return
	}
	r.add(Block{Kind: Link, Text: label, Ref: link, Path: at})
}

// kindOfFile takes a referenced file for an image unless its name says otherwise.
func kindOfFile(name string) Kind {
	if mediaType := mime.TypeByExtension(path.Ext(name)); mediaType != "" && !strings.HasPrefix(mediaType, "image/") {
		return Link
	}
	return Image
}

// prose adds the named properties, and then the others that hold HTML.
func (r *reader) prose(at string, props content.Properties, names []string) {
	for _, name := range names {
		r.text(at, props[name], name == "text" && first(props, "textIsRich") == "true")
	}
	for _, name := range slices.Sorted(maps.Keys(props)) {
		if !slices.Contains(names, name) && startsWithTag.MatchString(props[name].Text()) {
			r.text(at, props[name], true)
		}
	}
}

func (r *reader) text(at string, v content.Value, isHTML bool) {
	for _, item := range v.Items {
		if isHTML || startsWithTag.MatchString(item) {
			r.html(at, item)
			continue
		}
		for paragraph := range strings.SplitSeq(strings.ReplaceAll(item, "\r\n", "\n"), "\n\n") {
			r.add(Block{Kind: Paragraph, Text: paragraph, Path: at})
		}
	}
}

// first returns the text of the first of the named properties that has any.
func first(props content.Properties, names ...string) string {
	for _, name := range names {
		if text := props[name].Text(); text != "" {
			return text
		}
	}
	return ""
}
