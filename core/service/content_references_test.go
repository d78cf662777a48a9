package service_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/repository"
)

func TestTheIndexFindsEverySpellingOfALink(t *testing.T) {
	for _, name := range []string{"news", strings.Repeat("long", 40)} {
		w := servicetest.New(t)
		target := w.Page("/content/site/"+name, "Target")
		w.Page(target+"/below", "Below")
		w.Page(target+"letter", "Another")
		var want []string
		for i, link := range []string{
			target, target + "/below.html#top", `<a href="` + target + `.html">a</a>`, "&quot;" + target + "&quot;",
			`{"to":"` + strings.ReplaceAll(target, "/", `\/`) + `"}`, strings.Replace(target, "site", "%73ite", 1),
		} {
			want = append(want, w.Page(fmt.Sprint("/content/links-", i), "Links"))
			w.Edit(w.Admin, want[i], "sling:target", link)
		}
		w.Edit(w.Admin, w.Page("/content/near", "Near"), "text", target+"letter")

		check := func(when string) {
			var got []string
			for _, reference := range servicetest.Call(w, w.Admin, api.ListReferences, api.NodeRequest{Path: target}) {
				got = append(got, reference.Path)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s, %v link to %s; want %v", when, got, target, want)
			}
		}
		check("right after the edits")
		w.Must(repository.Reindex(t.Context(), w.DB))
		w.Restart()
		check("once they are indexed")
	}
}
