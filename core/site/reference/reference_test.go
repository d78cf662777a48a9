package reference_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/reference"
)

func exists(path string) bool {
	return slices.Contains([]string{
		"/content/dam/a.jpg", "/content/dam/a.jpg.jpg", "/content/dam/b.pdf", "/content/dam/our team (1).png", "/content/dam/50%25.png",
		"/content/dam/q&a.pdf", "/content/dam/faq", "/content/site/en", "/content/experience-fragments/footer/master",
	}, path)
}

func TestEveryFormOfLinkIsFound(t *testing.T) {
	for value, want := range map[string]string{
		`/content/dam/a.jpg`:                                 "/content/dam/a.jpg",
		`/content/dam/a.jpg.jpg`:                             "/content/dam/a.jpg.jpg",
		`/content/dam/a.jpg/jcr:content/renditions/original`: "/content/dam/a.jpg",
		`<img src="/content/dam/a.jpg/_jcr_content/renditions/cq5dam.web.1.1.jpeg">`: "/content/dam/a.jpg",
		`<img src='/content/dam/a.jpg/jcr%3acontent/renditions/original'>`:           "/content/dam/a.jpg",
		`<img src=/content/dam/a.jpg.transform/w200/image.png>`:                      "/content/dam/a.jpg",
		`<a href="/content/dam/b.pdf.coredownload.inline.pdf?x=1#page=2">`:           "/content/dam/b.pdf",
		`<img srcset="/content/dam/a.jpg 1x,/content/dam/b.pdf 2x">`:                 "/content/dam/a.jpg /content/dam/b.pdf",
		`<div style="background:url(&quot;/content/dam/a.jpg&quot;)">`:               "/content/dam/a.jpg",
		`![Us](/content/dam/our%20team%20(1).png "title")`:                           "/content/dam/our team (1).png",
		`/content/dam/our team (1).png`:                                              "/content/dam/our team (1).png",
		`/content/dam/50%25.png`:                                                     "/content/dam/50%25.png",
		`<a href="/content/dam/q&amp;a.pdf">`:                                        "/content/dam/q&a.pdf",
		`{"image":"\/content\/dam\/a.jpg"}`:                                          "/content/dam/a.jpg",
		`See /content/site/en.html, or /content/dam/faq.`:                            "/content/dam/faq /content/site/en",
		`/content/experience-fragments/footer/master/jcr:content/root`:               "/content/experience-fragments/footer/master",
		`https://example.com/content/dam/a.jpg`:                                      "",
		`/apps/site/content/dam/a.jpg`:                                               "",
	} {
		found, missing := reference.Targets(content.NewPage(content.Properties{"anyName": content.Strings("", value)}), exists)
		if got := strings.Join(found, " "); got != want || missing != nil {
			t.Errorf("%s: found %q and missed %q, want %q", value, got, missing, want)
		}
	}
}

func TestALinkThatLeadsNowhereIsNamed(t *testing.T) {
	for value, want := range map[string]string{
		`/content/dam/new logo.png`:                           "/content/dam/new logo.png",
		`<a href="/content/site/en/gone.html#top">it</a>`:     "/content/site/en/gone",
		`![](/content/dam/gone.png) and more`:                 "/content/dam/gone.png",
		`/content/dam/gone.png/_jcr_content/renditions/x.png`: "/content/dam/gone.png",
	} {
		found, missing := reference.Targets(content.NewPage(content.Properties{"text": content.String(value)}), exists)
		if found != nil || !slices.Equal(missing, []string{want}) {
			t.Errorf("%s: found %q and missed %q, want only %q missed", value, found, missing, want)
		}
	}
}

func TestBookkeepingAndAnnotationsAreNoReferences(t *testing.T) {
	page := content.NewPage(content.Properties{"cq:master": content.String("/content/site/en"), "dam:sourceDocument": content.String("/content/dam/a.docx")})
	page.Body().Children = []*content.Node{
		{Name: "cq:annotations", Props: content.Properties{"text": content.String("Use /content/dam/a.jpg instead")}},
		{Name: "teaser", Props: content.Properties{"file": content.String("/content/dam/b.pdf")}},
	}
	links := reference.Links(page)
	if len(links) != 1 || links[0].Node != "jcr:content/teaser" || links[0].Property != "file" {
		t.Errorf("got %+v, want only the teaser's file", links)
	}
}
