package assets

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/assets/media"
	"github.com/wftui/wftui/plugins/assets/office"
	"github.com/wftui/wftui/plugins/sdk"
)

type wordArgs struct {
	Parent string `arg:"parent,whole" default:"/content/documents" help:"Pages go below it, in the folders that their documents have"`
}

func (args wordArgs) Validate() error {
	_, err := content.CleanPath(args.Parent)
	return err
}

func wordToPage(_ context.Context, a *asset, args wordArgs) error {
	mediaType, err := a.detect()
	if err != nil {
		return err
	}
	if mediaType != media.DOCX {
		return sdk.Permanent(fmt.Errorf("%s is %s, and this step needs a DOCX", a.path, mediaType))
	}
	return a.withOffice(mediaType, func(document *office.Package) error {
		body, err := document.Body()
		if err != nil {
			return badFile(err)
		}
		images := &subassets{of: a}
		names, err := images.addImages(document, "", body)
		if err == nil {
			err = images.save()
		}
		if err != nil {
			return err
		}
		relative := strings.TrimSuffix(strings.TrimPrefix(a.path, content.AssetRoot+"/"), path.Ext(a.path))
		return a.savePage(path.Join(args.Parent, relative), a.pageOf(body, names))
	})
}

// savePage replaces only a page that was made of the same document.
func (a *asset) savePage(at string, page *content.Node) error {
	switch existing, err := a.job.Node(at); {
	case err != nil:
		return err
	case existing == nil:
		a.job.AddTree(at, page)
	case existing.Child(content.ContentName) == nil || existing.Body().Props[content.SourceDocumentProp].Text() != a.path:
		return sdk.Permanent(fmt.Errorf("%s exists and was not made of this document; move it, or give the step another parent", at))
	default:
		a.job.Remove(content.Join(at, content.ContentName))
		a.job.AddTree(content.Join(at, content.ContentName), page.Body())
	}
	a.job.SetVar("page", at)
	a.job.Comment("Made " + at)
	return nil
}

func (a *asset) pageOf(body []office.Paragraph, imageNames map[string]string) *content.Node {
	var firstHeading string
	if i := slices.IndexFunc(body, func(p office.Paragraph) bool { return p.Heading > 0 }); i >= 0 {
		firstHeading = body[i].Text
	}
	page := content.NewPage(content.Properties{
		content.TitleProp:          content.String(cmp.Or(a.node.Title(), firstHeading, strings.TrimSuffix(a.node.Name, path.Ext(a.path)))),
		content.SourceDocumentProp: content.String(a.path),
	})
	var c components
	for _, paragraph := range body {
		if paragraph.Heading > 0 && paragraph.Text != "" {
			c.add("title", "v3", content.Properties{content.TitleProp: content.String(paragraph.Text), "type": content.String(fmt.Sprintf("h%d", min(6, paragraph.Heading)))})
		} else if paragraph.Text != "" {
			c.prose = append(c.prose, paragraph)
		}
		for _, part := range paragraph.Images {
			c.add("image", "v3", content.Properties{"fileReference": content.String(a.at(subassetsName + "/" + imageNames[part]))})
		}
	}
	c.endText()
	page.Body().Children = []*content.Node{{Name: "root", Type: content.UnstructuredType, Children: c.nodes}}
	return page
}

// components are a page's, with the types of AEM's core components. Neighbouring paragraphs share one.
type components struct {
	nodes     []*content.Node
	prose     []office.Paragraph // not yet in a component
	linkBytes int                // of the addresses so far
}

func (c *components) add(kind, version string, props content.Properties) {
	c.endText()
	props["sling:resourceType"] = content.String(path.Join("core/wcm/components", kind, version, kind))
	c.nodes = append(c.nodes, &content.Node{Name: fmt.Sprintf("%s_%d", kind, len(c.nodes)+1), Type: content.UnstructuredType, Props: props})
}

func (c *components) endText() {
	if len(c.prose) == 0 {
		return
	}
	var markup strings.Builder
	for _, paragraph := range c.prose {
		format := "<p>%s</p>"
		if paragraph.IsItem {
			format = "<ul><li>%s</li></ul>"
		}
		fmt.Fprintf(&markup, format, c.inline(paragraph))
	}
	c.prose = nil
	c.add("text", "v2", content.Properties{"text": content.String(strings.ReplaceAll(markup.String(), "</ul><ul>", "")), "textIsRich": content.String("true")})
}

// maxLinkBytes bounds a page's addresses, since a small document can use a long one without end. Later links are plain text.
const maxLinkBytes = 8 << 20

// inline returns a paragraph's text as HTML, with its links and emphasis.
func (c *components) inline(paragraph office.Paragraph) string {
	spans := paragraph.Spans
	if spans == nil {
		spans = []office.Span{{Text: paragraph.Text}}
	}
	var markup strings.Builder
	for len(spans) > 0 {
		link := spans[0].Link
		var text strings.Builder
		for ; len(spans) > 0 && spans[0].Link == link; spans = spans[1:] {
			text.WriteString(emphasised(spans[0]))
		}
		c.linkBytes += len(link)
		if c.linkBytes <= maxLinkBytes && isWebLink(link) {
			fmt.Fprintf(&markup, `<a href="%s">%s</a>`, html.EscapeString(link), &text)
		} else {
			markup.WriteString(text.String())
		}
	}
	return markup.String()
}

func emphasised(span office.Span) string {
	text := strings.ReplaceAll(html.EscapeString(span.Text), "\n", "<br>")
	if span.Italic {
		text = "<em>" + text + "</em>"
	}
	if span.Bold {
		text = "<strong>" + text + "</strong>"
	}
	return text
}

// isWebLink keeps out scripts, and the files on an author's computer.
func isWebLink(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && slices.Contains([]string{"http", "https", "mailto", "tel"}, parsed.Scheme)
}
