package xliff

import (
	"regexp"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
)

var emptyTarget = regexp.MustCompile(`<source>(.*)</source>\s*<target></target>`)

// translateBody exports a body, makes each target from its source, and imports the result.
func translateBody(t *testing.T, body string, target func(source string) string) string {
	t.Helper()
	job := Job{Path: "/fr/a", Source: content.NewPage(content.Properties{content.MarkdownProp: content.String(body), LanguageProp: content.String("fr")})}
	values, err := job.Import(emptyTarget.ReplaceAllStringFunc(job.Export(), func(found string) string {
		source := emptyTarget.FindStringSubmatch(found)[1]
		return "<source>" + source + "</source><target>" + target(source) + "</target>"
	}))
	if err != nil {
		t.Fatalf("%q: %v", body, err)
	}
	return values[Place{content.ContentName, content.MarkdownProp}].Text()
}

// dialects has each text between « and ». The word "cat" is to be translated, and "dog" is not.
var dialects = []string{
	// Hugo
	"«cat»\n«cat»\n: «A cat»\n: «A *cat*»\n\n  «More cat»\n\n«cat»\n\n:   «cat»",
	"> [!TIP] «My cat»\n> «A cat»\n\n> [!NOTE]\n> «cat»\n\n> [!WARNING]+ «*cat*»\n> «cat»\n>\n> > [!TIP]- «cat»\n> > «**cat**»",
	"«cat»\n{class=\"dog\"}\n\n> «cat»\n{.dog #dog}\n\n- «cat»\n  {dog=1}\n\n| «cat» |\n|---|\n| «cat» |\n{.dog}\n\n## «cat» {#dog}",
	`«A cat \(dog^2 * b\), \\(dog\\), \[dog_1\], $dog*b$, $$dog$$ and \$5 cat»`,
	"\\[\ndog \\\\[2pt]\n- b\n\\]\n\n> $$\n> dog_1\n> $$\n\n«cat»\n$$\ndog\n$$\n«cat»\n\n\\begin{align}\ndog_1 \\\\\nb\n\\end{align}",
	"{{< tabs >}}\n{{% tab \"dog\" %}}\n«cat»\n{{% /tab %}}\n{{% tab %}}\n    - «cat»\n    - «cat {{< dog >}}»\n{{% /tab %}}\n{{< /tabs >}}",
	"«cat :dog_face: <code>dog_a</code> ==cat== H~2~O[^1]  \ncat\\\ncat»\n\n<!--more-->\n\n[^1]: «cat»\n\n- [x] «cat»\n\n```go {dog=1}\ndog\n```",
	// MkDocs
	"!!! dog\n    «cat»\n\n    - «cat»\n    - «cat»\n\n    ```\n    dog\n\n    dog\n    ```\n\n???+ dog\n\n\t«cat»\n\n«cat»",
	"=== \"«cat»\"\n\n    «cat»\n\n===+ \"«:dog: A `dog` cat»\"\n    !!! dog inline end \"«A *cat*»\"\n        «cat»\n\n\t??? dog \"«cat»\"\n\n!!! dog \"\"",
	"/// dog | «A cat»\n«cat»\n///\n\n```\n!!! dog \"dog\"\n:::dog dog\n```\n\n::: dog.dog\n\n«cat `a\n:::dog dog\nb`»",
	"[TOC]\n\n--8<-- \"dog_a.md\"\n\n/// dog\n«cat»\n///\n\n*[dog]: «A cat»\n*[dog2]: «A cat»",
	"# «cat» { #dog data-a='b' }\n\n«[cat](dog.md){ .dog } ++ctrl+dog++ :material-dog:{ .dog } ^^cat^^»",
	// Jekyll and others
	":::dog «A cat»\n«cat»\n:::\n\n> :::dog[«A **cat**»]{.dog}\n> «cat»\n> :::\n\n::: dog «cat» {dog}\n:::\n\n::: dog {.dog}\n:::",
	"«[cat](dog \"A cat\") ![](dog 'cat') [cat][dog] [cat](dog \"{{ dog }} dog\")»\n\n![](dog \"«cat»\")\n\n[dog]: /dog \"«A cat»\"",
	"{: .dog}\n«cat»\n\n# «cat» {: #dog}\n\n- {:.dog} «cat»\n\n«[cat](a){:target=\"_dog\"}»\n{: .dog}\n\n| «cat» | «`dog|dog` cat» |\n| «cat» | «cat» |",
	"{% if dog %}\n«cat {{ dog | b }}»\n{% else %}\n«cat»\n{% endif %}\n\n- «cat»\n\n  :::dog\n  «cat [[dog]]»\n  :::",
	"«<div><script>\n{{ dog }}\n- dog\n</script>cat</div>»",
}

func TestATranslationKeepsTheStructureOfMarkdown(t *testing.T) {
	unmark := strings.NewReplacer("«", "", "»", "")
	translate := strings.NewReplacer("cat", "chat", "dog", "chien")
	placeholder := regexp.MustCompile(`(<ph id="\d+">).*?</ph>`)
	for _, marked := range dialects {
		for _, newline := range []string{"\n", "\r\n"} {
			marked := strings.ReplaceAll(marked+"\n", "\n", newline)
			got := translateBody(t, unmark.Replace(marked), func(source string) string {
				return "«" + translate.Replace(placeholder.ReplaceAllString(source, "$1</ph>")) + "»"
			})
			if want := strings.ReplaceAll(marked, "cat", "chat"); got != want {
				t.Errorf("got  %q\nwant %q", got, want)
			}
		}
	}
}

func TestTargetsThatEqualTheirSourcesGiveTheOriginalBack(t *testing.T) {
	unknown := []string{"A wrapped\nline &copy; [a][b] [@c] ^[d] {e} 2 * 3 a_b \\# <\n% f", "> a\r\n> b", "<p>\na &nbsp;\nb\n</p>", "[a] [a][]\n\n[a]: /b"}
	for _, marked := range append(unknown, dialects...) {
		body := strings.NewReplacer("«", "", "»", "").Replace(marked)
		if got := translateBody(t, body, func(source string) string { return source }); got != body {
			t.Errorf("got  %q\nwant %q", got, body)
		}
	}
}

func TestATranslationStartsNoBlock(t *testing.T) {
	for words, want := range map[string]string{
		": a": `\: a`, " - a": `\- a`, "1<mrk>. a</mrk>": `1\. a`, "===": `\===`, "!!! a": `\!!! a`, "==a==": "==a==", "[a=b]": "&#91;a=b&#93;",
	} {
		got := translateBody(t, "> cat  \n> cat", func(source string) string { return strings.ReplaceAll(source, "cat", words) })
		if want = "> " + want + "  \n> " + want; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATranslationDoesNotEndALinksTitle(t *testing.T) {
	got := translateBody(t, "[cat](a \"cat\") cat\n\n[b]: b 'cat'", func(source string) string { return strings.ReplaceAll(source, "cat", `l'"a"`) })
	if want := `[l'"a"](a "l'&#34;a&#34;") l'"a"` + "\n\n" + `[b]: b 'l&#39;"a"'`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
