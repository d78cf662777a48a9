package interchange_test

import (
	"iter"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
)

type emptyTree struct{}

func (emptyTree) Node(string) *content.Node { return nil }

func (emptyTree) Below(string) iter.Seq2[string, *content.Node] {
	return maps.All(map[string]*content.Node{})
}

// pageOf imports one Markdown file.
func pageOf(t tester, written string) *content.Node {
	t.Helper()
	plan, err := read(t, written, "a.md", "/site").Site.Plan(emptyTree{}, false)
	check(t, err)
	return plan.Edits[len(plan.Edits)-1].Node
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
		if _, err := tryRead(written, "a.md", "/site"); err != nil {
			return
		}
		if published, err := interchange.Markdown(pageOf(t, written)); published != written || err != nil {
			t.Fatalf("%q came back as %q: %v", written, published, err)
		}
	})
}

func TestEditedPropertiesAreWrittenIntoTheFrontMatter(t *testing.T) {
	for written, want := range map[string]string{
		"---\r\n# note\r\nz: 'kept' # why\r\ntitle: Old\r\ngone: 1\r\n---\r\nBody":                  "---\r\n# note\r\nz: 'kept' # why\r\ntitle: \"true\"\r\n---\r\nBody",
		"---\ntitle: &t Old\nalso: *t\n---\nBody":                                                   "---\ntitle: \"true\"\nalso: &t Old\n---\nBody",
		"---\n# c\nz: &a 1\nv: 1.10\nzip: 01234\nb: *a # d\n---\n":                                  "---\n# c\nz: &a 1\nv: 1.10\nzip: 01234\nb: *a # d\ntitle: \"true\"\n---\n",
		"---\nd: &d {v: 1.10}\n<<: *d\n---\n":                                                       "---\nd: &d {v: 1.10}\n<<: *d\ntitle: \"true\"\n---\n",
		"---\nd: &d {v: 1.10, gone: 1}\n<<: *d\n---\n":                                              "---\nd: &d {v: 1.10, gone: 1}\nv: 1.10\ntitle: \"true\"\n---\n",
		"+++\nf = 1.0\nn = 9007199254740993\nt = 2027-03-01T10:00:00.5+02:00\nzip = '01234'\n+++\n": "+++\nf = 1.0\nn = 9007199254740993\nt = 2027-03-01T10:00:00.5+02:00\ntitle = 'true'\nzip = '01234'\n+++\n",
		"+++\ngone = 1\nday = 2027-03-01\n[p]\nx = 1\n+++\nBody":                                    "+++\nday = 2027-03-01\ntitle = 'true'\n\n[p]\nx = 1\n+++\nBody",
		"{\"gone\": 1, \"n\": 1.50}\r\nBody":                                                        "{\r\n  \"n\": 1.50,\r\n  \"title\": \"true\"\r\n}\r\nBody",
		"\ufeffBody":                                                                                "\ufeff---\ntitle: \"true\"\n---\nBody",
	} {
		page := pageOf(t, written)
		props := page.Body().Props
		props[content.TitleProp], props["cq:tags"] = content.String("true"), content.Strings("ours")
		delete(props, "gone")
		if got, err := interchange.Markdown(page); got != want || err != nil {
			t.Errorf("%q became %q, want %q: %v", written, got, want, err)
		}
	}
}

func TestAnEditInsideAListKeepsItAList(t *testing.T) {
	page := pageOf(t, "---\nmenu:\n  - name: A\n  - name: B\n---\n")
	page.Find("jcr:content/menu/1").Props["name"] = content.String("C")
	if got, err := interchange.Markdown(page); err != nil || strings.ReplaceAll(got, " ", "") != "---\nmenu:\n-name:A\n-name:C\n---\n" {
		t.Errorf("got %q: %v", got, err)
	}
}

func TestAnEditInsideAMapLeavesItsOtherEntriesAndItsAliases(t *testing.T) {
	page := pageOf(t, "---\np: &p\n  zip: 01234 # why\n  name: A\nq: *p\nr: *p\n---\n")
	page.Find("jcr:content/p").Props["name"] = content.String("B")
	const want = "---\np:\n  zip: 01234 # why\n  name: B\nq: &p\n  zip: 01234 # why\n  name: A\nr: *p\n---\n"
	if got, err := interchange.Markdown(page); err != nil || got != want {
		t.Errorf("got %q: %v", got, err)
	}
}

func TestARemovedItemsCommentGoesWithIt(t *testing.T) {
	page := pageOf(t, "---\ntags:\n  - a # first\n  - b\n  - c # last\n---\n")
	page.Body().Props["tags"] = content.Strings("x", "c")
	if got, err := interchange.Markdown(page); err != nil || got != "---\ntags:\n- x\n- c # last\n---\n" {
		t.Errorf("got %q: %v", got, err)
	}
}

func TestAProjectInASubfolderKeepsItsPath(t *testing.T) {
	const archetype = "---\ndate: {{ .Date }}\n---\n"
	for want, site := range map[string]files{
		"h/archetypes/default.md h/content/a.md h/hugo.toml": {"h/hugo.toml": "", "h/content/a.md": "", "h/public/a.html": "", "h/archetypes/default.md": archetype},
		"a/h/archetypes/default.md a/h/config.toml":          {"a/h/config.toml": "", "a/h/public/a.html": "", "a/h/archetypes/default.md": archetype},
		"docs/_config.yml docs/a.md":                         {"docs/_config.yml": "", "docs/a.md": "", "docs/_site/a.html": ""},
		"LICENSE docs/_config.yml docs/a.md":                 {"docs/_config.yml": "", "docs/a.md": "", "docs/_site/a.html": "", "LICENSE": ""},
		"guide/config.yaml guide/resources/a.md":             {"guide/config.yaml": "", "guide/resources/a.md": ""},
	} {
		plan, err := read(t, site.zip(t), "site.zip", "/site").Site.Plan(emptyTree{}, false)
		check(t, err)
		if got := strings.Join(plan.Added, " "); got != want {
			t.Errorf("added %s, want %s", got, want)
		}
	}
}

func TestABadSiteNamesTheFileAndTheCause(t *testing.T) {
	bomb := []string{"---", "a: &a [x,x,x,x,x,x,x,x,x]"}
	for name := 'b'; name < 'm'; name++ {
		bomb = append(bomb, strings.NewReplacer("N", string(name), "P", string(name-1)).Replace("N: &N [*P,*P,*P,*P,*P,*P,*P,*P,*P]"))
	}
	for want, site := range map[string]files{
		"a.md:1: the front matter that opens here is never closed":    {"a.md": "---\ntitle: x\n"},
		"a.md:3: the front matter is not valid YAML":                  {"a.md": "---\na: 1\na: 2\n---\n"},
		"a.md:3: the front matter is not valid TOML":                  {"a.md": "+++\na = 1\nb: 2\n+++\n"},
		"a.md:2: the front matter is not lines of `key: value`":       {"a.md": "---\nSome words\n---\n"},
		"a.md:3: the front matter is not valid JSON":                  {"a.md": "{\n\"a\": 1,\n}\n"},
		"a.md:2: the front matter is not valid YAML: a map or a list": {"a.md": "---\ndate: {{ .Date }}\n---\n"},
		"alias":                                     {"a.md": strings.Join(bomb, "\n") + "\n---\n"},
		"a.md:2: the byte 0xe9 is not UTF-8":        {"a.md": "x\r\ncaf\xe9"},
		"a.md: it is saved as UTF-16":               {"a.md": "\xff\xfex\x00"},
		"a.md:1: the front matter is nested deeper": {"a.md": "+++\n" + strings.Repeat("a.", 40) + "b = 1\n+++\n"},
		"both a file and a folder":                  {"a.md": "", "a.md/b": ""},
		"4 MiB at most":                             {"a.md": strings.Repeat("x", 4<<20+1)},
		"would both become /site/a":                 {"a.md": "", "a/index.md": ""},
		"would both become /site/LICENSE":           {"LICENSE": "", "LICENSE.md": ""},
		"A.md and a.md differ only in letter":       {"a.md": "", "A.md": ""},
		"in how accents are encoded":                {"é.md": "", "e\u0301.md": ""},
		"jcr:content cannot name a file":            {"jcr:content.md": ""},
		"points outside the zip":                    {"a.md": "", "../b.md": ""},
	} {
		if _, err := tryRead(site.zip(t), "site/", "/site"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
