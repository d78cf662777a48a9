package launcher

import (
	"cmp"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/model"
)

func TestGlobs(t *testing.T) {
	const original = "/jcr:content/renditions/original"
	for glob, paths := range map[string]map[string]bool{
		"/content/dam":     {"/content/dam": true, "/content/dam/a.png": true, "/content/damp": false},
		"/content/a.b/":    {"/content/a.b/c": true, "/content/axb/c": false},
		"/":                {"/": true, "/content": true},
		"/content/site/.*": {"/content/site/a": true, "/content/site": false, "/x/content/site/a": false},
		"/a/.*|/b/.*":      {"/a/x": true, "/b/x": true, "/c/x": false},
		"/a(?!x).*|/b/.*":  {"/ay": true, "/ax": false, "/b/x": true},
		"/ab?/c":           {"/a/c": true, "/ab/c": true},
		"(?i)/Site/.*":     {"/site/a": true},
		"/content/dam(/((?!/subassets).)*/)renditions/original": {
			"/content/dam/a.png" + original: true, "/content/dam/a.pdf/subassets/1.png" + original: false,
		},
	} {
		p, err := compileGlob(glob)
		if err != nil {
			t.Fatal(err)
		}
		for path, want := range paths {
			if got, err := p.matches(path, &allowance{left: MaxMatchTime}); got != want || err != nil {
				t.Errorf("%s on %s = %v, %v", glob, path, got, err)
			}
		}
	}
}

func TestAGlobWithoutItsSlashIsDoubted(t *testing.T) {
	for glob, warned := range map[string]bool{
		"content/l/.*": true, "^(content|etc)/.*": true, `\w+/.*`: true,
		"/content/.*": false, ".*/l": false, "^/?content/.*": false, "a/.*|/b/.*": false, "(?!/etc).*": false, "[^x]+": false,
	} {
		if warnings := (&Launcher{Glob: glob}).Warnings(); len(warnings) > 0 != warned {
			t.Errorf("%s: %q", glob, warnings)
		}
	}
}

func page(props content.Properties, components ...*content.Node) *content.Node {
	n := content.NewPage(props)
	n.Children[0].Children = components
	return n
}

func TestWhichChangesMatch(t *testing.T) {
	one := func(name, value string) content.Properties { return content.Properties{name: content.String(value)} }
	text := func(words string) *content.Node {
		return &content.Node{Name: "body", Type: content.UnstructuredType, Props: one("text", words)}
	}
	empty, tagged := page(nil), page(content.Properties{"tags": content.Strings("a", "video/mp4"), "title": content.String("T")})
	setter, _ := model.Parse([]byte("{id: m, steps: [{process: set, args: {a: b}}]}"))
	for name, c := range map[string]struct {
		launcher      Launcher
		before, after *content.Node
		stepOf        *model.Model
		want          stage
	}{
		"a property":              {Launcher{NodeType: "cq:PageContent"}, empty, tagged, nil, matched},
		"a component":             {Launcher{NodeType: "cq:PageContent"}, page(nil, text("a")), page(nil, text("b")), nil, matched},
		"a page by its content":   {Launcher{NodeType: "cq:Page", Conditions: []string{"title==T"}}, empty, tagged, nil, matched},
		"another type":            {Launcher{NodeType: "dam:Asset"}, empty, tagged, nil, otherType},
		"another path":            {Launcher{Glob: "/other"}, empty, tagged, nil, otherPath},
		"only a stamp":            {Launcher{}, empty, page(one(content.ModifiedByProp, "author")), nil, otherEvent},
		"a creation is no edit":   {Launcher{}, nil, tagged, nil, otherEvent},
		"a new component":         {Launcher{Event: Created}, empty, page(nil, text("a")), nil, matched},
		"a removed component":     {Launcher{Event: Removed, Conditions: []string{"text==a"}}, page(nil, text("a")), empty, nil, matched},
		"all excluded":            {Launcher{Exclude: []string{"tags", "title"}}, empty, tagged, nil, excluded},
		"partly excluded":         {Launcher{Exclude: []string{"tags"}}, empty, tagged, nil, matched},
		"steps excluded":          {Launcher{Exclude: []string{stepEdits}}, empty, tagged, setter, excluded},
		"a model with the step":   {Launcher{Exclude: []string{"step:set"}}, empty, tagged, setter, excluded},
		"a model without it":      {Launcher{Exclude: []string{"step:replace"}}, empty, tagged, setter, matched},
		"people not excluded":     {Launcher{Exclude: []string{stepEdits}}, empty, tagged, nil, matched},
		"an item by expression":   {Launcher{Conditions: []string{"jcr:content/tags==video/.*"}}, empty, tagged, nil, matched},
		"no item may be equal":    {Launcher{Conditions: []string{"tags!=a"}}, empty, tagged, nil, failedCondition},
		"a quoted value":          {Launcher{Conditions: []string{`title=="T"`, `jcr:content/tags=='video/.*'`}}, empty, tagged, nil, matched},
		"quoted emptiness":        {Launcher{Conditions: []string{`format!=""`}}, empty, tagged, nil, failedCondition},
		"quoted text only":        {Launcher{Conditions: []string{`title=="*"`}}, empty, page(one("title", "*")), nil, matched},
		"absent is empty":         {Launcher{Conditions: []string{"format!="}}, empty, tagged, nil, failedCondition},
		"the outermost is tested": {Launcher{Conditions: []string{"title!=T"}}, page(one("title", "T"), text("a")), page(one("title", "T"), text("b")), nil, failedCondition},
	} {
		l := c.launcher
		l.ID, l.Model, l.Event, l.Glob = "l", "m", cmp.Or(l.Event, Modified), cmp.Or(l.Glob, "/site")
		if v, err := mustCompile(&l).match(appendChanges(nil, "/site/news", c.before, c.after), c.stepOf); v.stage != c.want || err != nil {
			t.Errorf("%s: got to stage %d, want %d (%v)", name, v.stage, c.want, err)
		}
	}
}

func TestFileRoundTrip(t *testing.T) {
	l := &Launcher{
		ID: "dam/on-upload", Description: "Two\nlines", Event: Created, NodeType: "nt:file", Glob: `/content/dam(/.*)\.png`, Model: "dam/update_asset",
		RunModes: []string{"author"}, Features: []string{"a"}, DisabledFeatures: []string{"b"},
		Conditions: []string{"dc:format!=", "a/b==x: y"}, Exclude: []string{stepEdits}, DisabledReason: "no: not yet",
	}
	file, err := l.File()
	if err != nil {
		t.Fatal(err)
	}
	if again, err := Parse([]byte(file)); err != nil || !reflect.DeepEqual(again, l) {
		t.Errorf("%s was read as %+v, %v", file, again, err)
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	const valid = "id: a\nevent: created\nmodel: m\n"
	for source, want := range map[string]string{
		valid:                        "line 1: the launcher has no `glob`",
		valid + "glob: content/site": "line 4: .* does not start with a slash",
		valid + "glob: /a)|(.*":      "line 4: the glob must be a regular expression",
		valid + "glob: /a\nconditions: [title=x]":                 "line 5: .* is not of the form",
		valid + "glob: /a\nexclude: a,b":                          "line 5: .* several names in one",
		valid + "glob: /a\nnodetype: cq:Page":                     `line 5: .*did you mean "node_type"`,
		valid + "glob: /" + strings.Repeat("a*", MaxPatternBytes): "line 4: .* longer than 4 KiB",
	} {
		if _, err := Parse([]byte(source)); err == nil || !regexp.MustCompile(`\A`+want+`.*\z`).MatchString(err.Error()) {
			t.Errorf("%.80q gave %v, want %s", source, err, want)
		}
	}
}

func TestFeaturesChooseBetweenSiblings(t *testing.T) {
	with, without := &Launcher{Enabled: true, Features: []string{"f"}}, &Launcher{Enabled: true, DisabledFeatures: []string{"f"}}
	off, on := Site{}, Site{Features: []string{"f"}}
	if off.Idle(with) == "" || off.Idle(without) != "" || on.Idle(with) != "" || on.Idle(without) == "" {
		t.Errorf("off: %q, %q; on: %q, %q", off.Idle(with), off.Idle(without), on.Idle(with), on.Idle(without))
	}
}
