package xliff

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
)

// Export returns the job's XLIFF. A text that has not changed has its translation as the target, and
// one that has changed has its former translation beside it.
func (j Job) Export() string {
	props := j.Source.Body().Props
	var out strings.Builder
	fmt.Fprintf(&out, `%s<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="%s" source-language="%s" target-language="%s" datatype="html">
<body>
`, xml.Header, escape(j.Path), escape(props[SourceLanguageProp].Text()), escape(props[LanguageProp].Text()))
	bodies := j.bodies()
	units, memory := j.units(bodies), j.memory(bodies)
	begun := j.Settled || slices.ContainsFunc(units, func(u unit) bool {
		target, known := memory.of(u)
		return known && target.words() != u.words()
	})
	for _, u := range units {
		var translate, state, target, former string
		switch earlier, known := memory.of(u); {
		case known && j.Settled:
			translate, state, target = ` translate="no"`, ` state="final"`, u.inline(earlier)
		case known && begun && earlier.words() == u.words(): // it may be the same in both languages
			state, target = ` state="needs-review-translation"`, u.inline(earlier)
		case known && begun:
			target = u.inline(earlier)
		case !known:
			if p, found := memory.byPlace[u.id]; found && p.target.value() != p.source {
				former = "  <alt-trans alttranstype=\"previous-version\"><target>" + u.inline(p.target) + "</target></alt-trans>\n"
			}
		}
		fmt.Fprintf(&out, "<trans-unit id=\"%s\"%s xml:space=\"preserve\">\n  <source>%s</source>\n  <target%s>%s</target>\n%s</trans-unit>\n",
			escape(u.id), translate, u.inline(u), state, target, former)
	}
	return out.String() + "</body>\n</file>\n</xliff>\n"
}

// inline writes the unit's source or a translation of it. Markup that the source lacks has no placeholder, and is left out.
func (u unit) inline(text unit) string {
	unused := map[piece][]int{} // an end tag differs from its like by the tag that it ends
	for i, p := range u.pieces {
		unused[p] = append(unused[p], i+1)
	}
	var out strings.Builder
	ids := map[int]int{} // by position in text
	for i, p := range text.pieces {
		p.closes = ids[p.closes]
		if !p.markup {
			out.WriteString(escape(p.text))
		} else if len(unused[p]) > 0 {
			ids[i+1], unused[p] = unused[p][0], unused[p][1:]
			fmt.Fprintf(&out, `<ph id="%d">%s</ph>`, ids[i+1], escape(p.text))
		}
	}
	return out.String()
}

func escape(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder does not fail
	return out.String()
}
