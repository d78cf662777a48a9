// Package xliff hands the text of a language copy out as XLIFF 1.2, and turns a translation into edits.
// Markup travels as placeholders, and only the page's own comes back, so a translation can add none.
package xliff

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/prose"
)

// The properties that mark a language copy.
const (
	LanguageProp       = "jcr:language"
	SourceLanguageProp = "cq:translationSourceLanguage"
)

// unit is a text to translate.
type unit struct {
	prose.Text
	id     string
	pieces []piece
}

// piece is a run of words, or one of markup. A placeholder's id is its piece's position, from 1.
type piece struct {
	text   string
	markup bool
	closes int // the id of the tag that this one ends
}

func unitsOf(page *content.Node) (units []unit) {
	for _, text := range prose.Texts(page) {
		u := unit{Text: text, id: text.Path + "/" + text.Property, pieces: []piece{{text: text.Value}}}
		if text.Item > 0 {
			u.id += fmt.Sprintf("[%d]", text.Item)
		}
		if text.HTML {
			u.pieces = piecesOf(text.Value)
		}
		if u.words() != "" {
			units = append(units, u)
		}
	}
	return units
}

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
