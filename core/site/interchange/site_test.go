package interchange_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
)

func TestASiteBringsWhatItsGeneratorNeedsAndNamesTheRest(t *testing.T) {
	imported := strings.Fields(`.eleventy.js .htaccess .ruby-version .well-known/security.txt a.md docs/.pages docs/.vitepress/config.ts
		docs/.vitepress/theme/Layout.vue docs/.vitepress/theme/tokens.css docs/blog/.authors.yml guide/config.yaml guide/resources/a.md h/content/a.md h/data/credentials.yml h/hugo.toml j/_config.yml j/public.key`)
	leftOut := strings.Fields(`.aws/ .env .env.production .github/ .htpasswd .npmrc .secrets.yml .unknownrc .vscode/ a.md~ credentials.json deploy/id_rsa
		deploy/privkey.pem deploy/terraform.tfstate docs/.vitepress/dist/ h/public/ h/server.key j/_site/ j/secrets.yml node_modules/ prod.env`)
	site := files{}
	for _, name := range slices.Concat(imported, leftOut) {
		if strings.HasSuffix(name, "/") {
			name += "a.md"
		}
		site[name] = ""
	}
	report := workspace{}.importFolder(t, site, "/site", plain)
	wantList(t, "added", slices.Sorted(slices.Values(report.Added)), strings.Join(imported, " "))
	wantList(t, "left out", slices.Sorted(slices.Values(report.LeftOut)), strings.Join(leftOut, " "))
}

func TestAFileThatIsNoPageTravelsAsItIs(t *testing.T) {
	bomb := []string{"---", "a: &a [x,x,x,x,x,x,x,x,x]"}
	for name := 'b'; name < 'm'; name++ {
		bomb = append(bomb, strings.NewReplacer("N", string(name), "P", string(name-1)).Replace("N: &N [*P,*P,*P,*P,*P,*P,*P,*P,*P]"))
	}
	for cause, written := range map[string]string{
		"a.md:1: the front matter that opens here is never closed":    "---\ntitle: x\n",
		"a.md:3: the front matter is not valid YAML":                  "---\na: 1\nb: c: d\n---\n",
		"a.md:3: the front matter is not valid TOML":                  "+++\na = 1\nb: 2\n+++\n",
		"a.md:2: the front matter is not lines of `key: value`":       "---\nSome words\n---\n",
		"a.md:3: the front matter is not valid JSON":                  "{\n\"a\": 1,\n}\n",
		"a.md:2: the front matter is not valid YAML: a map or a list": "---\ndate: {{ .Date }}\n---\n",
		"a.md:1: the front matter is a program":                       "---js\nconst a = 1\n---\nText",
		"a.md:1: the front matter is nested deeper":                   "+++\n" + strings.Repeat("a.", 40) + "b = 1\n+++\n",
		"a.md:2: the byte 0xe9 is not UTF-8":                          "x\r\ncaf\xe9",
		"a.md: it is saved as UTF-16":                                 "\xff\xfex\x00",
		"4 MiB of Markdown at most":                                   strings.Repeat("x", 4<<20+1),
		"alias":                                                       strings.Join(bomb, "\n") + "\n---\n",
	} {
		w, site := workspace{}, files{"a.md": written, "a/b.md": "", "c.md": ""}
		report := w.importFolder(t, site, "/site", plain)
		if len(report.Added) != 3 || len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], cause) {
			t.Errorf("added %q with the warnings %q, want %q", report.Added, report.Warnings, cause)
		}
		if asset := w["/site/a.md"].root; asset != nil {
			if bytes, _, _ := asset.File(); bytes != newBlobs().put([]byte(written)) {
				t.Errorf("%s: the asset holds other bytes", cause)
			}
		} else if published, err := interchange.Markdown(w["/site/a"].root); published != written {
			t.Errorf("%q came back as %q: %v", written, published, err)
		}
		if again := w.importFolder(t, site, "/site", pruning); again.HasChanged || again.Unchanged != 3 {
			t.Errorf("%s: the second import gave %+v", cause, again)
		}

		w = workspace{}
		w.importFolder(t, files{"a.md": "", "c.md": ""}, "/site", plain)
		_, err := w.tryImport(t, openFolder(t, files{"a.md": written, "c.md": written}.listed(nil), "/site"), plain)
		if message := fmt.Sprint(err); !strings.Contains(message, cause) || !strings.Contains(message, "in/c.md") {
			t.Errorf("breaking two pages gave %v, want both with %q", err, cause)
		}
	}
}

func TestTheSecondFileForAPageBecomesAnAsset(t *testing.T) {
	w := workspace{}
	report := w.importFolder(t, files{"a.md": "", "a/index.md": "", "a/_index.md": "", "LICENSE": "", "LICENSE.md": "", "b.markdown": "", "b.md": ""}, "/site", plain)
	for _, path := range []string{"a.md", "a/index.md", "LICENSE", "LICENSE.md", "b.md"} {
		if record, _ := w.Record("/site/" + path); record.Type != content.AssetType {
			t.Errorf("%s is a %q", path, record.Type)
		}
	}
	if report.Pages != 2 || len(report.Added) != 7 || len(report.Warnings) != 4 {
		t.Errorf("got %+v", report)
	}
}

func TestNamesThatCannotBePublishedAreAllRefusedAtOnce(t *testing.T) {
	site := files{"a.md": "", "A.md": "", "é.md": "", "e\u0301.md": "", "jcr:content.md": "", "b.md": "", "b.md/c": ""}
	_, err := tryRead(site.zip(t), "site/", "/site")
	for _, want := range []string{"A.md and a.md differ only in letter", "é.md differ only", "jcr:content cannot name a file", "both a file and a folder"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPruningSparesALanguageCopyThatWasMadeHere(t *testing.T) {
	w, site := workspace{}, files{"en/a.md": "Hello"}
	w.importFolder(t, site, "/site", plain)
	copied := w["/site/en/a"]
	copied.root = content.NewPage(content.Properties{content.SiteFileProp: content.String("a.md"), content.OriginalProp: content.String("id")})
	copied.source = nil
	w["/site/fr"] = copied
	pruning := plain
	pruning.Prune = true
	if report := w.importFolder(t, site, "/site", pruning); len(report.Gone) > 0 || w.Node("/site/fr") == nil {
		t.Errorf("the import found %q gone", report.Gone)
	}
}
