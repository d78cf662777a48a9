package prose_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/prose"
)

func replaced(name, value, find, with string) (string, error) {
	replacer := prose.Replacer{Find: find, With: with}
	changed, _, err := replacer.Properties(&content.Node{Props: content.Properties{name: content.String(value)}})
	if after, has := changed[name]; has {
		return after.Text(), err
	}
	return value, err
}

func TestReplaceChangesOnlyTheProseOfMarkdown(t *testing.T) {
	for _, body := range []string{ // @ is to change
		"@ [the guide][acme], a note[^acme].\n\n[^acme]: By @.\n\n@\n\n[acme]: https://example.com/acme \"@\"\n",
		"{{< acme-button >}} [@]({{< ref \"/posts/acme\" >}}) {% include acme.html %} {{ site.acme }} {{ @",
		"{{< note acme >}}\n@\n{{< /note >}}\n\n{% highlight go %}\nacme\n{% endhighlight %}",
		"## Why @ {#why-acme}\r\n\r\n[jump](#why-acme) ![@](acme.png '@')\r\n{.acme}\r\n",
		"`acme` @\n\n```acme\nacme\n```\n\n    acme\n",
		"<div class=\"acme\" title=\"@\">\n@ <code>acme</code>\n</div>\n\n<img src='acme.png' alt=\"@\"> <Acme acme /> @ <!-- acme -->",
		"| @ |\n|---|\n| **@**'s |\n\n> - [ ] @_@!",
		"@ :acme: \\(acme\\) $acme$ <code>acme</code> [@](a){ .acme }\n{class=\"acme\"}\n\n@\n: @\n\n> [!acme] @\n> @\n\n!!! acme\n\n    @",
		"@/other, images/acme.png, ../acme, /docs/acme, www.acme.com and <https://acme.com>",
	} {
		got, err := replaced(content.MarkdownProp, strings.ReplaceAll(body, "@", "acme"), "acme", "apex")
		if want := strings.ReplaceAll(body, "@", "apex"); err != nil || got != want {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
}

func TestAReplacementInMarkdownStaysText(t *testing.T) {
	for _, c := range []struct{ body, with, want string }{
		{`![Desk](a.png "Our acme")`, `27" monitor`, `![Desk](a.png "Our 27&#34; monitor")`},
		{"| acme | 1 |\n|---|---|", "Tea | Coffee", "| Tea \\| Coffee | 1 |\n|---|---|"},
		{"acme wins", "# 1", `\# 1 wins`},
		{"We met\nacme today", "1. FC", "We met\n1\\. FC today"},
		{"acme is out", "3.5 my_app", "3.5 my_app is out"},
		{"See acme", "https://example.com/new_docs", "See https://example.com/new_docs"},
		{`<img alt="acme">`, "Tea | Coffee", `<img alt="Tea | Coffee">`},
		{"By acme", "<b>{{ x }} & Co", "By &lt;b>&#123;&#123; x }} & Co"},
		{`<img alt="acme"> acme`, `"A"`, `<img alt="&#34;A&#34;"> "A"`},
	} {
		if got, err := replaced(content.MarkdownProp, c.body, "acme", c.with); err != nil || got != c.want {
			t.Errorf("got %q (%v), want %q", got, err, c.want)
		}
	}
}

func TestAReplacementThatWouldBreakMarkupIsRefused(t *testing.T) {
	for body, with := range map[string]string{"**Our acme** wins": "", "acme[1](/notes)": "Yahoo!", "Our\nacme\nshop": ""} {
		if got, err := replaced(content.MarkdownProp, body, "acme", with); !strings.Contains(fmt.Sprint(err), "would change the markup") {
			t.Errorf("%q becomes %q (%v)", body, got, err)
		}
	}
}

func TestWordsWithASlashStayTextInProseAndAsTheyAreInCode(t *testing.T) {
	got, err := replaced(content.MarkdownProp, "| 24/7 | x |\n|---|---|\n\n`24/7`", "24/7", "a|b")
	if want := "| a\\|b | x |\n|---|---|\n\n`a|b`"; err != nil || got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
	if got, err := replaced(content.MarkdownProp, "**open 24/7**", "24/7", ""); err == nil {
		t.Errorf("broken emphasis is accepted: %q", got)
	}
}

func TestReplaceKeepsLinksAndPaths(t *testing.T) {
	const body = content.MarkdownProp
	for _, c := range []struct{ name, value, find, with, want string }{
		{body, "AT&amp;T, AT&T &amp; more", "AT&T", "Zed", "Zed, Zed &amp; more"},
		{body, "[acme]acme [acme][] [b]\n\n[acme]: /a\n[b]: /b", "acme", "apex", "[apex][acme]apex [apex][acme] [b]\n\n[acme]: /a\n[b]: /b"},
		{body, "An amp &amp; more", "amp", "x", "An x &amp; more"},
		{body, "Go to my_shop! Now", "to my_shop! N", "n", "Go now"},
		{body, `<b>[a](/b)</b> {{< b "/b" >}}{{< /b >}}`, "/b", "/c", `<b>[a](/c)</b> {{< b "/c" >}}{{< /b >}}`},
		{"image", "images/acme", "acme", "apex", "images/acme"},
		{"image", "acme.png", "acme", "apex", "acme.png"},
		{"image", "images/acme.png", "images/acme", "img/apex", "img/apex.png"},
		{"aliases", "acme", "acme", "apex", "acme"},
		{"title", "acme.js", "acme", "apex", "apex.js"},
		{"author", "acme", "acme", "apex", "apex"},
	} {
		if got, err := replaced(c.name, c.value, c.find, c.with); err != nil || got != c.want {
			t.Errorf("%q became %q (%v), want %q", c.value, got, err, c.want)
		}
	}
}

func TestReplaceFindsAPhraseAcrossALineWrap(t *testing.T) {
	for body, want := range map[string]string{
		"By\nAcme\nCorp in\nLeeds, Acme Corp\nsays": "By\nBolt in\nLeeds, Bolt\nsays",
		"> > By Acme \r\n> > Corp\r\n> > here":      "> > By Bolt\r\n> > here",
		"- Acme\n  Corp\n- Acme\n- Corp":            "- Bolt\n- Acme\n- Corp",
		"<p>Acme\n  Corp</p>":                       "<p>Bolt</p>",
		"[Acme\nCorp]\n\n[Acme Corp]: /a":           "[Bolt][Acme Corp]\n\n[Acme Corp]: /a",
		"Acme\n\nCorp Acme  \nCorp `Acme\nCorp`":    "Acme\n\nCorp Acme  \nCorp `Acme\nCorp`",
		"> [!TIP] Acme\n> Corp\n\n# Acme\nCorp":     "> [!TIP] Acme\n> Corp\n\n# Acme\nCorp",
	} {
		if got, err := replaced(content.MarkdownProp, body, "Acme Corp", "Bolt"); err != nil || got != want {
			t.Errorf("%q became %q (%v), want %q", body, got, err, want)
		}
	}
}

func TestReplaceFindsAWrappedPhraseThatHasASlash(t *testing.T) {
	const body, want = "With 24/7\nhelp, and 24/7 help\n\n# 24/7\nhelp", "With care, and care\n\n# 24/7\nhelp"
	if got, err := replaced(content.MarkdownProp, body, "24/7 help", "care"); err != nil || got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestReplaceKeepsTheKeysOfMenusAndResources(t *testing.T) {
	acme := content.String("acme")
	for want, node := range map[string]*content.Node{
		"name":   {Name: "main", Props: content.Properties{"name": acme, "parent": acme, "identifier": acme}},
		"title":  {Name: "0", Props: content.Properties{"name": acme, "src": content.String("a.png"), "title": acme}},
		"parent": {Name: content.ContentName, Props: content.Properties{"parent": acme}},
	} {
		replacer := prose.Replacer{Find: "acme", With: "apex"}
		if changed, _, err := replacer.Properties(node); err != nil || len(changed) != 1 || changed[want].Text() != "apex" {
			t.Errorf("%s: changed %v (%v), want only %s", node.Name, changed, err, want)
		}
	}
}

func TestReplaceInMarkdownIsBounded(t *testing.T) {
	for _, c := range []struct{ body, with, problem string }{
		{strings.Repeat("acme\n\n", 600), strings.Repeat("b", 2000), "more than 1 MiB"},
		{strings.Repeat("[acme](", 20_000), "apex", "too much markup"},
		{strings.Repeat("{{ {% highlight %} {: $a_b$ acme\n\n", 10_000), "apex", "<nil>"}, // minutes, if each opening is followed to the end
	} {
		if _, err := replaced(content.MarkdownProp, c.body, "acme", c.with); !strings.Contains(fmt.Sprint(err), c.problem) {
			t.Errorf("%.20q: got %v, want %s", c.body, err, c.problem)
		}
	}
}
