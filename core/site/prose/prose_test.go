package prose_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/site/prose"
)

func tree(t *testing.T, json string) *content.Node {
	p, err := interchange.Read(strings.NewReader(json), int64(len(json)), interchange.Options{To: "/sample"})
	if err != nil {
		t.Fatal(err)
	}
	return p.Root
}

func wantBlocks(t *testing.T, root *content.Node, want ...string) {
	t.Helper()
	var got []string
	for _, b := range prose.Blocks(root) {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s%d %s %s", b.Kind, b.Level, b.Text, b.Ref)))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("blocks differ (-want +got):\n%s", diff)
	}
}

func TestAPageReadsInDocumentOrder(t *testing.T) {
	page := tree(t, `{"jcr:primaryType": "cq:Page", "jcr:content": {
		"jcr:title": "Harbour walks", "jcr:description": "Three short routes.", "cq:template": "/conf/page",
		"root": {
			"title": {"sling:resourceType": "site/title", "jcr:title": "North pier", "type": "h3"},
			"photo": {"sling:resourceType": "site/image", "fileReference": "/content/dam/pier.jpg", "alt": "A pier", "jcr:title": "At dawn"},
			"plain": {"sling:resourceType": "site/text", "text": "a < b\r\n\r\nsecond"},
			"tab": {"sling:resourceType": "site/container", "jcr:title": "Item 1", "cq:panelTitle": "Maps",
				"teaser": {"sling:resourceType": "site/teaser", "pretitle": "New", "jcr:title": "The map",
				"fileReference": "/content/dam/map.pdf", "actions": {"item0": {"text": "Open", "link": "/content/map"}}}},
			"own": {"sling:resourceType": "site/notice", "smallPrint": "<p>Tides vary.</p>"},
			"button": {"sling:resourceType": "site/button", "jcr:title": "Book", "link": "/content/book"}}},
		"child": {"jcr:primaryType": "cq:Page", "jcr:content": {"jcr:title": "Another page"}}}`)
	wantBlocks(t, page,
		"heading1 Harbour walks", "paragraph0 Three short routes.", "heading3 North pier",
		"image0 A pier /content/dam/pier.jpg", "paragraph0 At dawn", "paragraph0 a < b", "paragraph0 second",
		"heading2 Maps", "paragraph0 New", "heading2 The map", "link0  /content/dam/map.pdf", "link0 Open /content/map",
		"paragraph0 Tides vary.", "link0 Book /content/book")
	if got := prose.Blocks(page)[2].Path; got != "jcr:content/root/title" {
		t.Errorf("the heading is at %q", got)
	}
}

func TestRichText(t *testing.T) {
	markup := "<h2>Fish &amp; chips</h2><p>Very<b> fresh</b>,\r\n see <a href='/menu'>the menu</a>.<br>Daily</p><p>&nbsp;</p>" +
		"<ul><li>Cod<ol><li>Large</ol><li><p>Plaice</p></ul><blockquote><p>Good</blockquote><style>p {}</style>" +
		"<table><tr><td>Mon<td>Shut</table><img src=/a.png alt=Plate><script src=/x.js></script></a></div>End"
	wantBlocks(t, &content.Node{Props: content.Properties{"text": content.String(markup)}},
		"heading2 Fish & chips", "paragraph0 Very fresh, see the menu.\nDaily", "link0 the menu /menu",
		"item1 Cod", "item2 Large", "item1 Plaice", "quote0 Good", "row0 Mon | Shut",
		"image0 Plate /a.png", "link0 embedded script /x.js", "paragraph0 End")
}

func TestAssets(t *testing.T) {
	wantBlocks(t, tree(t, `{"jcr:primaryType": "dam:Asset", "jcr:content": {"jcr:title": "Tour", "data": {"master": {
		"price": 12, "photo": "/content/dam/boat.png", "main": "<p>By boat.</p>", "main@ContentType": "text/html"}}}}`),
		"heading1 Tour", "image0 photo /content/dam/boat.png", "item1 price: 12", "paragraph0 By boat.")

	photo := tree(t, `{"jcr:primaryType": "dam:Asset", "jcr:content": {
		"metadata": {"dc:title": ["Boat"], "dc:description": "Moored", "tiff:Make": "x"}, "renditions": {}}}`)
	photo.Find("jcr:content/renditions").Children = []*content.Node{content.NewFile("original", content.Binary{Hash: "aa"}, "image/png")}
	wantBlocks(t, photo, "heading1 Boat", "paragraph0 Moored", "image0 sample")
	wantBlocks(t, nil)
}

func TestWordDiffMarksWholeWordsAndChangedTargets(t *testing.T) {
	version := func(text, image string) []prose.Block {
		return []prose.Block{{Kind: prose.Paragraph, Text: text}, {Kind: prose.Image, Ref: image}}
	}
	got := prose.WordDiff(version("We open on Monday morning, at nine.", "/dam/old"), version("We open on Sunday night, at nine.", "/dam/new"))
	want := []prose.Span{
		{Kind: prose.Same, Text: "We open on "}, {Kind: prose.Removed, Text: "Monday morning"}, {Kind: prose.Added, Text: "Sunday night"},
		{Kind: prose.Same, Text: ", at nine.\n[image /dam/"}, {Kind: prose.Removed, Text: "old"}, {Kind: prose.Added, Text: "new"},
		{Kind: prose.Same, Text: "]"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("spans differ (-want +got):\n%s", diff)
	}
}

func TestWordDiffSpellsOutBothVersions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sample := func(words, distinct int) string {
		var text strings.Builder
		for range words {
			text.WriteString("w" + strconv.Itoa(random.IntN(distinct)) + " ")
		}
		return text.String()
	}
	verify := func(before, after string) {
		var was, is strings.Builder
		for _, span := range prose.WordDiff([]prose.Block{{Text: before}}, []prose.Block{{Text: after}}) {
			if span.Kind != prose.Added {
				was.WriteString(span.Text)
			}
			if span.Kind != prose.Removed {
				is.WriteString(span.Text)
			}
		}
		if was.String() != before || is.String() != after {
			t.Fatalf("the spans do not spell %.200q and %.200q", before, after)
		}
	}
	for range 500 {
		shared := sample(200, 1000) // so that later words get symbols of several bytes
		verify(shared+sample(random.IntN(30), 8), shared+sample(random.IntN(30), 8))
	}
	verify(sample(50_000, 1<<30), sample(50_000, 1<<30)) // more words than there are runes below the surrogates
}
