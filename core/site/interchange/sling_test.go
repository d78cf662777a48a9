package interchange_test

import (
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
)

func TestSlingJSONKeepsOrderAndTypes(t *testing.T) {
	p := read(t, "\ufeff"+`{"z": {}, "jcr:primaryType": "cq:Page", "a": {"jcr:primaryType": "nt:resource", ":jcr:data": 12},
		"created": "Thu Aug 07 2014 16:32:59 GMT+0200", "day": "2014-08-07", "gone": null, "none": [],
		"sizes": [1, 2.5], "mixed": [1, "Thu Aug 07 2014 16:32:59 GMT+0200"], "huge": 99999999999999999999,
		"jcr:path:link": "/content/a", ":type": "hero"}`, "site.json", "/content/site")
	wantSameTree(t, &content.Node{
		Name: "site", Type: content.PageType,
		Props: content.Properties{
			"created": content.Date(time.Date(2014, 8, 7, 16, 32, 59, 0, time.FixedZone("", 7200))),
			"day":     content.String("2014-08-07"),
			"none":    content.Strings(),
			"sizes":   {Type: content.TypeDouble, List: true, Items: []string{"1", "2.5"}},
			"mixed":   content.Strings("1", "Thu Aug 07 2014 16:32:59 GMT+0200"),
			"huge":    {Type: content.TypeDecimal, Items: []string{"99999999999999999999"}},
			"link":    {Type: content.TypePath, Items: []string{"/content/a"}},
			":type":   content.String("hero"),
		},
		Children: []*content.Node{{Name: "z", Type: content.UnstructuredType}, {Name: "a", Type: content.ResourceType}},
	}, p.Root)
	if len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "binaries") {
		t.Errorf("warnings: %q", p.Warnings)
	}
}

func TestARootThatOnlyListsChildrenHoldsAPlace(t *testing.T) {
	wantOutline(t, read(t, `{"a": {}}`, "a.json", "/dam"), "/dam", "/dam/a nt:unstructured")
	wantOutline(t, read(t, `{"a": 1}`, "a.json", "/dam"), "/dam nt:unstructured")
}

func TestWriteJSON(t *testing.T) {
	file := content.NewFile("logo", content.Binary{Hash: "aa", Size: 7}, "image/png")
	file.Props = content.Properties{
		"b": content.Double(2), "a": content.Strings("<p>"), "c": {Type: content.TypeDecimal, List: true, Items: []string{"0.10", ".5"}},
	}
	var got strings.Builder
	check(t, interchange.WriteJSON(&got, file))
	const want = `{
  "jcr:primaryType": "nt:file",
  "a": [
    "<p>"
  ],
  "b": 2.0,
  "c": [
    0.10,
    0.5
  ],
  "jcr:content": {
    "jcr:primaryType": "nt:resource",
    ":jcr:data": 7,
    "jcr:mimeType": "image/png"
  }
}
`
	if got.String() != want {
		t.Errorf("got\n%s", got.String())
	}
}
