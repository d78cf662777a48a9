package prose

import (
	"regexp"
	"strings"
)

const (
	// attributeList is Hugo's, kramdown's or MkDocs's. The parser knows only those of a heading.
	attributeList = `\{ ?(?:[:#.]|[\w-]+=)[^{}\n]*\}`
	// rowGap is TeX's \\[2pt], which looks like the opening of a formula.
	rowGap    = `\\\\\[[\d.]+[a-z]+\]`
	inDisplay = `(?:[^\\\x60]|\\+[^\\\[\]]|` + rowGap + `)*?`
	// imported is a name, a namespace or a list in a JavaScript import.
	imported = `(?:(?:\* as )?[\w$]+|\{[\w$\s,]*\})`
)

// What generators add to Markdown is words to the parser, so it is masked.
// No pattern reads past its own next opening, which keeps the search linear.
var (
	// extensions may hold Markdown's marks, so they are masked before parsing, as templates are.
	extensions = regexp.MustCompile(`(?m)` + strings.Join([]string{
		// Formulas. Prices and escaped brackets look alike, but lack the signs, or have a digit outside the dollar sign.
		`^\$\$\r?\n(?s:.*?)^\$\$|\$\$[^$\n]+\$\$|\$\$(?:\r?\n|\\)(?:[^$\n\x60]+\n)*[^$\n\x60]*\$\$`,
		`\\\$|\$(?:[_^][\w{\\+*-]|\\[A-Za-z%])(?:[^$\n\x60]*[^\s$\x60])?\$`, // such as a unit, which touches its number
		`\B\$(?:[^\s$\x60][^$\n\x60]{0,40}?)?[_\\^][^$\n\x60]*[^\s$\x60]\$(?:\B|[a-z]+)|\B\$[^\s\d$\x60](?:[^$\n\x60]*[^\s$\x60])?\$\B`,
		`\\\\?\((?:[^\\\x60]|\\+[^\\(])*?\\+\)`,
		rowGap + `|\\\\?\[(?:\r?\n|` + inDisplay + `(?:[_^=+<>]|\\[A-Za-z]))` + inDisplay + `\\+\]`,
		`^\\begin\{[^\r\n]*(?:\r?\n[^\r\n]+)*`,
		// The fence of a callout, a snippet and the place of the contents.
		`^[ \t>]*(?::::|///|--8<--|\[TOC\])[^\r\n]*`,
		// A wiki link.
		`\[\[[^\[\]\n]+\]\]`,
		// MDX.
		`^import (?:(?:type )?` + imported + `(?:, *` + imported + `)? from )?['"][^'"\n]+['"](?: with \{[^{}\n]*\})?;? *\r?$`,
		`^export (?:const|default) [^\r\n]*`,
	}, "|"))
	// annotations are attributes, emoji and keys. They are masked after parsing, which leaves a heading's to the parser.
	annotations = regexp.MustCompile(attributeList + `|\B:(?:[a-z][a-z0-9_+-]*|[+-]1):\B|\B\+\+\w+(?:[+-]\w+)*\+\+`)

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

// maskAll masks what a pattern matches, apart from the indentation and the quotation marks before it.
func maskAll(pattern *regexp.Regexp, body string) string {
	return pattern.ReplaceAllStringFunc(body, func(found string) string {
		length := len(strings.TrimLeft(found, " \t>"))
		return found[:len(found)-length] + strings.Repeat(mask, length)
	})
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
