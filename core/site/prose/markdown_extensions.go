package prose

import (
	"regexp"
	"strings"
)

// What generators add to Markdown is words to the parser, so it is masked before parsing.
var (
	// extensions are those apart from templates. No pattern reads past its own next opening, which keeps the search linear.
	extensions = regexp.MustCompile(`(?m)` + strings.Join([]string{
		`^\$\$\r?\n(?s:.*?)^\$\$|\$\$[^$\n]+\$\$|\$[^\s$\x60]?[^$\n\x60]{0,40}?[_\\^][^$\n\x60]*[^\s$\x60]\$`, // formulas
		`\[![A-Za-z]+\]|^(?::::|!!!|\?\?\?)[^\r\n]*`,                                                          // the marks of a callout
		`\{:[^{}\n]*\}|^\{[#.][^{}\n]*\}`,                                                                     // kramdown's and Hugo's attributes
		`\[\[[^\[\]\n]+\]\]`,                                                                                  // a wiki link
		`^import [^\n]*['"];?\r?$|^export (?:const|default) [^\r\n]*`,                                         // MDX
	}, "|"))

	templateOpening = regexp.MustCompile(`\{[{%]`)
	templateEnds    = map[string]*regexp.Regexp{"{{": regexp.MustCompile(`\}\}`), "{%": regexp.MustCompile(`%\}`)}
	// codeTags are the shortcodes and Liquid tags that enclose code.
	codeTags = []struct{ opening, closing *regexp.Regexp }{
		{
			regexp.MustCompile(`^\{\{[<%]\s*(?:highlight|code|mermaid|katex|math)\b(?:[^}]*[^/}])?[>%]\}\}\r?\n`),
			regexp.MustCompile(`\{\{[<%]\s*/(?:highlight|code|mermaid|katex|math)\s*[>%]\}\}`),
		},
		{regexp.MustCompile(`^\{%-?\s*highlight\b`), regexp.MustCompile(`\{%-?\s*endhighlight\s*-?%\}`)},
	}
)

// mask stands for each byte of an extension. It has no meaning in Markdown, and is no part of any word.
const mask = "\x1a"

func maskExtensions(body string) string {
	return extensions.ReplaceAllStringFunc(maskTemplates(body), func(found string) string { return strings.Repeat(mask, len(found)) })
}

// maskTemplates masks shortcodes and Liquid tags.
func maskTemplates(body string) string {
	missing := map[*regexp.Regexp]bool{} // looking for these again would take quadratic time
	endOf := func(closing *regexp.Regexp, from int) (end int, closes bool) {
		if !missing[closing] {
			if found := closing.FindStringIndex(body[from:]); found != nil {
				return from + found[1], true
			}
		}
		missing[closing] = true
		return from, false
	}
	var out strings.Builder
	for {
		start := out.Len()
		found := templateOpening.FindStringIndex(body[start:])
		if found == nil {
			return out.String() + body[start:]
		}
		out.WriteString(body[start : start+found[0]])
		start += found[0]
		end, closes := endOf(templateEnds[body[start:start+2]], start+2)
		if !closes {
			out.WriteByte('{')
			continue
		}
		for _, tag := range codeTags {
			if tag.opening.MatchString(body[start:min(len(body), end+len("\r\n"))]) {
				end, _ = endOf(tag.closing, end)
			}
		}
		out.WriteString(strings.Repeat(mask, end-start))
	}
}

// unmasked returns the parts of extents that are no extensions.
func unmasked(masked string, extents ...Extent) (parts []Extent) {
	for _, extent := range extents {
		at := extent.Start
		for part := range strings.SplitSeq(masked[extent.Start:extent.End], mask) {
			if part != "" {
				parts = append(parts, Extent{at, at + len(part)})
			}
			at += len(part) + 1
		}
	}
	return parts
}
