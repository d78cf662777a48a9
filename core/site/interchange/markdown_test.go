package interchange_test

import (
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
)

// pageOf imports one Markdown file.
func pageOf(t tester, written string) *content.Node {
	t.Helper()
	return read(t, written, "a.md", "/site").Root.Child("a")
}

func TestFrontMatterBecomesTheSamePropertiesHoweverItIsSaved(t *testing.T) {
	const yaml = "---\ntitle: Café\nweight: 3\nratio: 0.5\ndraft: true\ndate: 2027-03-01\ntags: [a, 1]\nmenu:\n  - name: Top\n---\nBody\n"
	const toml = "+++\ntitle = 'Café'\nweight = 3\nratio = 0.5\ndraft = true\ndate = 2027-03-01\ntags = ['a', 1]\n[[menu]]\nname = 'Top'\n+++\nBody\n"
	date, err := content.Parse(content.TypeDate, "2027-03-01")
	check(t, err)
	want := &content.Node{Name: content.ContentName, Type: content.PageContentType, Props: content.Properties{
		"title": content.String("Café"), "weight": content.Long(3), "ratio": content.Double(0.5), "draft": content.Boolean(true),
		"date": date, "tags": content.Strings("a", "1"),
	}, Children: []*content.Node{{Name: "menu", Type: content.UnstructuredType, Children: []*content.Node{
		{Name: "0", Type: content.UnstructuredType, Props: content.Properties{"name": content.String("Top")}},
	}}}}
	for _, written := range []string{
		yaml, toml, "\ufeff" + yaml, "\n\n" + toml,
		strings.ReplaceAll(yaml, "\n", "\r\n"), strings.ReplaceAll(toml, "\n", "\r"), strings.ReplaceAll(yaml, "\n", " \n"),
		strings.Replace(yaml, "---\nBody", "...\nBody", 1), strings.TrimSuffix(yaml, "\nBody\n"),
		strings.Replace(yaml, "2027-03-01", "2027-03-01 00:00:00 +0000", 1),
		strings.Replace(yaml, "title:", "empty:\nsite:body: x\njcr:primaryType: y\na/b: z\ntitle:", 1),
	} {
		page := pageOf(t, written)
		if published, err := interchange.Markdown(page); published != written || err != nil {
			t.Errorf("%q came back as %q: %v", written, published, err)
		}
		maps.DeleteFunc(page.Body().Props, func(name string, _ content.Value) bool { return strings.HasPrefix(name, "site:") })
		wantSameTree(t, want, page.Body())
	}
}

func TestJSONFrontMatterEndsWithItsObject(t *testing.T) {
	props := pageOf(t, "\ufeff{\r\n\"title\": \"A }\", \"weight\": 3, \"ratio\": 0.5, \"draft\": true\r\n}\r\nBody").Body().Props
	for name, want := range (content.Properties{
		"title": content.String("A }"), "weight": content.Long(3), "ratio": content.Double(0.5), "draft": content.Boolean(true),
		content.MarkdownProp: content.String("Body"),
	}) {
		if !props[name].Equal(want) {
			t.Errorf("%s is %v, want %v", name, props[name], want)
		}
	}
	for _, body := range []string{`{{< note "a" >}}`, "{% include a %}"} {
		if got := pageOf(t, body).Body().Props[content.MarkdownProp].Text(); got != body {
			t.Errorf("the body %q became %q", body, got)
		}
	}
}

func TestWhateverIsImportedComesBackByteForByte(t *testing.T) {
	pieces := []string{"---", "+++", "...", "\n", "\n", "\r\n", "\r", " ", "\ufeff", "a: 1", "b = 2", "c: [x, {y: ~}]", "d: .nan", "e: {}", "# é", "- x"}
	rapid.Check(t, func(t *rapid.T) {
		written := rapid.SampledFrom([]string{"", "---\n", "+++\n", `{"a": [1e999, {}]}`}).Draw(t, "opening") + strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		if pageOf(t, written) == nil {
			return // it has become an asset
		}
		if published, err := interchange.Markdown(pageOf(t, written)); published != written || err != nil {
			t.Fatalf("%q came back as %q: %v", written, published, err)
		}
	})
}

func TestTheWorkspacesOwnPropertiesStayOutOfTheFile(t *testing.T) {
	for written, want := range map[string]string{
		"---\ntitle: Old\ntitle: Older\n---\nBody": "---\ntitle: Old\ntitle: New\n---\nBody",
		"\ufeffBody": "\ufeff---\ntitle: New\n---\nBody",
	} {
		page := pageOf(t, written)
		props := page.Body().Props
		props[content.TitleProp], props["cq:tags"] = content.String("New"), content.Strings("ours")
		if got, err := interchange.Markdown(page); got != want || err != nil {
			t.Errorf("%q became %q, want %q: %v", written, got, want, err)
		}
	}
}
