package prose

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/clipperhouse/uax29/v2/words"
	"github.com/sergi/go-diff/diffmatchpatch"
)

// SpanKind says which of two versions holds a span.
type SpanKind string

// The kinds of span.
const (
	Same    SpanKind = "same"
	Added   SpanKind = "added"
	Removed SpanKind = "removed"
)

// Span is a run of words. The Same and Removed spans make up the old text, the Same and Added ones the new.
type Span struct {
	Kind SpanKind
	Text string
}

// diffTimeout bounds the search for the smallest difference. Past it the result is coarser, but still true.
const diffTimeout = 500 * time.Millisecond

var spanKinds = map[diffmatchpatch.Operation]SpanKind{
	diffmatchpatch.DiffEqual: Same, diffmatchpatch.DiffInsert: Added, diffmatchpatch.DiffDelete: Removed,
}

// WordDiff compares two versions word by word, with each block on a line of its own.
func WordDiff(before, after []Block) []Span { return Words(plainText(before), plainText(after)) }

// Words compares two texts word by word.
func Words(was, is string) []Span { return compareWords(was, is, true) }

// compareWords with joined makes one of the changes that only a space or a stray word separates.
func compareWords(was, is string, joined bool) []Span {
	known := vocabulary{symbols: map[string]rune{}, words: map[rune]string{}}
	a, b := known.encode(was), known.encode(is)
	if known.next > unicode.MaxRune {
		return []Span{{Removed, was}, {Added, is}}
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = diffTimeout
	diffs := differ.DiffMainRunes(a, b, false)
	if joined {
		diffs = differ.DiffCleanupSemantic(diffs)
	}
	var spans []Span
	for _, diff := range diffs {
		if diff.Text != "" {
			spans = append(spans, Span{spanKinds[diff.Type], known.decode(diff.Text)})
		}
	}
	return spans
}

// plainText includes what images and links point to, since changing that changes the page.
func plainText(blocks []Block) string {
	lines := make([]string, len(blocks))
	for i, block := range blocks {
		if lines[i] = block.Text; block.Ref != "" {
			lines[i] = strings.TrimSpace(block.Text + " [" + string(block.Kind) + " " + block.Ref + "]")
		}
	}
	return strings.Join(lines, "\n")
}

// vocabulary stands one rune in for each word, because the library compares runes.
type vocabulary struct {
	symbols map[string]rune
	words   map[rune]string
	next    rune
}

func (v *vocabulary) encode(text string) (symbols []rune) {
	for segments := words.FromString(text); segments.Next(); {
		w := segments.Value()
		if _, ok := v.symbols[w]; !ok {
			for v.next++; utf16.IsSurrogate(v.next) || v.next == unicode.ReplacementChar; { // these do not survive in a string
				v.next++
			}
			v.symbols[w], v.words[v.next] = v.next, w
		}
		symbols = append(symbols, v.symbols[w])
	}
	return symbols
}

func (v *vocabulary) decode(symbols string) string {
	var text strings.Builder
	for _, symbol := range symbols {
		text.WriteString(v.words[symbol])
	}
	return text.String()
}
