package prose_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/prose"
)

func TestMarkdownReadsAsItIsRendered(t *testing.T) {
	const body = "Some *very* ~~old~~\r\n[words](/more).\r\n\r\n3. three\r\n   - [x] done\r\n4. four\r\n\r\n" +
		"```go\r\nif a {\r\n  b()\r\n}\r\n```\r\n\r\n| A | B |\r\n|---|---|\r\n| 1 | 2 |\r\n\r\n<script src=\"x.js\"></script>\r\n\r\nA <!-- b --> {{<c d=\"e\">}}"
	page := content.NewPage(content.Properties{
		content.SiteFileProp: content.String("index.md"), content.MarkdownProp: content.String(body),
		"title": content.String("Title"), "draft": content.Boolean(true),
	})
	page.Body().Children = []*content.Node{{Name: "params", Props: content.Properties{"og:url": content.String("/there")}}}
	picture := content.NewAsset(content.Properties{content.SiteFileProp: content.String("a.png")}, nil)
	picture.Name, page.Children = "a.png", append(page.Children, picture)
	var got []string
	for _, b := range prose.Blocks(page) {
		got = append(got, fmt.Sprintf("%s %d %d %s%s", b.Kind, b.Level, b.Number, b.Text, b.Ref))
	}
	want := []string{
		"heading 1 0 Title", "row 0 0 draft: true", "row 0 0 params.og:url: /there", "paragraph 0 0 Some very ~~old~~ words.", "link 0 0 words/more",
		"item 1 3 three", "item 2 0 [x] done", "item 1 4 four", "code 0 0 if a {\n  b()\n}", "row 0 0 A | B", "row 0 0 1 | 2",
		`code 0 0 <script src="x.js"></script>`, `paragraph 0 0 A <!-- b --> {{<c d="e">}}`, "link 0 0 goes alonga.png",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTangledMarkdownIsShownAsItIsWritten(t *testing.T) {
	for _, body := range []string{strings.Repeat(">", 100_000), strings.Repeat("[a](\n", 100_000), strings.Repeat("|a", 2000) + strings.Repeat("\nx", 2000)} {
		blocks := prose.Blocks(content.NewPage(content.Properties{content.SiteFileProp: content.String("a.md"), content.MarkdownProp: content.String(body)}))
		if len(blocks) != 1 || blocks[0].Kind != prose.Code || blocks[0].Text != body {
			t.Errorf("%.10q… gave %d blocks", body, len(blocks))
		}
	}
}

func TestShortcodesAndLiquidShowAsWritten(t *testing.T) {
	for body, want := range map[string]string{
		`*a* {{< figure title="*x* &amp; \_" >}} *b*`: `a {{< figure title="*x* &amp; \_" >}} b`,
		"{{% note\n  by=\"_me_\" %}}*a*":              `{{% note by="_me_" %}}a`,
		"{% include __a__ %} {{ `b` }}":               "{% include __a__ %} {{ `b` }}",
		"{{ *a*\nb {{ *c* }} {":                       "{{ a b {{ *c* }} {",
	} {
		blocks := prose.Blocks(content.NewPage(content.Properties{content.SiteFileProp: content.String("a.md"), content.MarkdownProp: content.String(body)}))
		if len(blocks) != 1 || blocks[0].Text != want {
			t.Errorf("%q gave %+v", body, blocks)
		}
	}
}
