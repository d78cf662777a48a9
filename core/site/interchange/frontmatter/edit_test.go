package frontmatter_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange/frontmatter"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a default: the command line is parsed later
	os.Exit(m.Run())
}

const yamlFile = `---
# about the page
title:   Launch day 🚀
zip: 01234   # not a number

tags:
    - news # first
    # more to come
    - "events"
summary: >
  One line
  # and another
menu:
  - name: A
    weight: 1.10
  -
    name: B
params:
    author: 'Ann'

    flags: {a: 1,   b: 2}
# the end
---
Body
`

const tomlFile = `+++
# about the page
title   = "Launch day 🚀" # short
zip = '01234'
tags = [ "news", "events" ]
summary = """
One line
# and another"""

[params] # ours
  author = "Ann"
  flags.a = 1

[[menu]]
name = "A"
weight = 1.10

[[menu]]
name = "B"
+++
Body
`

const jsonFile = `{
	"title":   "Launch day \ud83d\ude80",
	"zip": "01234",
	"tags": [ "news", "events" ],
	"menu": [
		{"name": "A", "weight": 1.10},
		{"name": "B"}
	],
	"params": {
		"author": "Ann"
	}
}
Body
`

// edit sets the property at a relative path, or with no items removes what is there.
type edit struct {
	path  string
	items []string
}

func (e edit) apply(root *content.Node) {
	parent, name := root.Find(content.Parent("/" + e.path)[1:]), content.Name(e.path)
	if parent == nil {
		return
	}
	if i := parent.ChildIndex(name); i >= 0 {
		parent.Children = append(parent.Children[:i], parent.Children[i+1:]...)
	}
	switch len(e.items) {
	case 0:
		delete(parent.Props, name)
	case 1:
		parent.Props[name] = content.String(e.items[0])
	default:
		parent.Props[name] = content.Strings(e.items...)
	}
}

func edited(file string, edits ...edit) (string, *content.Node, error) {
	block, body := frontmatter.Split(file)
	node, mistake := block.Node()
	if mistake != nil {
		node = &content.Node{Props: content.Properties{}}
	}
	for _, e := range edits {
		e.apply(node)
	}
	block, err := block.Edited(node)
	return block.Before(body), node, err
}

func set(path string, items ...string) edit { return edit{path, items} }

func TestAnEditChangesOnlyItsOwnLines(t *testing.T) {
	for _, c := range []struct {
		file     string
		edit     edit
		old, new string
	}{
		{yamlFile, set("by", "rita"), "# the end", "by: rita\n# the end"},
		{yamlFile, set("zip", "true"), "zip: 01234   # not a number", `zip: "true" # not a number`},
		{yamlFile, set("summary"), "summary: >\n  One line\n  # and another\n", ""},
		{yamlFile, set("tags", "news", "x", "events"), `    - "events"`, "    - x\n    - \"events\""},
		{yamlFile, set("tags", "events", "y", "z"), "    - news # first\n    # more to come\n    - \"events\"", "    # more to come\n    - \"events\"\n    - \"y\"\n    - z"},
		{yamlFile, set("menu/0/name", "C"), "- name: A", "- name: C"},
		{yamlFile, set("menu/1/url", "/b"), "name: B\n", "name: B\n    url: /b\n"},
		{yamlFile, set("params/author", "Bo"), "'Ann'", "Bo"},
		{"---\na: 1\nb: 2\na: 3\n---\n", set("a", "x"), "a: 3", "a: x"},
		{"---\na: 1\nb: 2\na: 3\n---\n", set("a"), "a: 1\nb: 2\na: 3", "b: 2"},
		{"---\n# nothing yet\n---\n", set("a", "x"), "yet\n", "yet\na: x\n"},
		{"---\nt: &t Old\nalso: *t\nz:   1\n---\n", set("t", "New"), "&t Old\nalso: *t", "New\nalso: &t Old"},
		{"---\nd: &d {v: 1.10, gone: 1}\n<<: *d\n---\n", set("gone"), "<<: *d", "v: 1.10"},
		{"---\np: &p\n  zip: 01234 # why\n  name: A\nq: *p\nr: *p\n---\n", set("p/name", "B"), " &p\n  zip: 01234 # why\n  name: A\nq: *p", "\n  zip: 01234 # why\n  name: B\nq: &p\n  zip: 01234 # why\n  name: A"},
		{"---\n{a: 1}\n---\n", set("b", "x"), "1}", "1, b: x}"},
		{tomlFile, set("by", "rita"), "another\"\"\"\n", "another\"\"\"\nby = 'rita'\n"},
		{tomlFile, set("title", "New"), `"Launch day 🚀"`, "'New'"},
		{tomlFile, set("summary"), "summary = \"\"\"\nOne line\n# and another\"\"\"\n", ""},
		{tomlFile, set("params/flags/b c", "x"), "flags.a = 1\n", "flags.a = 1\nflags.'b c' = 'x'\n"},
		{tomlFile, set("menu/1/name", "C"), `"B"`, "'C'"},
		{tomlFile, set("menu/1"), "[[menu]]\nname = \"B\"\n", ""},
		{"---toml\na = 1\n---\n", set("b", "x"), "1\n", "1\nb = 'x'\n"},
		{jsonFile, set("by", "<rita>"), "\t\"params\"", "\t\"by\": \"<rita>\",\n\t\"params\""},
		{jsonFile, set("zip"), "\t\"zip\": \"01234\",\n", ""},
		{jsonFile, set("tags", "news", "events", "x"), `"events" ]`, `"events", "x" ]`},
		{jsonFile, set("menu/0/name", "C"), `"A"`, `"C"`},
		{"---json\n{\"a\": 1}\n---\n", set("b", "x"), "1}", `1, "b": "x"}`},
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			want := strings.ReplaceAll(strings.Replace(c.file, c.old, c.new, 1), "\n", lineEnd)
			if got, _, err := edited(strings.ReplaceAll(c.file, "\n", lineEnd), c.edit); got != want || err != nil {
				t.Errorf("%v with %q gave %v and\n%s\nwant\n%s", c.edit, lineEnd, err, got, want)
				break
			}
		}
	}
}

func TestAnyEditsReadBackAsTheyWereMade(t *testing.T) {
	paths := rapid.SampledFrom(strings.Fields("title zip tags summary new menu menu/0/name menu/0/x menu/1/name params params/author params/x params/flags"))
	texts := rapid.SampledFrom([]string{"", "news", "events", "true", "a: b", "# x", "two\nlines\n", "x\n---\n+++\ny", " - ", `"'\`, "é🚀"})
	edits := rapid.Custom(func(t *rapid.T) edit {
		return edit{paths.Draw(t, "path"), rapid.SliceOfN(texts, 0, 3).Draw(t, "items")}
	})
	rapid.Check(t, func(t *rapid.T) {
		file, want, err := edited(rapid.SampledFrom([]string{yamlFile, tomlFile, jsonFile}).Draw(t, "file"), rapid.SliceOfN(edits, 1, 4).Draw(t, "edits")...)
		block, body := frontmatter.Split(file)
		got, mistake := block.Node()
		if err != nil || mistake != nil || body != "Body\n" || len(content.Diff(want, got)) > 0 {
			t.Fatalf("%v, %v and %v in\n%s", err, mistake, content.Diff(want, got), file)
		}
		if strings.Contains(file, "\nzip") && !strings.Contains(file, "# about the page") {
			t.Fatalf("it was written anew:\n%s", file)
		}
	})
}

func TestFrontMatterThatCannotBeReadStaysAndTakesNoEdits(t *testing.T) {
	for file, cause := range map[string]string{
		"---js\nconst a = 1;\n---\nBody": "is a program",
		"---\ntitle: Go: a tour\n---\n":  "is not valid YAML",
		"---\ntitle: x\nBody":            "never closed",
		"{\"a\": 1,}\nBody":              "is not valid JSON",
	} {
		if got, _, err := edited(file, set("cq:tags", "ours")); got != file || err != nil {
			t.Errorf("%q became %q: %v", file, got, err)
		}
		if _, _, err := edited(file, set("by", "rita")); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("an edit of %q gave %v, want %q", file, err, cause)
		}
	}
}
