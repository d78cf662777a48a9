package xliff

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/text"
)

// extensions matches what generators add to Markdown. To the parser those are words, which a translation would break.
var extensions = regexp.MustCompile(`(?m)` + strings.Join([]string{
	`\{\{[<%]\s*(?:highlight|code|mermaid|katex|math)\b(?:[^}]*[^/}])?[>%]\}\}\r?\n(?s:.*?)\{\{[<%]\s*/(?:highlight|code|mermaid|katex|math)\s*[>%]\}\}`,
	`\{%-?\s*highlight\b(?s:.*?)\{%-?\s*endhighlight\s*-?%\}`,
	`\{\{(?s:.*?)\}\}|\{%(?s:.*?)%\}`,                                                                     // any other shortcode or Liquid tag
	`^\$\$\r?\n(?s:.*?)^\$\$|\$\$[^$\n]+\$\$|\$[^\s$\x60]?[^$\n\x60]{0,40}?[_\\^][^$\n\x60]*[^\s$\x60]\$`, // formulas
	`\[![A-Za-z]+\]|^(?::::|!!!|\?\?\?)[^\r\n]*`,                                                          // the marks of a callout
	`\{:[^}\n]*\}`,     // kramdown's attributes
	`\[\[[^\]\n]+\]\]`, // a wiki link
	`^import [^\n]*['"];?\r?$|^export (?:const|default) [^\r\n]*`, // MDX
}, "|"))

// mask stands for each byte of an extension. It has no meaning in Markdown, and is no part of any word.
const mask = '\x1a'

func maskExtensions(body string) string {
	return extensions.ReplaceAllStringFunc(body, func(found string) string { return strings.Repeat(string(mask), len(found)) })
}

// unmasked returns the parts of runs of words that are no extensions.
func unmasked(masked string, runs []text.Segment) (words []text.Segment) {
	for _, run := range runs {
		at := run.Start
		for part := range strings.SplitSeq(masked[run.Start:run.Stop], string(mask)) {
			if part != "" {
				words = append(words, text.NewSegment(at, at+len(part)))
			}
			at += len(part) + 1
		}
	}
	return words
}
