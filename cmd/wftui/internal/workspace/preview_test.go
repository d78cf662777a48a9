package workspace

import "testing"

func TestAPreviewLinkNamesThePageBelowTheSitesTop(t *testing.T) {
	site := PreviewSettings{URL: "https://preview.example.com{path}.html?r={revision}", From: "/content/site/"}
	for path, want := range map[string]string{
		"/content/site/en/a b?c": "https://preview.example.com/en/a%20b%3Fc.html?r=7f",
		"/content/sitemap":       "",
	} {
		if got := site.link(path, "7f"); got != want {
			t.Errorf("the link to %s is %q, want %q", path, got, want)
		}
	}
	if err := site.check(); err != nil {
		t.Error(err)
	}
	for _, wrong := range []PreviewSettings{{URL: "https://preview.example.com"}, {URL: "preview{path}"}, {From: "/content"}} {
		if wrong.check() == nil {
			t.Errorf("%+v is taken", wrong)
		}
	}
}
