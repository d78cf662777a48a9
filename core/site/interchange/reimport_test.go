package interchange_test

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
)

const pagePath, pageFile, filterFile = "/content/s/p", "jcr_root/content/s/p/.content.xml", "META-INF/vault/filter.xml"

var plain, pruning = interchange.Settings{}, interchange.Settings{Prune: true}

func pageWith(attributes, children string) string {
	return docView(asPage, `<jcr:content jcr:primaryType="cq:PageContent" `+attributes+">"+children+"</jcr:content>")
}

func filterOf(sets string) string { return "<workspaceFilter>" + sets + "</workspaceFilter>" }

func TestARepeatedPackageChangesOnlyWhatAEMChanged(t *testing.T) {
	first := pageWith(`a="1" b="1"`, `<x t="1"/><y t="1"/>`)
	for name, c := range map[string]struct {
		ours, theirs, want  string
		changes, overwrites bool
	}{
		"nothing":           {pageWith(`a="2" b="1"`, ""), first, "a=2 b=1", false, false},
		"only its spelling": {pageWith(`a="2"`, ""), first + "\n", "a=2", false, false},
		"only bookkeeping":  {first, pageWith(`a="1" b="1" cq:lastReplicated="x" cq:lastModifiedBy="x"`, `<x t="1"/><y t="1"/>`), "a=1 b=1 x(t=1) y(t=1)", false, false},
		"other properties":  {pageWith(`a="2" b="1" c="2"`, `<x t="1"/><y t="1"/>`), pageWith(`a="1" d="3"`, `<x t="3"/><y t="1"/>`), "a=2 c=2 d=3 x(t=3) y(t=1)", true, false},
		"other nodes":       {pageWith(`a="1" b="1"`, `<x t="1"/><o t="2"/>`), pageWith(`a="1" b="1"`, `<n t="3"/><x t="1"/><y t="1"/>`), "a=1 b=1 n(t=3) x(t=1) o(t=2)", true, false},
		"the order":         {pageWith(`a="1" b="1"`, `<x t="2"/><o t="2"/><y t="1"/>`), pageWith(`a="1" b="1"`, `<y t="1"/><x t="1"/>`), "a=1 b=1 y(t=1) x(t=2) o(t=2)", true, false},
		"the same property": {pageWith(`a="2" b="2"`, ""), pageWith(`a="3" b="1"`, ""), "a=3 b=2", true, true},
		"a node we edited":  {pageWith(`a="1" b="1"`, `<x t="2"/><y t="1"/>`), pageWith(`a="1" b="1"`, `<y t="1"/>`), "a=1 b=1 y(t=1)", true, true},
	} {
		t.Run(name, func(t *testing.T) {
			w := workspace{}
			w.importFolder(t, files{pageFile: first}, "", plain)
			w.edit(t, pagePath, c.ours)
			report := w.importFolder(t, files{pageFile: c.theirs}, "", plain)
			w.want(t, pagePath, c.want)
			if report.HasChanged != c.changes || len(report.Overwritten) > 0 != c.overwrites {
				t.Errorf("changed %q and overwrote %q", report.Changed, report.Overwritten)
			}
			if w.importFolder(t, files{pageFile: c.theirs + " "}, "", plain).HasChanged {
				t.Errorf("the same content changed the page again, to %s", describe(w[pagePath].root))
			}
		})
	}
}

func TestOurEditsOutliveAnyNumberOfPackagesUntilTheyAreOverwritten(t *testing.T) {
	w := workspace{}
	w.importFolder(t, files{pageFile: pageWith(`a="1" b="1"`, "")}, "", plain)
	w.edit(t, pagePath, pageWith(`a="ours" b="1"`, ""))
	w.importFolder(t, files{pageFile: pageWith(`a="1" b="2"`, "")}, "", plain)
	last := files{pageFile: pageWith(`a="1" b="3" cq:lastModifiedBy="ann"`, "")}
	if report := w.importFolder(t, last, "", plain); report.Edited != 1 || w[pagePath].author != "ann" {
		t.Errorf("%d pages keep edits, and the author is %q", report.Edited, w[pagePath].author)
	}
	w.want(t, pagePath, "a=ours b=3 cq:lastModifiedBy=ann")
	wantList(t, "overwritten", w.importFolder(t, last, "", interchange.Settings{Overwrite: true}).Overwritten, pagePath)
	w.want(t, pagePath, "a=1 b=3 cq:lastModifiedBy=ann")
}

func TestOnlyChangedFilesAreOpened(t *testing.T) {
	for to, site := range map[string]files{
		"":      {"jcr_root/content/s/.content.xml": page("<p/>"), pageFile: page(""), "jcr_root/content/s/q/.content.xml": page(""), "jcr_root/content/s/q/a.css": "a"},
		"/site": {"_index.md": "top", "p/index.md": "p", "p/a.png": "a", "q/r.md": "r"},
	} {
		w, edited := workspace{}, map[string]string{"": pageFile, "/site": "p/index.md"}[to]
		w.importFolder(t, site, to, plain)
		try := func(wanted ...string) *interchange.Report {
			report, err := w.tryImport(t, openFolder(t, site.listed(append([]string{}, wanted...)), to), plain)
			check(t, err)
			return report
		}
		if report := try(); report.Missing != nil || report.HasChanged || report.Unchanged != 4 || report.Pages != 3 {
			t.Errorf("an unchanged import gave %+v", report)
		}
		site[edited] = strings.Replace(site[edited], "Café", "Bar", 1) + "\n"
		wantList(t, "missing", try().Missing, edited)
		if report := try(edited); len(report.Changed) != 1 || report.Unchanged != 3 {
			t.Errorf("one edit gave %+v", report)
		}
	}
}

func TestAFilterSaysWhatAPackageMayChange(t *testing.T) {
	const root = `<filter root="/content/s" `
	for sets, want := range map[string]string{
		root + `/>`:                                                "a=3 c=3 x(t=3) z(t=3)",
		root + `mode="merge"/>`:                                    "a=2 b=2 x(t=2) y(t=2)",
		root + `mode="merge_properties"/>`:                         "a=2 b=2 c=3 x(t=2) z(t=3) y(t=2)",
		root + `mode="update"/>`:                                   "a=3 b=2 c=3 x(t=3) z(t=3) y(t=2)",
		root + `mode="update_properties"/>`:                        "a=3 b=2 c=3 x(t=3) z(t=3) y(t=2)",
		root + `><exclude pattern="/content/s/p(/.*)?"/></filter>`: "a=2 b=2 x(t=2) y(t=2)",
		root + `><exclude pattern=".*/[xyz]"/><include pattern=".*/(?![xy])."/></filter>`:       "a=3 c=3 x(t=2) z(t=3) y(t=2)",
		root + `><include pattern=".*/x"/></filter>`:                                            "a=2 b=2 x(t=3) y(t=2)",
		root + `><exclude pattern=".*/[ab]" matchProperties="true"/></filter>`:                  "a=2 b=2 c=3 x(t=3) z(t=3)",
		`<filter root="/content/s/p/jcr:content/x"/>`:                                           "a=2 b=2 x(t=3) y(t=2)",
		`<filter root="/content/s/p/jcr:content/x" mode="merge"/><filter root="/content/s/p"/>`: "a=3 c=3 x(t=2) z(t=3)",
	} {
		t.Run(sets, func(t *testing.T) {
			w := workspace{}
			w.edit(t, pagePath, pageWith(`a="2" b="2"`, `<x t="2"/><y t="2"/>`))
			w.importFolder(t, files{filterFile: filterOf(sets), pageFile: pageWith(`a="3" c="3"`, `<x t="3"/><z t="3"/>`)}, "", plain)
			w.want(t, pagePath, want)
		})
	}
}

func TestPruningAPackageRemovesOnlyWhatItBroughtAndAnswersFor(t *testing.T) {
	in := func(name string) string { return "jcr_root/content/" + name + "/.content.xml" }
	for filter, want := range map[string]string{
		filterOf(`<filter root="/content/s"/>`): "/content/s/gone /content/s/gone/too /content/s/parent",
		filterOf(""):                            "/content/s/gone /content/s/gone/too /content/s/parent",
		filterOf(`<filter root="/content/s"><exclude pattern=".*/too"/></filter>`): "/content/s/gone /content/s/parent",
		filterOf(`<filter root="/content/s" mode="update"/>`):                      "",
	} {
		w := workspace{}
		w.importFolder(t, files{in("s/a"): page(""), in("s/b"): page(""), in("s/gone"): page(""), in("s/gone/too"): page(""), in("s/parent"): page(""), in("other"): page("")}, "", plain)
		w.edit(t, "/content/s/parent/ours", page(""))
		now := files{filterFile: filter, in("s/a"): page(""), in("s/b"): page("")}
		wantList(t, "gone", w.importFolder(t, now, "", plain).Gone, want)
		w.want(t, "/content/s/gone", "jcr:title=Café")
		report := w.importFolder(t, now, "", pruning)
		wantList(t, "removed", report.Gone, want)
		for path, s := range w {
			if hasText := s.root.Child(content.ContentName) != nil; hasText && strings.Contains(want+" ", path+" ") {
				t.Errorf("%s is still there", path)
			}
		}
		w.want(t, "/content/s/parent/ours", "jcr:title=Café")
		w.want(t, "/content/other", "jcr:title=Café")
		if again := w.importFolder(t, now, "", pruning); report.PrunesMost != "" || again.HasChanged {
			t.Errorf("it would %q, and then changed more: %t", report.PrunesMost, again.HasChanged)
		}
	}
}

func TestPruningMostOfARootIsNoted(t *testing.T) {
	w, filter := workspace{}, filterOf(`<filter root="/content/s"/>`)
	w.importFolder(t, files{pageFile: page(`<a ` + asPage + `/><b ` + asPage + `/>`)}, "", plain)
	if got := w.importFolder(t, files{filterFile: filter, pageFile: page("")}, "", pruning).PrunesMost; got != "remove 2 of the 3 pages and assets under /content/s" {
		t.Errorf("it would %q", got)
	}
}

func TestJSONKeepsWhatItCannotCarry(t *testing.T) {
	w := workspace{}
	w.importFolder(t, files{
		pageFile: pageWith(`price="{Decimal}0.10" text="old"`, `<image alt="a"/>`), "jcr_root/content/s/p/_jcr_content/icon.binary": "icon",
		"jcr_root/content/s/p/_jcr_content/image/file": "picture",
	}, "", plain)
	before := w[pagePath].root
	var exported strings.Builder
	check(t, interchange.WriteJSON(&exported, before))
	for json, differences := range map[string]int{
		strings.Replace(exported.String(), `"old"`, `"new"`, 1):                                                       1,
		`{"jcr:primaryType": "cq:Page", "jcr:content": {"jcr:primaryType": "cq:PageContent", "image": {"alt": "a"}}}`: 2,
	} {
		check(t, w.Put(interchange.Write{Path: pagePath, Root: before}))
		upload, err := interchange.Open(strings.NewReader(json), int64(len(json)), interchange.Options{Name: "p.json", To: pagePath})
		check(t, err)
		report, err := w.tryImport(t, upload, plain)
		check(t, err)
		if got := content.Diff(before, w[pagePath].root); len(got) != differences || len(report.Warnings) > 0 {
			t.Errorf("%s changed %+v, with the warnings %q", json, got, report.Warnings)
		}
	}
}

func TestASiteTellsOfEditsThatItKeepsUntilTheyAreOverwritten(t *testing.T) {
	for name, forgetsOrigin := range map[string]bool{"imported here": false, "moved here or upgraded": true} {
		t.Run(name, func(t *testing.T) {
			w, other, site := workspace{}, workspace{}, files{"a.md": "Text", "b.md": "Text", "f.txt": "new", "g.txt": "new"}
			w.importFolder(t, site, "/site", plain)
			other.importFolder(t, files{"a.md": "Edited", "f.txt": "restored"}, "/site", plain)
			page, asset := w["/site/a"], w["/site/f.txt"]
			edited := other["/site/a"].root
			edited.Body().Props[content.ImportedProp] = page.root.Body().Props[content.ImportedProp]
			page.root, asset.root = edited, other["/site/f.txt"].root
			if forgetsOrigin {
				page.source = nil
			}
			w["/site/a"], w["/site/f.txt"] = page, asset

			for range 2 {
				if report := w.importFolder(t, site, "/site", plain); report.HasChanged || report.Edited != 2 {
					t.Errorf("got %+v, want 2 files that keep their edits", report)
				}
			}
			wantList(t, "changed", w.importFolder(t, site, "/site", interchange.Settings{Overwrite: true}).Changed, "a.md f.txt")
			if report := w.importFolder(t, site, "/site", plain); report.Edited != 0 {
				t.Errorf("%d files still keep edits", report.Edited)
			}
		})
	}
}
