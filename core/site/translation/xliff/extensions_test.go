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
		"At $10 _a seat_, or **$99**":                                     "At$10aseat,or$99",
		"At 10$/month, or 99$":                                            "At10$/month,or99$",
		"The $n_i$th of $2^n$":                                            "Theof",
		"You can\nimport all from Acme as \"People\"":                     "YoucanimportallfromAcmeas\"People\"",
		"import A, { B } from \"@a/b\"\nimport './a.css';\n\nWords":       "Words",
		`CO$_2$ at 25$^\circ$C, 9$\times$9`:                               "COat25C,99",
		"import A, * as $b from './a b.png' \nimport type {\n  C as D,\n} from 'c' with { type: 'json' };\n\nWords": "Words",
		"import A from './a';\n\nWords": "Words",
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
