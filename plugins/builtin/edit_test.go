package builtin_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/plugins/sdktest"
)

func TestSetReachesNestedNodes(t *testing.T) {
	site := newSite(t)
	site.MustRun(part("set"), sdktest.Call{Payload: page, Args: values{
		"top": 1, "metadata/dc:title": "Logo", "./jcr:content/metadata/rights/year": 2027, "absent/name": nil, "./draft": nil,
	}})
	body := site.Node(page).Body()
	got := fmt.Sprint(body.Props.Native(), body.Find("metadata").Props.Native(), body.Find("metadata/rights").Props.Native(), len(body.Children))
	if want := "map[jcr:title:Title top:1] map[dc:title:Logo] map[year:2027] 1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, outside := range []string{"../../other/jcr:content/x", "/content/other/x", "a//b"} {
		if _, err := site.Run(part("set"), sdktest.Call{Payload: page, Args: values{outside: 1}}); !sdktest.IsPermanent(err) {
			t.Errorf("%s gives %v", outside, err)
		}
	}
}

func TestReplaceChangesWhatPeopleRead(t *testing.T) {
	for _, c := range []struct{ name, value, find, with, want string }{
		{"jcr:title", "Acme and Acme", "Acme", "Apex", "Apex and Apex"},
		{"teaser", "By Acme", "Acme", "", "By "},
		{"sling:resourceType", "acme/text", "acme", "apex", "acme/text"},
		{"link", "/content/acme", "acme", "apex", "/content/acme"},
		{"link", "/content/acme", "/content/acme", "/content/apex", "/content/apex"},
		{"text", `<p class=p>p &amp; q</p>`, "p & q", "<b>", `<p class=p>&lt;b&gt;</p>`},
		{"text", `<p>amp &amp;<img src="/amp.png" alt="amp"><style>.amp{}</style><a`, "amp", "x", `<p>x &amp;<img src="/amp.png" alt="x"><style>.amp{}</style><a`},
		{"site:body", "[acme](/acme) at https://acme.example, acme", "acme", "apex", "[apex](/acme) at https://acme.example, apex"},
	} {
		site := newSite(t)
		site.AddNode(page+"/jcr:content/part", "nt:unstructured", values{c.name: c.value})
		site.MustRun(part("replace"), sdktest.Call{Payload: page, Args: values{"find": c.find, "with": c.with}})
		if got := site.Props(page + "/jcr:content/part")[c.name].Text(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.value, got, c.want)
		}
	}
	if err := newSite(t).CheckArgs(part("replace"), values{"find": "a"}); !strings.Contains(fmt.Sprint(err), "with is required") {
		t.Errorf("a missing replacement gives %v", err)
	}
}

func TestReplaceRefusesToAddTooMuch(t *testing.T) {
	many := strings.Repeat("a", 400) // each node alone is within the limit
	for _, value := range []string{many, "<p>" + strings.Repeat("&#97;", 400) + "</p>", `<p><img alt="` + many + `"></p>`} {
		site := newSite(t)
		for _, name := range []string{"one", "two"} {
			site.AddNode(page+"/jcr:content/"+name, "nt:unstructured", values{"text": value})
		}
		_, err := site.Run(part("replace"), sdktest.Call{Payload: page, Args: values{"find": "a", "with": strings.Repeat("b", 2000)}})
		if !strings.Contains(fmt.Sprint(err), "more than 1 MiB") {
			t.Errorf("%.20s: got %v", value, err)
		}
	}
}

func TestMove(t *testing.T) {
	for want, args := range map[string]any{"/content/site/new": "/content/site/new", "/content/page": values{"into": "/content/"}, page: values{"to": page}} {
		site := newSite(t)
		site.MustRun(part("move"), sdktest.Call{Payload: page, Args: args})
		if site.Node(want) == nil || want != page && site.Node(page) != nil {
			t.Errorf("%v did not lead to %s", args, want)
		}
	}
	for _, args := range []any{nil, values{"to": "/a", "into": "/b"}, "/content/../etc", "relative"} {
		if newSite(t).CheckArgs(part("move"), args) == nil {
			t.Errorf("%v passes the check", args)
		}
	}
}
