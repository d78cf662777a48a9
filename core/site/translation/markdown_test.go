package translation_test

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

// updateBody changes the original's body, has the copy updated, and returns the texts that were asked for.
func updateBody(w *servicetest.Workspace, body string) []string {
	w.T.Helper()
	w.Edit(w.Admin, original, "site:body", body)
	w.Start(w.Admin, "copy", original)
	return translate(w, french)
}

func TestAChangedOriginalKeepsWhatTheCopysEditorsDidToItsBody(t *testing.T) {
	const three = "One\n\nTwo\n\nThree\n"
	for name, c := range map[string]struct{ first, edited, second, asked, want string }{
		"added paragraphs": {three, "Avis\n\nFR One\n\nFR Two\n\n## Chez nous\n\nIci\n\nFR Three\n\nFin\n", "One\n\nOther\n\nThree\n\nFour\n",
			"Other,Four", "Avis\n\nFR One\n\nFR Other\n\n## Chez nous\n\nIci\n\nFR Three\n\nFin\n\nFR Four\n"},
		"the paragraph before is deleted": {three, "FR One\n\nFR Two\n\nAvis\n\nFR Three\n", "One\n\nThree\n", "", "FR One\n\nAvis\n\nFR Three\n"},
		"one added and one removed":       {three, "Avis\n\nFR One\n\nFR Three\n", "One\n\nNew\n\nTwo\n\nThree\n", "New", "Avis\n\nFR One\n\nFR New\n\nFR Three\n"},
		"a removed one changes":           {three, "FR One\n\nFR Three\n", "One\n\nOther\n\nThree\n", "Other", "FR One\n\nFR Other\n\nFR Three\n"},
		"added beside a corrected one":    {three, "FR One\n\nAvis\n\nFR Two!\n\nFR Three\n", "One\n\nTwo\n\nOther\n", "Other", "FR One\n\nAvis\n\nFR Two!\n\nFR Other\n"},
		"a moved one changes":             {three, "FR Three\n\nFR One\n\nFR Two\n", "One\n\nTwo\n\nOther\n", "Other", "FR Other\n\nFR One\n\nFR Two\n"},
		"a list": {"Intro\n\n- One\n- Two\n", "FR Intro\n\n- Zéro\n- FR One\n- FR Two\n\nAvis\n", "Intro\n\n- One\n- Two\n- Three\n",
			"Three", "FR Intro\n\n- Zéro\n- FR One\n- FR Two\n- FR Three\n\nAvis\n"},
		"code": {"One\n\n```\nhello\nworld\n```\n", "FR One\n\n```\nbonjour\nworld\n```\n", "Other\n\n```\nhello\nworld\n```\n\nEnd\n",
			"Other,End", "FR Other\n\n```\nbonjour\nworld\n```\n\nFR End\n"},
		"both change the code": {"One\n\n    hello\n", "FR One\n\n    bonjour\n", "One\n\n    goodbye\n", "", "FR One\n\n    goodbye\n"},
		"CRLF":                 {"\r\nOne\r\n", "\r\nFR One\r\n\r\nAvis\r\n", "\r\nNew\r\n\r\nOne\r\n", "New", "\r\nFR New\r\n\r\nFR One\r\n\r\nAvis\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newSite(t)
			translate(w, french)
			updateBody(w, c.first)
			w.Edit(w.Admin, french, "site:body", c.edited)
			if asked := strings.Join(updateBody(w, c.second), ","); asked != c.asked {
				t.Errorf("the update asks for %q, want %q", asked, c.asked)
			}
			wantProps(w, french, map[string]string{"site:body": c.want})

			// The editors' work also outlasts the update after that.
			if asked := updateBody(w, c.second+"\n# Last\n"); !slices.Equal(asked, []string{"Last"}) {
				t.Errorf("the next update asks for %q", asked)
			}
			if got := w.Props(french)["site:body"].String(); strings.Join(strings.Fields(strings.Replace(got, "# FR Last", "", 1)), " ") != strings.Join(strings.Fields(c.want), " ") {
				t.Errorf("the next update leaves %q", got)
			}
		})
	}
}

func TestACopyGoesWhereTheGeneratorLooksForPages(t *testing.T) {
	for _, c := range []struct{ settings, page, copied string }{
		{"/content/blog/hugo.toml", "/content/blog/content/posts/hello", "/content/blog/content/fr/posts/hello"},
		{"/content/blog/site/config.yaml", "/content/blog/site/content/hello", "/content/blog/site/content/fr/hello"},
		{"/content/blog/hugo.toml", "/content/blog/content/en/hello", "/content/blog/content/fr/hello"},
		{"/content/blog/mkdocs.yml", "/content/blog/docs/hello", "/content/blog/docs/fr/hello"},
		{"/content/blog/_config.yml", "/content/blog/docs/hello", "/content/blog/fr/docs/hello"},
	} {
		w := newSite(t)
		w.Page(c.settings, "Settings")
		w.Edit(w.Admin, w.Page(c.page, "Hello"), "site:file", "hello.md")
		w.Start(w.Admin, "copy", c.page)
		if asked := translate(w, c.copied); len(asked) == 0 {
			t.Errorf("%s has nothing to translate", c.copied)
		}
	}
}

// importSite takes names and contents in turn.
func importSite(w *servicetest.Workspace, files ...string) {
	importAs(w, api.ImportRequest{NoLaunchers: true}, files...)
}

func importAs(w *servicetest.Workspace, request api.ImportRequest, files ...string) {
	request.Name, request.To = "blog.zip", "/content/blog"
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for file := range slices.Chunk(files, 2) {
		entry, err := archive.Create(file[0])
		w.Must(err)
		_, err = entry.Write([]byte(file[1]))
		w.Must(err)
	}
	w.Must(archive.Close())
	_, err := api.Import.Upload(w.T.Context(), w.Admin, request, &zipped)
	w.Must(err)
}

func TestACopyGetsThePicturesBesideItsOriginal(t *testing.T) {
	const blog = "/content/blog/"
	w := newSite(t)
	wantFiles := func(want map[string]string) {
		t.Helper()
		for name, text := range want {
			var got bytes.Buffer
			_ = api.ReadFile.Download(t.Context(), w.Admin, api.NodeRequest{Path: blog + name}, &got) // a missing one is empty
			if got.String() != text {
				t.Errorf("%s holds %q, want %q", name, &got, text)
			}
		}
	}
	copyAndTranslate := func(page string) {
		t.Helper()
		if failure := w.Start(w.Admin, "copy", blog+"en/"+page).Failure; failure != nil {
			t.Fatal(failure)
		}
		translate(w, blog+"fr/"+page)
	}
	const post = "---\ncover: cover.jpg\n---\nSee ![it](<img/the pier.png>) {{< figure src=\"../sign.png\" >}} ![](../logo.png) ![](gone.png)\n"
	importSite(w, "index.md", "Home", "logo.png", "logo", "en/post.md", post, "en/cover.jpg", "cover", "en/sign.png", "sign", "en/img/the pier.png", "pier",
		"en/unused.png", "unused", "en/trip/index.md", "Trip", "en/trip/map.png", "map", "en/trip/days/one.png", "one")
	copyAndTranslate("post")
	copyAndTranslate("trip")
	wantFiles(map[string]string{"fr/cover.jpg": "cover", "fr/sign.png": "sign", "fr/img/the pier.png": "pier", "fr/unused.png": "", "fr/logo.png": ""})
	w.Start(w.Admin, "publish_example", blog+"fr/trip")
	for _, name := range []string{"index.md", "map.png", "days/one.png"} {
		if _, err := os.Stat(filepath.Join(w.PublishDir, blog, "fr/trip", name)); err != nil {
			t.Error(err)
		}
	}

	importSite(w, "index.md", "Home", "en/post.md", post+"\nMore\n", "en/cover.jpg", "new cover", "en/sign.png", "new sign", "fr/sign.png", "panneau")
	copyAndTranslate("post")
	wantFiles(map[string]string{"fr/cover.jpg": "new cover", "fr/sign.png": "panneau"})
}
