package query_test

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/query"
)

func TestRefusals(t *testing.T) {
	for _, c := range [][2]string{
		{" \n", "the query is empty"},
		{"path=/caf\xe9", "not UTF-8"},
		{"type=cq:Page;pth=/en", `QueryBuilder query, line 2, column 1: unknown predicate "pth"; did you mean "path"?`},
		{"type=cq:Page&pth=/en", "line 1, column 14: unknown predicate"},
		{"type=cq:Page\rmainasset=true", "line 2, column 1: the predicate mainasset is not supported"},
		{"property=a;property.vaule=b", `line 2, column 1: unknown parameter "property.vaule"; did you mean "value"?`},
		{"type=cq:Page;property=a", "line 2, column 1: the predicate property needs property.value"},
		{"type=cq:Page;path=", "path has no value"},
		{"type=cq:Page;path.self=true", "the predicate path needs path"},
		{"path=/a;path=/b", `"path" is given twice`},
		{"path=/a;path.flat=yes", "path.flat must be one of false, true"},
		{"path=/a/../b", "bad path"},
		{"p.limit=5", "no predicate"},
		{"path=/a;group.p.or=true", "line 2, column 1: this query or group has no predicate"},
		{"path=/a;group.type=a;group.p.limit=1", `unknown parameter "group.p.limit"`},
		{"path=/a;p.limit=ten", "p.limit must be a whole number"},
		{"path=/a;type cq:Page", "expected key=value"},
		{"type=cq:Page path=/a", "a line of its own"},
		{"path=/a type=cq:Page", "path runs on into type; put each predicate on a line of its own"},
		{"nodename=a* p.limit=5", "nodename runs on into p.limit"},
		{"path=/a&nodename=%x", "not URL-encoded"},
		{"daterange.property=a", "needs lowerBound or upperBound"},
		{"daterange.property=a;daterange.lowerBound=01/02/2027", "is not a date"},
		{"relativedaterange.property=a;relativedaterange.lowerBound=-999y", "more than 200 years"},
		{"boolproperty=a", "needs boolproperty.value"},
		{"excludepaths=(?!a)", "excludepaths: error parsing regexp"},
		{"fulltext=a OR", "no word to look for"},
		{"fulltext=a~2", "fuzzy and proximity search (~) is not supported"},
		{`fulltext="a b`, "closing quote"},

		{"//*[@a = 'b]", "XPath query, line 1, column 10: this ' is never closed"},
		{"//*[@a = 1] oder by @a", `column 13: expected the end of the query, found "oder"`},
		{"//*[2]", "a position such as [1] is not supported"},
		{"//a/jcr:deref(@b, '*')", `the function "jcr:deref" is not supported`},
		{"//*[@a = $unset]", "the bind variable $unset has no value"},
		{"//*[@a > xs:dateTime('soon')]", "is not a date"},

		{"select * from [a]\nwhere [é] == 1", `JCR-SQL2 query, line 2, column 12: expected a value`},
		{"select * from a where spellcheck('b')", `JCR-SQL query, line 1, column 23: the function "spellcheck" is not supported`},
		{"select * from [a] as x where y.b = 1", `there is no selector "y"`},
		{"select * from [a] as x join [b] as y on ischildnode(x, y) where c = 1", "must name one"},
		{"select * from [a] where isdescendantnode('')", "does not start with a slash"},
		{"select * from [a] wehre b = 1", `found "wehre"`},

		{"path=/" + strings.Repeat("a", query.MaxBytes), "longer than 64 KiB"},
		{"//*[" + strings.Repeat("(", 9000), "nested more than"},
		{strings.Repeat("(", 9000), "nested more than"},
		{"select * from [a] where " + strings.Repeat("not ", 9000), "nested more than"},
		{"select * from [a] where " + strings.Repeat("lower(", 9000), "nested more than"},
		{strings.Repeat("group.", 9000) + "path=/a", "nested more than"},
		{"/jcr:root" + strings.Repeat("/(a|b)", 40), "more than 256 branches"},
		{"/jcr:root" + strings.Repeat("/*", 40), "more than 16 steps"},
	} {
		_, err := query.Parse(query.Request{Statement: lines(c[0])})
		if fault.CodeOf(err) != fault.Invalid || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.80s: got %v, want %q", c[0], err, c[1])
		}
	}
}

func FuzzAnyTextIsRefusedOrRuns(f *testing.F) {
	for _, c := range selections {
		f.Add(lines(c[0]))
	}
	f.Fuzz(func(t *testing.T, statement string) {
		q, err := query.Parse(query.Request{Statement: statement})
		if err == nil && q.Explain() != "" {
			_, err = q.Count(t.Context(), newSite(nodeOf(t, "", smallSite)), query.Options{Budget: 1000})
		}
		if err != nil && fault.CodeOf(err) != fault.Invalid {
			t.Error(err)
		}
	})
}
