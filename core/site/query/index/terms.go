package index

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/fulltext"
	"github.com/wftui/wftui/core/site/query/plan"
)

// MaxTerms bounds the keys that one document adds to a transaction. A document with more terms
// has a single one in place of its words, which makes it a candidate for every full-text search.
// If that is not enough, it has a single one in all, and is a candidate for every query.
const MaxTerms = 4096

// Terms returns what a document is found under: the names, types, property values and words of all
// its nodes. They are sorted, and none repeats.
func Terms(document *content.Node) []string {
	c := collector{buffer: make([]byte, 0, 1024), ends: make([]int, 0, 64)}
	c.node(document)
	all, terms, start := string(c.buffer), make([]string, len(c.ends)), 0
	for i, end := range c.ends {
		terms[i], start = all[start:end], end
	}
	slices.Sort(terms)
	if terms = slices.Compact(terms); len(terms) > MaxTerms {
		terms = append(slices.DeleteFunc(terms, func(term string) bool { return strings.HasPrefix(term, wordField) }), wordyTerm)
	}
	if len(terms) > MaxTerms {
		return []string{oversizedTerm}
	}
	return terms
}

// collector writes terms one after another, so that they share one allocation.
type collector struct {
	buffer []byte
	ends   []int
}

// finish ends the term that was appended to the buffer.
func (c *collector) finish(extended []byte) {
	c.buffer = extended
	c.ends = append(c.ends, len(c.buffer))
}

func (c *collector) node(n *content.Node) {
	if n.Name != content.ContentName {
		c.finish(appendText(append(c.buffer, nameField...), n.Name))
	}
	c.finish(appendText(appendProperty(c.buffer, content.PrimaryTypeProp), n.Type))
	for name, value := range n.Props {
		c.property(name, value)
	}
	for _, child := range n.Children {
		c.node(child)
	}
}

func (c *collector) property(name string, value content.Value) {
	kind := plan.KindOf(value.Type)
	if kind == plan.Absent || len(value.Items) == 0 {
		c.finish(appendKind(appendProperty(c.buffer, name), plan.Absent))
		return
	}
	for _, item := range value.Items {
		if field := appendProperty(c.buffer, name); kind == plan.Text {
			c.finish(appendText(field, item))
		} else {
			magnitude, _ := kind.Magnitude(item) // what is out of range compares with nothing
			c.finish(appendMagnitude(field, kind, magnitude))
		}
		if fulltext.IsText(value.Type) && !fulltext.IsTechnical(name) {
			for word := range fulltext.Words(item) {
				c.finish(appendText(append(c.buffer, wordField...), word))
			}
		}
	}
}
