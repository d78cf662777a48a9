package prose

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
)

// markdown keeps even unsafe addresses, since its output is only read for text and never served.
var markdown = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
	goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(templateAsWritten{}, 0))),
	goldmark.WithRendererOptions(html.WithUnsafe(), renderer.WithNodeRenderers(util.Prioritized(htmlAsWritten{}, 0))))

var ownNamespaces = []string{"cq", "jcr", "site"}

// markdown adds a page's title, the rest of its front matter, its body and the files that go with it.
func (r *reader) markdown(page *content.Node) {
	const at = content.ContentName
	props := page.Body().Props
	r.add(Block{Kind: Heading, Level: 1, Text: first(props, content.TitleProp, "title"), Path: at})
	r.frontMatter("", page.Body())
	if body := text.UnixLines(props[content.MarkdownProp].Text()); isTangled(body) {
		r.add(Block{Kind: Code, Text: body, Path: at})
	} else {
		var rendered strings.Builder
		_ = markdown.Convert([]byte(body), &rendered) // only writing can fail
		r.html(at, rendered.String())
	}
	r.siteFiles("", page)
}

// frontMatter adds a row for each value, named as menu.0.url is.
func (r *reader) frontMatter(prefix string, node *content.Node) {
	for _, name := range slices.Sorted(maps.Keys(node.Props)) {
		if namespace, _, found := strings.Cut(name, ":"); prefix+name == "title" || found && slices.Contains(ownNamespaces, namespace) {
			continue
		}
		value := strings.Join(node.Props[name].Items, ", ")
		if node.Props[name].Type == content.TypeDate {
			value = strings.ReplaceAll(value, "T00:00:00.000Z", "")
		}
		r.add(Block{Kind: Row, Text: prefix + name + ": " + value, Path: content.ContentName})
	}
	for _, child := range node.Children {
		r.frontMatter(prefix+child.Name+".", child)
	}
}

// isTangled reports whether rendering could take long. The parser's time grows with the square of a
// line's markup, of a paragraph's brackets and of the number of footnotes, and with a table's columns times its lines.
func isTangled(body string) bool {
	const mostWork, mostCells = 50_000_000, 1_000_000
	var work, cells, columns, inline int
	for line := range strings.Lines(body) {
		words := strings.TrimLeft(line, " \t")
		if words == "\n" {
			columns, inline = 0, 0
		}
		markup := len(line) - len(words)
		for _, c := range []byte(words) {
			switch c {
			case '[', ']', '*', '_', '~', '<', '`':
				inline++
				work += inline / 16
				markup++
			case '>', '-', '+', '.', '(', ')':
				markup++
			}
		}
		columns = max(columns, strings.Count(line, "|"))
		work, cells = work+markup*markup, cells+columns
	}
	footnotes := strings.Count(body, "[^")
	return work+footnotes*footnotes/4 > mostWork || cells > mostCells
}

// siteFiles names the files that are published with a site's page or folder.
func (r *reader) siteFiles(at string, parent *content.Node) {
	for _, child := range parent.Children {
		switch name := path.Join(at, child.Name); child.Body().Props[content.SiteFileProp].Text() {
		case content.SiteFolder:
			r.siteFiles(name, child)
		case "":
		default:
			if _, mediaType, _ := child.File(); strings.HasPrefix(mediaType, "image/") {
				r.add(Block{Kind: Image, Text: "goes along", Ref: name, Path: name})
			} else if child.Type == content.AssetType {
				r.add(Block{Kind: Link, Text: "goes along", Ref: name, Path: name})
			}
		}
	}
}
