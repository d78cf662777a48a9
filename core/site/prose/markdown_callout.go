package prose

import (
	"regexp"
	"slices"
	"strings"
)

// calloutTitle matches the line that opens a callout or a tab. Each way of writing one has a group for the title.
var calloutTitle = regexp.MustCompile(`^ *(?:` + strings.Join([]string{
	`(?:!!!|\?\?\?\+?|===[!+]*)[\w -]*"(.+)"`, // MkDocs
	`:::+ *[\w-]+\[(.+)\]`,                    // Docusaurus
	`:::+ *[\w-]+ +([^{\s].*?)`,               // VitePress
	`///+ *[\w-]+ *\| *(.+?)`,                 // PyMdown
}, "|") + `)(?: *\{[^{}\n]*\})?[ \t\r]*(?:\n|$)`)

// calloutTitleAt returns the title of the callout that opens at a place in a body, if it has one.
func calloutTitleAt(body string, at int) []Passage {
	found := calloutTitle.FindStringSubmatchIndex(body[at:])
	if found == nil {
		return nil
	}
	bounds := slices.DeleteFunc(found[2:], func(bound int) bool { return bound < 0 })
	start := at + bounds[0]
	passages, _ := readPassages(body[start : at+bounds[1]])
	for i := range passages {
		p := &passages[i]
		p.Extent = Extent{start + p.Start, start + p.End}
		for _, extents := range [][]Extent{p.Words, p.Titles, p.captions} {
			for n, extent := range extents {
				extents[n] = Extent{start + extent.Start, start + extent.End}
			}
		}
	}
	return passages
}
