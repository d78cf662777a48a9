package xliff

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"

	"github.com/wftui/wftui/core/site/prose"
)

// cut makes pieces of a passage's words and titles, and of the markup between them. Each piece of markup must follow the
// one before, since Markdown's marks mean something else in another order.
func cut(body string, passage prose.Passage) (pieces []piece) {
	lastMarkup, at, labels := 0, passage.Start, passage.Labels
	addGap := func(end int) {
		var written strings.Builder
		for ; len(labels) > 0 && labels[0].At <= end; labels = labels[1:] { // a translated text names no definition
			written.WriteString(body[at:labels[0].At] + labels[0].Insert)
			at = labels[0].At
		}
		if gap := written.String() + body[at:end]; gap != "" {
			pieces = append(pieces, piece{text: gap, markup: true, closes: lastMarkup})
			lastMarkup = len(pieces)
		}
	}
	runs := slices.Concat(passage.Words, passage.Titles)
	slices.SortFunc(runs, func(a, b prose.Extent) int { return a.Start - b.Start })
	for _, run := range runs {
		if run.Start < at {
			continue // words that only look like a link's title
		}
		addGap(run.Start)
		words := body[run.Start:run.End]
		if !passage.IsHTML {
			words = string(util.UnescapePunctuations([]byte(prose.Unwrap(words))))
		}
		next := piece{text: html.UnescapeString(words)}
		if _, isTitle := slices.BinarySearchFunc(passage.Titles, run.Start, func(title prose.Extent, start int) int { return title.Start - start }); isTitle {
			next.quote = body[run.Start-1 : run.Start]
		}
		pieces = append(pieces, next)
		at = run.End
	}
	addGap(passage.End)
	return pieces
}
