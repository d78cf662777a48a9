package xliff

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/prose"
)

func TestWhatGeneratorsAddToMarkdownIsNoText(t *testing.T) {
	for body, want := range map[string]string{
		"{{< highlight go >}}\na_b {\n\nc }\n{{< /highlight >}}\n\nWords": "Words",
		"{% highlight go %}\na_b\n{% endhighlight %}\nWords":              "Words",
		"{{< note >}}\nWords\n{{< /note >}}":                              "Words",
		"Words `a {{ b }} c`":                                             "Words",
		"> [!NOTE]\n> Words":                                              "Words",
		":::tip\nWords\n:::":                                              "Words",
		"Words\n{: .lead}":                                                "Words",
		"Words $a_b$\n\n$$\nx_1\n$$":                                      "Words",
		"From $5 to $9":                                                   "From$5to$9",
		"import A from './a';\n\nWords":                                   "Words",
		"<div>\n<b>Words</b> {{ a }}<code>b</code>\n</div>\n\n<!-- c -->\n\n<script>\nd\n</script>": "Words",
	} {
		var words strings.Builder
		for _, passage := range prose.Passages(body) {
			words.WriteString(unit{pieces: cut(body, passage)}.words())
		}
		if words.String() != want {
			t.Errorf("%q has the words %q, want %q", body, words.String(), want)
		}
	}
}
