package xliff_test

import (
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/translation/xliff"
)

const path, rich = "/content/site/fr", `<p>Fish &amp; <a href="/a?b=1&amp;c">chips</a></p><script>go("<p>")</script>`

var page = content.NewPage(content.Properties{
	xliff.LanguageProp: content.String("fr"), xliff.SourceLanguageProp: content.String("en"),
	content.TitleProp: content.String("Menu"), "text": content.String(rich),
})

var job = xliff.Job{Path: path, Source: page, Present: page, Earlier: page}

func textOf(translated map[xliff.Place]content.Value, property string) string {
	return translated[xliff.Place{Path: content.ContentName, Property: property}].Text()
}

// echoed returns the page's XLIFF with each source as its target, and then one change.
func echoed(t *testing.T, from, to string) string {
	t.Helper()
	exported := job.Export()
	filled := regexp.MustCompile(`(<source>(.*)</source>\s*<target>)`).ReplaceAllString(exported, "$1$2")
	at := strings.LastIndex(filled, from)
	return filled[:at] + to + filled[at+len(from):]
}

func TestMarkupSurvivesAndWordsStayWords(t *testing.T) {
	saved := "\ufeff" + strings.ReplaceAll(echoed(t, "chips", `<mrk mtype="seg">&lt;b&gt;frites</mrk>`), "\n", "\r\n")
	translated, err := job.Import(saved)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := textOf(translated, "text"), strings.Replace(rich, "chips", "&lt;b&gt;frites", 1); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][3]string{
		{"</body>", "", "syntax error on line"},
		{path, "/content/other", "it is for"},
		{`"fr"`, `"de"`, "target language"},
		{`version="1.2"`, `version="2.0"`, "save it as XLIFF 1.2"},
		{"<source>Menu", "<source>Old", "another source"},
		{"Menu", " ", "no translation"},
		{"Menu", "&lt;img src=x&gt;", "plain text"},
		{"chips", "<b>frites</b>", "add no tags"},
		{"chips", `<x id="1"/>`, "repeated placeholder"},
		{`<ph id="6">&lt;/p&gt;</ph>`, "", "lacks the placeholder 6"},
		{"jcr:title", "other", "is missing"},
		{"</body>", `<trans-unit id="more"/></body>`, "3 units"},
	} {
		if _, err := job.Import(echoed(t, c[0], c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %q for %q: got %v, want %q", c[1], c[0], err, c[2])
		}
	}
}

func TestADraftComesBackAsItIs(t *testing.T) {
	copyWith := func(text string) *content.Node {
		props := maps.Clone(page.Body().Props)
		props["text"] = content.String(text)
		return content.NewPage(props)
	}
	source := copyWith(`<p><a href="/a">Red</a> <a href="/b">wine</a><br></p>`)
	const swapped = `<p><a href="/b">Vin</a> &amp; <a href="/a">rouge</a><br></p>`
	for _, present := range []string{swapped, strings.Replace(swapped, "Vin", "<i>Vin</i>", 1)} {
		draft := xliff.Job{Path: path, Source: source, Earlier: source, Present: copyWith(present)}
		translated, err := draft.Import(draft.Export())
		if err != nil || textOf(translated, "text") != swapped || textOf(translated, content.TitleProp) != "Menu" {
			t.Errorf("%s came back as %v: %v", present, translated, err)
		}
	}
}

func TestAMarkdownBodyKeepsItsMarksAndGainsNone(t *testing.T) {
	const body = "# Hours {#top}\n\nThe **kiosk** opens\non [Monday](/en/days/ \"x\"), `go` {{< ref \"a_b\" >}}.\n\n```\ncode\n```\n\n> - Tea &amp; cake\n\n| Day |\n|---|\n| Sunday |\n"
	source := content.NewPage(content.Properties{xliff.LanguageProp: content.String("fr"), content.MarkdownProp: content.String(body)})
	markdown := xliff.Job{Path: path, Source: source, Present: source, Earlier: source}
	words := strings.NewReplacer("Hours", "Heures", "kiosk", "kiosque", "opens on", "ouvre le", "Tea", "1. Thé *{{ x }}* &lt;b&gt;", "Sunday", "Dim|anche")
	filled := regexp.MustCompile(`<source>(.*)</source>\s*<target>`).ReplaceAllStringFunc(markdown.Export(), func(unit string) string {
		return unit + words.Replace(unit[len("<source>"):strings.Index(unit, "</source>")])
	})
	translated, err := markdown.Import(filled)
	const want = "# Heures {#top}\n\nThe **kiosque** ouvre le [Monday](/en/days/ \"x\"), `go` {{< ref \"a_b\" >}}.\n\n```\ncode\n```\n\n" +
		"> - 1\\. Thé \\*&#123;&#123; x }}\\* &lt;b> & cake\n\n| Day |\n|---|\n| Dim\\|anche |\n"
	if got := textOf(translated, content.MarkdownProp); err != nil || got != want {
		t.Errorf("got %q, want %q: %v", got, want, err)
	}
}

func TestATranslatedLinkStillNamesItsDefinition(t *testing.T) {
	const definitions = "\n\n[user guide]: /g\n[*guide*]: /e\n"
	for body, want := range map[string]string{
		"The [user guide], [User guide][] and [a guide][user guide]": "The [user manuel][user guide], [User manuel][User guide] and [a manuel][user guide]",
		"![user guide] [*guide*]":                                    "![user manuel][user guide] [*manuel*][*guide*]",
		"[![user guide]](/a)":                                        "[![user manuel][user guide]](/a)",
		"> [user\n> guide]":                                          "> [user manuel][user guide]",
		"| [user guide] |\n|---|":                                    "| [user manuel][user guide] |\n|---|",
		"A[^b] b[^a]\n\n[^a]: guide\n\n[^b]: [user guide]\n\nguide":  "A[^b] b[^a]\n\n[^a]: manuel\n\n[^b]: [user manuel][user guide]\n\nmanuel",
	} {
		source := content.NewPage(content.Properties{xliff.LanguageProp: content.String("fr"), content.MarkdownProp: content.String(body + definitions)})
		job := xliff.Job{Path: path, Source: source, Present: source, Earlier: source}
		units := regexp.MustCompile(`<source>(.*)</source>\s*<target>`)
		translated, err := job.Import(units.ReplaceAllStringFunc(job.Export(), func(unit string) string {
			return unit + strings.ReplaceAll(units.FindStringSubmatch(unit)[1], "guide", "manuel") // a placeholder's text does not count
		}))
		if got := textOf(translated, content.MarkdownProp); err != nil || got != want+definitions {
			t.Errorf("%q became %q (%v), want %q", body, got, err, want)
		}
	}
}
