package preview

import (
	"cmp"
	"regexp"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/theme"
)

// Passages draws each passage of a task's text, with its edits marked in place. Revision is the
// task's, and search, which may be nil, finds the words to highlight.
func (r *Reader) Passages(passages []api.Passage, revision string, search *regexp.Regexp, width int) []draw.Block {
	defer r.forgetUndrawn()
	blocks, t := make([]draw.Block, len(passages)), r.session.Theme()
	pictures := map[bool]int{} // by whether they have changed, so that others do not crowd those out
	for i, passage := range passages {
		inner := min(width, readingWidth)
		if passage.Embedded {
			inner -= 2
		}
		if changed := passage.Change != ""; passage.Kind == "image" && passage.Change != api.ChangeRemoved && t.Pictures && pictures[changed] < picturesPerPage {
			pictures[changed]++
			blocks[i] = r.pictures(passage, revision, inner)
		}
		blocks[i] = append(blocks[i], prose(passage.Block, markedText(t, passage, search), markedRef(t, passage), inner)...)
		if passage.Embedded {
			blocks[i] = blocks[i].Indent(draw.Toned(theme.Border, "┊ "))
		}
	}
	return blocks
}

// pictures draws an image, beside the one that it replaces.
func (r *Reader) pictures(passage api.Passage, revision string, width int) draw.Block {
	after, rows := source{path: passage.Picture, revision: revision}, width/8
	if passage.After != nil {
		after = sourceOf(*passage.After)
	}
	if passage.After != nil && passage.Place != nil && passage.After.Path == passage.Place.Document { // the asset itself is reviewed
		rows *= 2
	}
	if passage.Before == nil {
		return r.picture(after, width, rows)
	}
	const gap = 2
	half := (width - gap) / 2
	column := func(label draw.Line, from source) draw.Block {
		return draw.Stack(draw.Block{label.Fit(half)}, r.picture(from, half, rows))
	}
	return draw.Beside(column(draw.Bad("before"), sourceOf(*passage.Before)), draw.Block{draw.Space(gap)}, column(draw.Good("after"), after))
}

func markedText(t *theme.Theme, passage api.Passage, search *regexp.Regexp) draw.Line {
	spans := passage.Words
	if len(spans) == 0 && passage.Text != "" {
		kinds := map[api.ChangeKind]string{api.ChangeNew: "added", api.ChangeRemoved: "removed"}
		spans = []api.Span{{Kind: cmp.Or(kinds[passage.Change], "same"), Text: passage.Text}}
	}
	return markedWords(t, spans, func(same string, _, _ bool) draw.Line { return styled(passage.Block, same) }).Marking(search, theme.Badge)
}

func markedRef(t *theme.Theme, passage api.Passage) draw.Line {
	switch {
	case passage.Ref == "":
		return nil
	case passage.OldRef != "":
		return draw.Join(marked(t, theme.Removed, "[-", passage.OldRef, "-]"), draw.Space(1), marked(t, theme.Added, "{+", passage.Ref, "+}"))
	case passage.Before != nil:
		return draw.Dotted(draw.Faint(passage.Ref), draw.Warn("replaced"))
	default:
		return draw.Faint(passage.Ref)
	}
}

// Rewording draws a text with another in its place, word by word.
func Rewording(t *theme.Theme, before, after string) draw.Line {
	return markedWords(t, between(before, after), abridged)
}
