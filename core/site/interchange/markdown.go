package interchange

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"unicode/utf8"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange/frontmatter"
	"github.com/wftui/wftui/core/text"
)

// readMarkdown returns the page that a file becomes at a path. A file whose front matter cannot be read becomes
// a page without properties. A template, and what is no text of ours, becomes no page at all.
func readMarkdown(f *file, at string) (*document, error) {
	if err := f.findSize(); err != nil {
		return nil, err
	}
	if f.size > maxMarkdownBytes {
		return &document{unreadable: f.invalid(fmt.Errorf("a page may have %d MiB of Markdown at most", maxMarkdownBytes>>20))}, nil
	}
	bytes, err := f.readAll(nil)
	if err != nil {
		return nil, err
	}
	written := string(bytes)
	if err := checkUTF8(f, written); err != nil {
		return &document{unreadable: err}, nil
	}
	read := &document{}
	block, body := frontmatter.Split(written)
	node, mistake := block.Node()
	if mistake != nil {
		if read.unreadable = f.invalidAt(mistake.Line, mistake); block.IsTemplate() {
			return read, nil
		}
		node = &content.Node{Name: content.ContentName, Props: content.Properties{content.UnreadableProp: content.String(mistake.Error())}}
	}
	node.Type = content.PageContentType
	if block.String() != "" {
		node.Props[content.FrontMatterProp] = content.String(block.String())
	}
	node.Props[content.MarkdownProp] = content.String(body)
	node.Props[content.SiteFileProp] = content.String(content.Name(f.name))
	node.Props[content.ImportedProp] = content.String(sumOf(bytes))
	read.root = &content.Node{Name: content.Name(at), Type: content.PageType, Children: []*content.Node{node}}
	return read, nil
}

// checkUTF8 fails for other encodings, which could not be both read as text and published byte for byte.
func checkUTF8(f *file, written string) error {
	if strings.HasPrefix(written, "\xff\xfe") || strings.HasPrefix(written, "\xfe\xff") {
		return f.invalid(errors.New("it is saved as UTF-16, and a page must be UTF-8"))
	}
	at := strings.IndexByte(written, 0)
	if !utf8.ValidString(written) {
		at = firstInvalidByte(written)
	}
	if at < 0 {
		return nil
	}
	return f.invalidAt(1+strings.Count(text.UnixLines(written[:at]), "\n"), fmt.Errorf("the byte 0x%02x is not UTF-8 text, which a page must be", written[at]))
}

// Markdown returns the file of a page that came from one. Only the lines of edited properties are
// written anew, so an unedited page gives the bytes that were imported.
func Markdown(page *content.Node) (string, error) {
	now := *page.Body()
	if title, ok := now.Props[content.TitleProp]; ok { // which is then the title that reviewers saw
		now.Props = maps.Clone(now.Props)
		now.Props["title"] = title
	}
	block, _ := frontmatter.Split(now.Props[content.FrontMatterProp].Text())
	block, err := block.Edited(&now)
	if err != nil {
		return "", err
	}
	return block.Before(now.Props[content.MarkdownProp].Text()), nil
}
