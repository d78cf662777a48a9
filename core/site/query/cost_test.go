package query_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query"
	"github.com/wftui/wftui/core/site/query/fulltext"
)

// largeSite has pages in sections of 100, of which five are rare.
func largeSite(pages int) *site {
	root := &content.Node{Type: "rep:root"}
	for i := range pages {
		page := grow(root, fmt.Sprintf("/s%03d/p%02d", i/100, i%100))
		page.Type = content.PageType
		body := grow(page, content.ContentName)
		body.Props = content.Properties{"n": content.Long(int64(i)), "all": content.String("common words")}
		if i%(pages/5) == 7 {
			body.Props["rare"] = content.String("needle")
		}
	}
	return newSite(root)
}

func TestCostFollowsTheResult(t *testing.T) {
	s := largeSite(10_000)
	for statement, want := range map[string]int{
		"type=cq:Page;1_property=jcr:content/all;1_property.value=common words;2_property=jcr:content/rare;2_property.value=needle": 5,
		"type=cq:Page;fulltext=common need*": 5,
		"type=cq:Page;p.limit=3":             3,
		"path=/s050;nodename=p1?":            10,
		"//*[@rare or @n = 12 or @n > 9996]": 9,
		"//*[*/jcr:content/@rare]":           5,
		"/jcr:root/*":                        100,
		"/jcr:root/s001/p01/*[@n > 0]":       1,
		"select p.* from [cq:Page] as p join [nt:base] as c on isdescendantnode(c, p) where c.rare = 'needle'": 5,
	} {
		s.documentsRead, s.keysRead = 0, 0
		found := len(s.run(t, parse(t, lines(statement)), query.Options{}))
		if found != want || s.documentsRead > 200 || s.keysRead > 2000 {
			t.Errorf("%s found %d of %d, reading %d documents and %d keys", statement, found, want, s.documentsRead, s.keysRead)
		}
	}
}

func TestAQueryEndsWithItsBudgetOrContext(t *testing.T) {
	s, q := largeSite(1000), parse(t, "select * from [cq:Page] where not [jcr:content/all] = 'common words'")
	for budget := 1; budget < 50; budget++ {
		if n, err := q.Count(t.Context(), s, query.Options{Budget: budget}); n != 0 || !errors.Is(err, query.ErrTooCostly) {
			t.Fatalf("with a budget of %d: %d matches, %v", budget, n, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var errs []error
	for _, err := range parse(t, "//*").Paths(ctx, s, query.Options{}) {
		errs = append(errs, err)
		cancel()
	}
	if !slices.Equal(errs, []error{nil, context.Canceled}) {
		t.Errorf("after cancelling at the first result: %v", errs)
	}
}

func TestTermsHaveEveryWord(t *testing.T) {
	text := "Plain ÉTÉ naïve-Café 東京tower " + strings.Repeat("Long", 7) + " " + strings.Repeat("x", 23) + " " + strings.Repeat("y", 24) + " a_1 ٣d"
	root := &content.Node{}
	grow(root, "/a").Props["text"] = content.String(text)
	s := newSite(root)
	for word := range fulltext.Words(text) {
		if got := s.run(t, parse(t, "//*[jcr:contains(., '"+word+"')]"), query.Options{}); !slices.Equal(got, []string{"/a"}) {
			t.Errorf("%q finds %q", word, got)
		}
	}
}
