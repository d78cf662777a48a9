package query

import (
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/fulltext"
	"github.com/wftui/wftui/core/site/query/plan"
)

// bytesPerCost is how much text is searched for the cost of one condition.
const bytesPerCost = 8

func (t *tree) contains(n node, c plan.Contains) bool {
	return t.anyVia(n, c.Operand.Via, func(holder node) bool {
		var values [][]string
		if c.Operand.Name == plan.Wildcard {
			values = t.words(holder)
		} else if v, ok := holder.property(c.Operand.Name); ok {
			values = t.appendWords(nil, v)
		}
		for _, words := range values {
			t.Spend(len(words) * (len(c.Search.Source) / bytesPerCost))
		}
		return len(values) > 0 && t.Err() == nil && c.Search.Matches(values)
	})
}

// words returns the words of each of a node's values. A page, an asset or a file, and the
// jcr:content of a page or an asset, also has the words of everything inside.
func (t *tree) words(n node) [][]string {
	aggregates := n.Type == content.PageContentType || n.Type == content.AssetContentType || n.Child(content.ContentName) != nil
	var values [][]string
	for path, part := range n.Walk(n.path) {
		if t.readable(path) {
			for name, v := range part.Props {
				if !fulltext.IsTechnical(name) {
					values = t.appendWords(values, v)
				}
			}
		}
		if !aggregates {
			break
		}
	}
	return values
}

func (t *tree) appendWords(values [][]string, v content.Value) [][]string {
	for _, item := range v.Items {
		if fulltext.IsText(v.Type) && t.Spend(len(item)/bytesPerCost) {
			values = append(values, slices.Collect(fulltext.Words(item)))
		}
	}
	return values
}

func (t *tree) similar(n node, path string) bool {
	wanted, known := t.likenesses[path]
	if !known {
		if original, ok := t.at(path); ok {
			wanted = t.vocabulary(original)
		}
		t.likenesses[path] = wanted
	}
	shared := 0
	for word := range t.vocabulary(n) {
		if wanted[word] {
			shared++
		}
	}
	return shared > 0 && 2*shared >= len(wanted)
}

func (t *tree) vocabulary(n node) map[string]bool {
	vocabulary := map[string]bool{}
	for _, word := range slices.Concat(t.words(n)...) {
		vocabulary[word] = true
	}
	return vocabulary
}
