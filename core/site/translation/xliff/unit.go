package xliff

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/prose"
)

// Place names a property, by its node's path from the document.
type Place struct{ Path, Property string }

// syntax is how a text's markup is written.
type syntax int

const (
	plain syntax = iota
	richText
	markdown
	htmlInMarkdown
)

// unit is a text to translate: one item of a property, or one block of a Markdown body.
type unit struct {
	Place
	id         string
	item       int
	whole      string // the item
	start, end int    // of the unit in it
	syntax     syntax
	pieces     []piece
}

func (u unit) value() string { return u.whole[u.start:u.end] }

func (u unit) isBlock() bool { return u.Property == content.MarkdownProp }

// piece is a run of words, or one of markup. A placeholder's id is its piece's position, from 1.
type piece struct {
	text   string
	markup bool
	closes int    // the id of the tag that this one ends
	quote  string // the mark around words that are a link's title
}

// unitsOf returns a page's or a content fragment's texts in order, and none for nil.
func unitsOf(document *content.Node) (units []unit) {
	if document == nil {
		return nil
	}
	listed := map[string]bool{}
	for _, text := range append(fragmentTexts(document), prose.Texts(document)...) {
		u := unit{Place: Place{text.Path, text.Property}, id: text.Path + "/" + text.Property, item: text.Item, whole: text.Value, end: len(text.Value)}
		if text.Item > 0 {
			u.id += fmt.Sprintf("[%d]", text.Item)
		}
		u.pieces = []piece{{text: text.Value}}
		if text.HTML {
			u.syntax, u.pieces = richText, piecesOf(text.Value)
		}
		if u.words() != "" && text.Property != content.MarkdownProp && !listed[u.id] {
			listed[u.id] = true
			units = append(units, u)
		}
	}
	body, number := document.Body().Props[content.MarkdownProp].Text(), 0
	for _, p := range prose.Passages(body) {
		if len(p.Words) == 0 && len(p.Titles) == 1 { // as in a link's definition, which words before it would undo
			p.Extent = p.Titles[0]
		}
		u := unit{Place: Place{content.ContentName, content.MarkdownProp}, whole: body, start: p.Start, end: p.End, syntax: markdown, pieces: cut(body, p)}
		if p.IsHTML {
			u.syntax = htmlInMarkdown
		}
		if u.words() != "" {
			number++
			u.id = fmt.Sprintf("%s/%s#%d", u.Path, u.Property, number)
			units = append(units, u)
		}
	}
	return units
}

// fragmentTexts returns the fields of a content fragment's variations that hold words, and not an address or a tag.
func fragmentTexts(document *content.Node) (texts []prose.Text) {
	const variations = content.ContentName + "/data"
	data := document.Find(variations)
	if data == nil || document.Type != content.AssetType {
		return nil
	}
	for _, variation := range data.Children {
		for _, name := range slices.Sorted(maps.Keys(variation.Props)) {
			field := variation.Props[name]
			for i, item := range field.Items {
				if field.Type == content.TypeString && !strings.ContainsAny(name, ":@") && strings.ContainsFunc(item, unicode.IsLetter) && !addressOrTag.MatchString(item) {
					isHTML := variation.Props[name+"@ContentType"].Text() == "text/html" || prose.LooksLikeHTML(item)
					texts = append(texts, prose.Text{Path: variations + "/" + variation.Name, Property: name, Item: i, Value: item, HTML: isHTML})
				}
			}
		}
	}
	return texts
}

var addressOrTag = regexp.MustCompile(`^(/|[\w-]+:\S+$)`)

// piecesOf keeps a script or a style sheet in one piece with its tags, so that no words can be put inside.
func piecesOf(markup string) (pieces []piece) {
	open, inCode := map[string][]int{}, false
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		next := piece{text: string(tokens.Raw()), markup: true}
		token := tokens.Token()
		switch starts := open[token.Data]; {
		case inCode:
			pieces[len(pieces)-1].text += next.text
			inCode = token.Type != html.EndTagToken
			continue
		case token.Type == html.TextToken:
			next = piece{text: token.Data}
		case token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken:
			open[token.Data], inCode = append(starts, len(pieces)+1), token.Data == "script" || token.Data == "style"
		case token.Type == html.EndTagToken && len(starts) > 0:
			next.closes, open[token.Data] = starts[len(starts)-1], starts[:len(starts)-1]
		}
		pieces = append(pieces, next)
	}
	return pieces
}

func (u unit) words() string {
	var words strings.Builder
	for _, p := range u.pieces {
		if !p.markup {
			words.WriteString(p.text)
		}
	}
	return visible(words.String())
}

// visible leaves out what XML cannot carry, and the white space that tools rearrange.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || !unicode.IsGraphic(r) || r == unicode.ReplacementChar {
			return -1
		}
		return r
	}, text)
}
