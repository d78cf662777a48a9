package xliff

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// Export returns the XLIFF of the language copy at path, from its untranslated revision.
func Export(path string, source *content.Node) (string, error) {
	return ExportDraft(path, source, source)
}

// ExportDraft is Export with the copy's present text as the targets, once any of that has been translated.
func ExportDraft(path string, source, present *content.Node) (string, error) {
	props := source.Body().Props
	if props[SourceLanguageProp].Text() == "" {
		return "", NotACopy(path)
	}
	var out strings.Builder
	fmt.Fprintf(&out, `%s<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="%s" source-language="%s" target-language="%s" datatype="html">
<body>
`, xml.Header, escape(path), escape(props[SourceLanguageProp].Text()), escape(props[LanguageProp].Text()))
	units := unitsOf(source)
	begun := slices.ContainsFunc(units, func(u unit) bool { return u.valueIn(present) != u.Value })
	for _, u := range units {
		var state, target string
		if begun {
			target = u.inline(u.valueIn(present))
		}
		if begun && u.valueIn(present) == u.Value { // it may be the same in both languages
			state = ` state="needs-review-translation"`
		}
		fmt.Fprintf(&out, "<trans-unit id=\"%s\" xml:space=\"preserve\">\n  <source>%s</source>\n  <target%s>%s</target>\n</trans-unit>\n",
			escape(u.id), u.inline(u.Value), state, target)
	}
	return out.String() + "</body>\n</file>\n</xliff>\n", nil
}

// valueIn returns what a revision of the page has in the unit's place.
func (u unit) valueIn(page *content.Node) string {
	if node := page.Find(u.Path); node != nil && u.Item < len(node.Props[u.Property].Items) {
		return node.Props[u.Property].Items[u.Item]
	}
	return ""
}

// inline writes the unit's source or a translation of it. Markup that the source lacks has no placeholder, and is left out.
func (u unit) inline(value string) string {
	if !u.HTML {
		return escape(value)
	}
	unused := map[piece][]int{} // an end tag differs from its like by the tag that it ends
	for i, p := range u.pieces {
		unused[p] = append(unused[p], i+1)
	}
	var out strings.Builder
	ids := map[int]int{} // by position in value
	for i, p := range piecesOf(value) {
		if p.closes = ids[p.closes]; !p.markup {
			out.WriteString(escape(p.text))
		} else if len(unused[p]) > 0 {
			ids[i+1], unused[p] = unused[p][0], unused[p][1:]
			fmt.Fprintf(&out, `<ph id="%d">%s</ph>`, ids[i+1], escape(p.text))
		}
	}
	return out.String()
}

// NotACopy is the error for a payload that has nothing to translate.
func NotACopy(path string) error {
	return fault.Invalid.New("%s is not a language copy; start the model translation on its original", path)
}

func escape(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder does not fail
	return out.String()
}
