package query_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query"
)

const smallSite = `{"jcr:primaryType": "rep:root",
"dam": {"jcr:primaryType": "sling:OrderedFolder",
	"logo.png": {"jcr:primaryType": "dam:Asset", "jcr:mixinTypes": ["mix:versionable"],
		"jcr:content": {"jcr:primaryType": "dam:AssetContent", "metadata": {"dc:title": "Blue logo 東京都", "width": 640}}},
	"map.jpg": {"jcr:primaryType": "dam:Asset",
		"jcr:content": {"jcr:primaryType": "dam:AssetContent", "metadata": {"dc:title": "Blue map", "width": "90"}}}},
"en": {"jcr:primaryType": "cq:Page", "jcr:content": {"jcr:primaryType": "cq:PageContent", "jcr:title": "home", "hide": false},
	"about": {"jcr:primaryType": "cq:Page", "jcr:content": {"jcr:primaryType": "cq:PageContent",
		"jcr:title": "About us", "cq:tags": ["site:topic/people", "site:new"], "hide": true, "id": 9007199254740993,
		"cq:lastModified": "{Date}2027-03-09T12:00:00Z", "published": "{Date}2027-03-01T00:00:00Z"}},
	"news": {"jcr:primaryType": "cq:Page", "jcr:content": {"jcr:primaryType": "cq:PageContent",
		"jcr:title": "News", "cq:tags": ["site:topics"], "cq:template": "/conf/article", "id": 9007199254740992,
		"cq:lastModified": "{Date}2027-01-01T01:00:00+01:00", "published": "{Date}2027-01-01T00:00:00Z",
		"root": {"text": {"kind": "text", "text": "<p>The quick brown Fox, R&D</p>"}}},
		"2027": {"jcr:primaryType": "cq:Page", "jcr:content": {"jcr:primaryType": "cq:PageContent", "jcr:title": "100% fox"}}}},
"en-gb": {"jcr:primaryType": "cq:Page"}}`

// selections pairs queries with what they select. In QueryBuilder, a semicolon stands for a new line.
var selections = [][2]string{
	{"path=/en;type=cq:Page", "/en/about /en/news /en/news/2027"},
	{"path=/en/;path.self=true;type=cq:Page", "/en /en/about /en/news /en/news/2027"},
	{"path=/en;path.flat=true", "/en/jcr:content /en/about /en/news"},
	{"path=/*/news;path.exact=true", "/en/news"},
	{"path=/en/news/jcr:content", "/en/news/jcr:content/root /en/news/jcr:content/root/text"},
	{"type=cq:Page;excludepaths=.*/news(/.*)?", "/en /en-gb /en/about"},
	{"type=cq:Page;group.p.not=true;group.path=/en", "/en /en-gb"},
	{"type=sling:Folder", "/dam"},
	{"type=mix:referenceable", "/dam/logo.png"},
	{"type=nt:hierarchyNode;path=/;path.flat=true", "/dam /en /en-gb"},
	{"nodename=*.[jp][pn]?", "/dam/logo.png /dam/map.jpg"},
	{"p.or=true;1_nodename=ab*;2_group.type=dam:Asset;2_group.nodename=map.jpg", "/dam/map.jpg /en/about"},
	{"property=jcr:content/@jcr:title;property.1_value=News;property.2_value=home", "/en /en/news"},
	{"property=cq:tags;property.and=true;property.1_value=site:new;property.2_value=site:topics", ""},
	{"property=jcr:content/jcr:title;property.operation=like;property.value=100\\%%", "/en/news/2027"},
	{"property=jcr:content/hide;property.operation=unequals;property.value=true", "/en"},
	{"type=cq:Page;property=jcr:content/hide;property.operation=not", "/en/news /en/news/2027"},
	{"type=cq:Page;property=jcr:content/hide;property.operation=exists", "/en /en/about"},
	{"type=cq:Page;property=kind;property.depth=3;property.value=text", "/en/news"},
	{"type=cq:PageContent;boolproperty=hide;boolproperty.value=true", "/en/about/jcr:content"},
	{"type=cq:Page;boolproperty=jcr:content/hide;boolproperty.value=false", "/en /en/news /en/news/2027"},
	{"tagid=site:topic;tagid.property=jcr:content/cq:tags", "/en/about"},
	{"rangeproperty.property=jcr:content/metadata/width;rangeproperty.upperBound=640", "/dam/map.jpg"},
	{"daterange.property=jcr:content/cq:lastModified;daterange.lowerBound=2027-01-01", "/en/about"},
	{"daterange.property=jcr:content/cq:lastModified;daterange.lowerBound=2027-01-01;daterange.lowerOperation=>=", "/en/about /en/news"},
	{"daterange.property=jcr:content/published;daterange.upperBound=2027-01-01;daterange.timeZone=America/Lima", "/en/news"},
	{"relativedaterange.property=jcr:content/cq:lastModified;relativedaterange.lowerBound=-2d", "/en/about"},
	{"dateComparison.property1=cq:lastModified;dateComparison.property2=published;dateComparison.operation=greater", "/en/about/jcr:content"},
	{"type=cq:Page;fulltext=FOX", "/en/news /en/news/2027"},
	{"type=cq:Page;fulltext=fox -quick OR hom?", "/en /en/news/2027"},
	{`type=cq:Page;fulltext="quick brown" new*`, "/en/news"},
	{`type=cq:Page;fulltext="brown quick"`, ""},
	{"type=cq:Page;fulltext=article", ""},
	{"fulltext=article;fulltext.relPath=jcr:content/@cq:template", "/en/news"},
	{"type=dam:Asset;fulltext=京都", "/dam/logo.png"},
	{"fulltext=R&D;type=cq:Page", "/en/news"},
	{"type=cq:Page;orderby=@jcr:content/jcr:title;orderby.case=ignore;orderby.sort=desc;p.offset=1;p.limit=2", "/en /en/about"},
	{"type=cq:Page;p.limit=0", ""},
	{"\uFEFF# pages\r\n type = cq:Page \r\n\r\npath=/en/news\r\n", "/en/news/2027"},
	{"type=cq%3APage&property=jcr:content/jcr:title&property.value=About+us", "/en/about"},
	{"http://aem.example.com/bin/querybuilder.json?nodename=news&p.hits=full&_charset_=utf-8", "/en/news"},

	{"/jcr:root/en//element(*, cq:Page)[jcr:content/@jcr:title = $title]", "/en/news"},
	{"/jcr:root/(dam|en)/*[jcr:like(fn:name(), '%a%')] order by fn:name() descending", "/dam/map.jpg /en/about"},
	{"(/jcr:root/dam | //element(*, sling:Folder))", "/dam"},
	{"/jcr:root/en/*/jcr:content[@hide = true()]/..", "/en/about"},
	{"/jcr:root/en/news/2027 | /jcr:root/en/news/_x0032_027", "/en/news/2027"},
	{"//*[@published < xs:dateTime('2027-02-01T00:00:00.000Z')]", "/en/news/jcr:content"},
	{"//*[news/jcr:content/@jcr:title]", "/en"},
	{"//*[../@jcr:title = 'News']", "/en/news/jcr:content/root"},

	{"select * from [cq:Page] where [jcr:content/id] = 9007199254740993", "/en/about"},
	{"select * from [cq:Page] where [jcr:content/published] > '2027-02-01'", "/en/about"},
	{"select * from [cq:Page] where [jcr:content/jcr:title] not in ('home', 'News') option(limit 1)", "/en/about"},
	{"select p.* from [cq:Page] as p join [nt:base] as c on isdescendantnode(c, p) where c.kind = 'text' order by p.[jcr:path]", "/en /en/news"},
	{"select p.* from [cq:Page] as p left join [cq:PageContent] as c on ischildnode(c, p) where c.[jcr:title] is null", "/en-gb"},
	{"select * from [cq:Page] where similar(., '/en/news/2027')", "/en/news /en/news/2027"},
	{"select * from cq:Page where jcr:path like '/en/%' and not jcr:path like '/en/%/%'", "/en/about /en/news"},
	{"SELECT * FROM cq:PageContent WHERE 'site:new' IN cq:tags", "/en/about/jcr:content"},
}

func lines(statement string) string { return strings.ReplaceAll(statement, ";", "\n") }

func TestSelections(t *testing.T) {
	s := newSite(nodeOf(t, "", smallSite))
	for _, c := range selections {
		q := parse(t, lines(c[0]))
		paths := s.run(t, q, query.Options{})
		if got := strings.Join(paths, " "); got != c[1] {
			t.Errorf("%s selects %q, want %q", c[0], got, c[1])
		}
		if count, err := q.Count(t.Context(), s, query.Options{}); err != nil || count != len(paths) {
			t.Errorf("%s counts %d, %v, and selects %d", c[0], count, err, len(paths))
		}
	}
}

func TestHiddenNodesAreAsIfAbsent(t *testing.T) {
	for _, hidden := range []string{"/en/about", "/en/news", "/en/news/jcr:content/root", "/dam/map.jpg"} {
		whole, pruned := nodeOf(t, "", smallSite), nodeOf(t, "", smallSite)
		parent := pruned.Find(content.Parent(hidden)[1:])
		i := parent.ChildIndex(content.Name(hidden))
		parent.Children = slices.Delete(parent.Children, i, i+1)
		withHidden, without := newSite(whole), newSite(pruned)
		options := query.Options{Readable: func(path string) bool { return !content.Within(path, hidden) }}
		for _, c := range selections {
			q := parse(t, lines(c[0]))
			if got, want := withHidden.run(t, q, options), without.run(t, q, query.Options{}); !slices.Equal(got, want) {
				t.Errorf("with %s hidden, %s selects %q, want %q", hidden, c[0], got, want)
			}
		}
	}
}

func TestExplain(t *testing.T) {
	got := parse(t, lines("path=/en;type=cq:Page;rangeproperty.property=n;rangeproperty.lowerBound=3;orderby=path;p.limit=5")).Explain()
	want := `language: querybuilder
read: intersect
  paths below /en
  index lookup of type cq:Page
  index range of [n] > 3
test: below /en
test: type cq:Page
test: [n] > 3
sort: path()
limit: 5
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAnXPathWithoutItsRootWarns(t *testing.T) {
	if warnings := parse(t, "/en//*").Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "/jcr:root/en") {
		t.Errorf("warnings are %q", warnings)
	}
}
