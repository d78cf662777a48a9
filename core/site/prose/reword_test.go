package prose_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/prose"
)

func TestRewordingKeepsMarkup(t *testing.T) {
	for _, c := range []struct{ name, property, source, was, wording, want string }{
		{"a word in bold", "text", `<p>A pass is <b>$49</b> a year.</p>`, "A pass", "A pass is $59 a year.", `<p>A pass is <b>$59</b> a year.</p>`},
		{"around a link", "text", `<p>Se <a href="/see">the fares</a> here</p>`, "Se the", "See the fares over here", `<p>See <a href="/see">the fares</a> over here</p>`},
		{"not in an attribute", "text", `<p><a href="/fares">fares</a> now</p>`, "fares now", "prices now", `<p><a href="/fares">prices</a> now</p>`},
		{"typed markup stays text", "text", `<p>Fish &amp; chips</p>`, "Fish", "Fish & <i>peas</i>", `<p>Fish &amp; &lt;i&gt;peas&lt;/i&gt;</p>`},
		{"emptied markup goes", "text", `<p>A <em>very</em> big ship</p>`, "A very", "A big ship", `<p>A big ship</p>`},
		{"a line break stays", "text", "<p>One<br>\ntwo</p>", "One", "One three", "<p>One<br>\nthree</p>"},
		{"a whole paragraph goes", "text", `<p>One</p><p>Two <b>more</b></p>`, "Two", "", `<p>One</p>`},
		{"words in front", "text", `<p>One</p><p>Two</p>`, "Two", "And Two", `<p>One</p><p>And Two</p>`},
		{"plain text", "text", "Café one\n\nCafé two", "Café two", "Café & bar two", "Café one\n\nCafé & bar two"},
		{"Markdown", content.MarkdownProp, "A **pas** is\r\n[here](/pas).\r\n", "A pas", "A pass is there.", "A **pass** is\r\n[there](/pas).\r\n"},
		{"typed Markdown stays text", content.MarkdownProp, "Say it\n", "Say", "Say *it* <b>", "Say \\*it* \\<b>\n"},
		{"an item goes", content.MarkdownProp, "- one\n- two\n- three\n", "two", "", "- one\n- three\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			props := content.Properties{c.property: content.String(c.source)}
			if c.property == content.MarkdownProp {
				props[content.SiteFileProp] = content.String("page.md")
			}
			page := content.NewPage(props)
			position := slices.IndexFunc(prose.Blocks(page), func(b prose.Block) bool { return strings.HasPrefix(b.Text, c.was) })
			edit, err := prose.Reword(page, position, c.wording)
			if got := edit.Props[c.property].Text(); err != nil || got != c.want {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestOfTwoEqualParagraphsOnlyTheOneMeantIsReworded(t *testing.T) {
	edit, err := prose.Reword(content.NewPage(content.Properties{"text": content.String("<p>Book now</p><p>Book now</p>")}), 1, "Book today")
	if got := edit.Props["text"].Text(); err != nil || got != "<p>Book now</p><p>Book today</p>" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestABlockIsFollowedThroughEdits(t *testing.T) {
	paragraphs := func(texts ...string) (blocks []prose.Block) {
		for _, text := range texts {
			blocks = append(blocks, prose.Block{Kind: prose.Paragraph, Text: text})
		}
		return blocks
	}
	before := paragraphs("Moved away", "Welcome aboard", "Stays", "A pass costs $49 a year", "Dogs travel free", "The end")
	after := paragraphs("Welcome aboard", "Stays", "News of the week", "A pass costs $490 a year", "The end", "Moved away")
	for position, want := range []int{5, 0, 1, 3, prose.Absent, 4} {
		if got := prose.Follow(before, after, position); got != want {
			t.Errorf("%q is followed to %d, want %d", before[position].Text, got, want)
		}
	}
}
