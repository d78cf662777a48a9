package preview

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/theme"
)

// contextWords is how many unchanged words stay on each side of a change.
const contextWords = 10

// Changes draws what differs from the published revision: the text word by word, then every
// property, since not all that matters is prose.
func Changes(t *theme.Theme, preview api.Preview, width int) draw.Block {
	if moved := preview.SinceOldAddress; moved != nil {
		return draw.Paragraphs(
			draw.Faint("It has been moved, and is still published at "+moved.OldAddress).Wrap(width),
			draw.Section("Text, against what is published", Words(t, moved.Words, width), width),
			sinceOldAddress(t, moved.OldAddress, moved.Differences, width),
			draw.Section("New at this path", Differences(t, preview.Differences, width), width),
		)
	}
	if preview.PublishedRevision == "" {
		return draw.Paragraphs(draw.Faint("It is not published, so all of it is new").Wrap(width), Differences(t, preview.Differences, width))
	}
	return draw.Paragraphs(
		draw.Section("Text, against what is published", Words(t, preview.Words, width), width),
		draw.Section("Every difference from what is published", Differences(t, preview.Differences, width), width),
	).Or("It is the same as what is published")
}

// Words draws a word-level difference, without the long stretches that are the same.
func Words(t *theme.Theme, spans []api.Span, width int) draw.Block {
	if !slices.ContainsFunc(spans, func(span api.Span) bool { return span.Kind != "same" }) {
		return nil
	}
	return markedWords(t, spans, abridged).Wrap(min(width, readingWidth))
}

// markedWords leaves the stretches that are the same to a function.
func markedWords(t *theme.Theme, spans []api.Span, same func(text string, afterChange, beforeChange bool) draw.Line) (line draw.Line) {
	for i, span := range spans {
		switch span.Kind {
		case "added":
			if i > 0 && spans[i-1].Kind == "removed" && strings.TrimRight(spans[i-1].Text, " \n") == spans[i-1].Text {
				line = append(line, draw.Space(1)...) // or 96 and 99 would read as 9699
			}
			line = append(line, marked(t, theme.Added, "{+", span.Text, "+}")...)
		case "removed":
			line = append(line, marked(t, theme.Removed, "[-", span.Text, "-]")...)
		default:
			line = append(line, same(span.Text, i > 0, i < len(spans)-1)...)
		}
	}
	return line
}

// marked adds git's brackets where there is no colour.
func marked(t *theme.Theme, tone theme.Tone, opening, text, closing string) draw.Line {
	if t.Colour {
		return draw.Toned(tone, text)
	}
	return draw.Strong(opening + text + closing)
}

// abridged keeps the words of an unchanged stretch that are near a change.
func abridged(same string, afterChange, beforeChange bool) draw.Line {
	words := wordsOf(same)
	if len(words) <= 3*contextWords {
		return draw.Plain(same)
	}
	line := draw.Faint("… ")
	if afterChange {
		line = draw.Join(draw.Plain(strings.Join(words[:contextWords], "")), line)
	}
	if afterChange && beforeChange {
		line = draw.Join(line, draw.Faint("\n… "))
	}
	if beforeChange {
		line = draw.Join(line, draw.Plain(strings.Join(words[len(words)-contextWords:], "")))
	}
	return line
}

// Differences lists changed nodes and properties.
func Differences(t *theme.Theme, differences []api.Difference, width int) (list draw.Block) {
	glyphs := map[string]draw.Line{"added": draw.Good("+ "), "removed": draw.Bad("− ")}
	for _, d := range differences {
		glyph, known := glyphs[d.Kind]
		if !known {
			glyph = draw.Warn("~ ")
		}
		name, place := d.Property, d.Path
		if name == "" {
			place, name = path.Split(d.Path)
		}
		list = append(list, draw.Hang(glyph, draw.Dotted(draw.Strong(cmp.Or(name, ".")), draw.Faint(d.Kind), draw.Faint(place)), width)...)
		list = append(list, Words(t, between(d.Before, d.After), width-2).Indent(draw.Space(2))...)
	}
	return list
}

// wordsOf cuts text after each space and each line.
func wordsOf(text string) (words []string) {
	for line := range strings.Lines(text) {
		words = append(words, strings.SplitAfter(line, " ")...)
	}
	return words
}

// between compares two values word by word.
func between(before, after string) (spans []api.Span) {
	if added, found := strings.CutPrefix(after, before+" "); found && before != "" { // its last word gains only a space
		return []api.Span{{Kind: "same", Text: before}, {Kind: "added", Text: " " + added}}
	}
	was, is := wordsOf(before), wordsOf(after)
	add := func(kind string, words []string) {
		if text := strings.Join(words, ""); text != "" {
			spans = append(spans, api.Span{Kind: kind, Text: text})
		}
	}
	done := 0
	for _, edit := range lcs.DiffLines(was, is) {
		add("same", was[done:edit.Start])
		add("removed", was[edit.Start:edit.End])
		add("added", is[edit.ReplStart:edit.ReplEnd])
		done = edit.End
	}
	add("same", was[done:])
	return spans
}
