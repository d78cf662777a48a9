package prose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
)

// notation is how a property writes its text.
type notation int

const (
	inPlainText notation = iota
	inHTML
	inMarkdown
)

// letter is a character that a reader sees, with the bytes of the source that write it.
type letter struct {
	char   rune
	source []Extent // several for a run of white space, which reads as one space
}

// letters is the text of a source without its markup.
type letters []letter

func (l *letters) add(char rune, start, end int) {
	if !unicode.IsSpace(char) {
		*l = append(*l, letter{char, []Extent{{start, end}}})
	} else if last := len(*l) - 1; last >= 0 && (*l)[last].char == ' ' {
		(*l)[last].source = append((*l)[last].source, Extent{start, end})
	} else {
		*l = append(*l, letter{' ', []Extent{{start, end}}})
	}
}

var entity = regexp.MustCompile(`^&#?\w{1,32};`)

// read adds a stretch of a source that has no markup, but may have escapes.
func (l *letters) read(source string, from, to int, in notation) {
	for from < to {
		rest := source[from:to]
		char, size := utf8.DecodeRuneInString(rest)
		switch {
		case char == '&' && in != inPlainText:
			if written := entity.FindString(rest); html.UnescapeString(written) != written {
				char, _ = utf8.DecodeRuneInString(html.UnescapeString(written))
				size = len(written)
			}
		case char == '\\' && in == inMarkdown && len(rest) > 1 && util.IsPunct(rest[1]):
			char, size = rune(rest[1]), 2
		}
		l.add(char, from, from+size)
		from += size
	}
}

func (n notation) letters(source string) (found letters) {
	switch n {
	case inHTML:
		return htmlLetters(source)
	case inMarkdown:
		return markdownLetters(source)
	default:
		found.read(source, 0, len(source), n)
		return found
	}
}

func htmlLetters(source string) (found letters) {
	tokens := html.NewTokenizer(strings.NewReader(source))
	for start := 0; ; {
		kind := tokens.Next()
		end := start + len(tokens.Raw())
		if kind == html.ErrorToken {
			return found
		} else if kind == html.TextToken {
			found.read(source, start, end, inHTML)
		} else if tag, _ := tokens.TagName(); string(tag) == "br" {
			found.add(' ', start, end)
		} else if slices.Contains(blockTags, string(tag)) {
			found.add(boundary, start, start)
		}
		start = end
	}
}

// boundary stands between two blocks, so that no words are found across them.
const boundary = 0

func markdownLetters(source string) (found letters) {
	_ = ast.Walk(markdown.Parser().Parse(text.NewReader([]byte(source))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		words, isText := node.(*ast.Text)
		switch {
		case node.Type() == ast.TypeBlock:
			found.add(boundary, 0, 0)
		case isText && entering:
			end, in := words.Segment.Stop, inMarkdown
			if words.IsRaw() {
				in = inPlainText
			}
			found.read(source, words.Segment.Start, end, in)
			if words.SoftLineBreak() || words.HardLineBreak() {
				found.add(' ', end, end+strings.IndexByte(source[end:], '\n')+1)
			}
		}
		return ast.WalkContinue, nil
	})
	return found
}

var (
	htmlEscapes  = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	rawMarkup    = regexp.MustCompile(`[<{]`) // reads the same escaped or not, but a site would run it
	markdownMark = regexp.MustCompile("[<{\\\\`*_~&#>|!+.)\\[\\]-]")
)

// spellings returns the ways to write typed words so that they stay words, the plainest first.
func (n notation) spellings(words string) []string {
	switch n {
	case inHTML:
		return []string{htmlEscapes.Replace(words)}
	case inMarkdown: // the last is for inline code, which has no escapes
		return slices.Compact([]string{rawMarkup.ReplaceAllString(words, `\$0`), markdownMark.ReplaceAllString(words, `\$0`), words})
	default:
		return []string{words}
	}
}

// wrappers match the markup on both sides of words that is no use without them.
var wrappers = map[notation][][2]*regexp.Regexp{
	inHTML: {{regexp.MustCompile(`(?i)<(a|b|i|u|em|strong|span|p|li|h[1-6])(\s[^<>]*)?>$`), regexp.MustCompile(`^</\w+>`)}},
	inMarkdown: {
		{regexp.MustCompile(`\*$`), regexp.MustCompile(`^\*`)},
		{regexp.MustCompile(`_$`), regexp.MustCompile(`^_`)},
		{regexp.MustCompile("`$"), regexp.MustCompile("^`")},
		{regexp.MustCompile(`\[$`), regexp.MustCompile(`^\]\([^)]*\)`)},
		{regexp.MustCompile(`\n *([-*+]|\d+\.|#+) +$`), regexp.MustCompile(`^\r?\n`)},
	},
}

// closeGap joins what stood around removed words, without the markup that they leave empty.
func (n notation) closeGap(before, after string) string {
	const longestOpening = 2000
	for _, wrapper := range wrappers[n] {
		opening, closing := wrapper[0].FindString(before[max(0, len(before)-longestOpening):]), wrapper[1].FindString(after)
		if opening == "" || closing == "" {
			continue
		}
		if opening[0] == '\n' { // it ends the line before
			opening = opening[1:]
		}
		return n.closeGap(strings.TrimSuffix(before, opening), after[len(closing):])
	}
	return before + after
}
