package xliff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
)

// lineBreak is what stands between two lines of one paragraph, also in a quotation or a list.
var lineBreak = regexp.MustCompile(`^ ?\r?\n[ \t>]*$`)

// block is a paragraph, a heading, a table's cell or a stretch of HTML, as a range of the body.
type block struct {
	start, end int
	syntax     syntax
	pieces     []piece
}

// blocksOf cuts a Markdown body into the blocks that have words. All between them stays as it is.
func blocksOf(body string) (blocks []block) {
	masked := maskExtensions(body)
	reader := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithParserOptions(parser.WithAttribute()))
	_ = ast.Walk(reader.Parser().Parse(text.NewReader([]byte(masked))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || node.Type() != ast.TypeBlock || node.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		lines := node.Lines()
		b := block{start: lines.At(0).Start, end: lines.At(lines.Len() - 1).Stop, syntax: markdown}
		b.end = b.start + len(strings.TrimRight(body[b.start:b.end], " \t\r\n"))
		switch {
		case node.Kind() == ast.KindHTMLBlock && node.Parent().Kind() != ast.KindBlockquote:
			b.syntax = htmlInMarkdown
			b.cut(body, unmasked(masked, wordsInHTML(masked, b.start, b.end)))
		case node.FirstChild() != nil && node.FirstChild().Type() == ast.TypeInline:
			b.cut(body, unmasked(masked, wordsIn(node)))
		default:
			return ast.WalkContinue, nil
		}
		blocks = append(blocks, b)
		return ast.WalkSkipChildren, nil
	})
	return blocks
}

// wordsInHTML returns where the words of a stretch of HTML stand.
func wordsInHTML(body string, start, end int) (words []text.Segment) {
	inCode := 0
	for tokens := html.NewTokenizer(strings.NewReader(body[start:end])); tokens.Next() != html.ErrorToken; {
		run := text.NewSegment(start, start+len(tokens.Raw()))
		start = run.Stop
		token := tokens.Token()
		isCode := slices.Contains([]string{"script", "style", "pre", "code"}, token.Data)
		switch raw := body[run.Start:run.Stop]; {
		case token.Type == html.StartTagToken && isCode:
			inCode++
		case token.Type == html.EndTagToken && isCode:
			inCode = max(0, inCode-1)
		case token.Type == html.TextToken && inCode == 0 && strings.TrimSpace(raw) != "":
			words = append(words, run)
		}
	}
	return words
}

// wordsIn returns where a block's words stand.
func wordsIn(block ast.Node) (words []text.Segment) {
	for node := block.FirstChild(); node != nil; node = node.NextSibling() {
		if run, isText := node.(*ast.Text); isText {
			words = append(words, run.Segment)
		} else if node.Kind() != ast.KindCodeSpan {
			words = append(words, wordsIn(node)...)
		}
	}
	return words
}

// cut makes pieces of the words, and of the markup between them. Each piece of markup must follow the
// one before, since Markdown's marks mean something else in another order.
func (b *block) cut(body string, words []text.Segment) {
	lastMarkup, at := 0, b.start
	addWords := func(raw string) {
		if last := len(b.pieces) - 1; last >= 0 && !b.pieces[last].markup {
			b.pieces[last].text += raw
		} else {
			b.pieces = append(b.pieces, piece{text: raw})
		}
	}
	addGap := func(gap string) {
		if lineBreak.MatchString(gap) {
			addWords(" ")
		} else if gap != "" {
			b.pieces = append(b.pieces, piece{text: gap, markup: true, closes: lastMarkup})
			lastMarkup = len(b.pieces)
		}
	}
	for _, run := range words {
		if stop := min(run.Stop, b.end); run.Start >= at && run.Start < stop {
			addGap(body[at:run.Start])
			addWords(body[run.Start:stop])
			at = stop
		}
	}
	addGap(body[at:b.end])
	for i, p := range b.pieces {
		if !p.markup {
			b.pieces[i].text = html.UnescapeString(string(util.UnescapePunctuations([]byte(p.text))))
		}
	}
}

var (
	markdownEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "`", "\\`", "~", `\~`, "|", `\|`,
		"<", "&lt;", "{", "&#123;", "\r", "", "\n", " ")
	// htmlInMarkdownEscaper also keeps out a template, and the blank line that would end the HTML.
	htmlInMarkdownEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "{", "&#123;", "\r", "", "\n", " ")
	entityStart           = regexp.MustCompile(`&(#?\w+;)`)
	// blockStart is what would begin a heading, a list or a quotation.
	blockStart = regexp.MustCompile(`^(\d*)([#>+=.)-])`)
)

// escapeMarkdown keeps a translator's words from becoming markup or a template.
func escapeMarkdown(words string) string {
	return markdownEscaper.Replace(entityStart.ReplaceAllString(words, "&amp;$1"))
}

func escapeBlockStart(block string) string {
	return blockStart.ReplaceAllString(strings.TrimSpace(block), `$1\$2`)
}
