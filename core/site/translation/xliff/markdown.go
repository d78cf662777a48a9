package xliff

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"

	"github.com/wftui/wftui/core/site/prose"
)

// lineBreak is what stands between two lines of one paragraph, also in a quotation or a list.
var lineBreak = regexp.MustCompile(`^ ?\r?\n[ \t>]*$`)

// cut makes pieces of a passage's words, and of the markup between them. Each piece of markup must follow the
// one before, since Markdown's marks mean something else in another order.
func cut(body string, passage prose.Passage) (pieces []piece) {
	lastMarkup, at, labels := 0, passage.Start, passage.Labels
	addWords := func(raw string) {
		if last := len(pieces) - 1; last >= 0 && !pieces[last].markup {
			pieces[last].text += raw
		} else {
			pieces = append(pieces, piece{text: raw})
		}
	}
	addGap := func(end int) {
		var written strings.Builder
		for ; len(labels) > 0 && labels[0].At <= end; labels = labels[1:] { // a translated text names no definition
			written.WriteString(body[at:labels[0].At] + labels[0].Insert)
			at = labels[0].At
		}
		if gap := written.String() + body[at:end]; lineBreak.MatchString(gap) {
			addWords(" ")
		} else if gap != "" {
			pieces = append(pieces, piece{text: gap, markup: true, closes: lastMarkup})
			lastMarkup = len(pieces)
		}
	}
	for _, run := range passage.Words {
		addGap(run.Start)
		addWords(body[run.Start:run.End])
		at = run.End
	}
	addGap(passage.End)
	for i, p := range pieces {
		if !p.markup {
			pieces[i].text = html.UnescapeString(string(util.UnescapePunctuations([]byte(p.text))))
		}
	}
	return pieces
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
