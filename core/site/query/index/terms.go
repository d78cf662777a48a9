package index

import (
	"math"
	"unicode/utf8"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/fulltext"
	"github.com/wftui/wftui/core/site/query/plan"
)

// Terms calls add with what a document is found under: the ids, names, types, property values, words and
// links of all its nodes. A term may come several times, and is valid only during the call.
//
// If before is not nil, it leaves out what is unchanged since then, and reports whether a term of before
// may have been lost.
func Terms(before, document *content.Node, add func(term []byte)) (lost bool) {
	lost, _ = TermsWithin(math.MaxInt, before, document, add)
	return lost
}

// TermsWithin is Terms, but gives up once the new nodes and values have more than limit bytes.
func TermsWithin(limit int, before, document *content.Node, add func(term []byte)) (lost, complete bool) {
	c := collector{add: add, term: make([]byte, 0, 64), left: limit}
	c.node(before, document, content.ID{})
	return c.lost, c.left >= 0
}

// IDTerm returns the term under which the documents with an id, or one of its family, are found.
func IDTerm(id content.ID) string { return string(appendID(nil, id)) }

type collector struct {
	add  func(term []byte)
	term []byte // room for one
	lost bool
	left int // of the limit
}

func (c *collector) node(before, n *content.Node, parent content.ID) {
	if before == n || c.left < 0 {
		return
	}
	if before == nil {
		before = &content.Node{}
		c.left -= len(n.Name) + len(n.Type)
	} else if before.Name != n.Name || before.Type != n.Type || len(before.Children) > len(n.Children) {
		c.lost = true
	}
	if n.ID != before.ID && n.ID.Family() != parent.Family() {
		c.add(appendID(c.term, n.ID))
	}
	if imported, ok := n.ImportedID(); ok {
		c.add(appendID(c.term, imported))
	}
	if n.Name != before.Name && n.Name != content.ContentName {
		c.add(appendText(append(c.term, nameField...), n.Name))
	}
	if n.Type != before.Type {
		c.add(appendText(appendProperty(c.term, content.PrimaryTypeProp), n.Type))
	}
	c.properties(before.Props, n.Props)
	for i, child := range n.Children {
		c.node(counterpart(before, i, child.Name), child, n.ID)
	}
}

// counterpart finds a child's earlier state if it has moved by one place at most. To miss it costs only
// some terms that the index has already.
func counterpart(before *content.Node, position int, name string) *content.Node {
	for i := max(position-1, 0); i <= position+1 && i < len(before.Children); i++ {
		if before.Children[i].Name == name {
			return before.Children[i]
		}
	}
	return nil
}

func (c *collector) properties(before, props content.Properties) {
	kept := 0
	for name, value := range props {
		if old, had := before[name]; had && old.Equal(value) {
			kept++
		} else {
			c.property(name, value)
		}
	}
	c.lost = c.lost || kept < len(before)
}

func (c *collector) property(name string, value content.Value) {
	kind := plan.KindOf(value.Type)
	if kind == plan.Absent || len(value.Items) == 0 {
		c.add(appendKind(appendProperty(c.term, name), plan.Absent))
		return
	}
	hasWords := fulltext.IsText(value.Type) && !fulltext.IsTechnical(name)
	for _, item := range value.Items {
		c.left -= len(name) + len(item)
		if c.left < 0 {
			return
		}
		if field := appendProperty(c.term, name); kind == plan.Text {
			c.add(appendText(field, item))
		} else {
			magnitude, _ := kind.Magnitude(item) // what is out of range compares with nothing
			c.add(appendMagnitude(field, kind, magnitude))
		}
		if hasWords {
			c.words(item)
		}
		c.links(item)
	}
}

// words adds the terms of fulltext.Words. They are most of the work of indexing, so a short word in ASCII
// takes a path that allocates nothing.
func (c *collector) words(text string) {
	field := appendKind(append(c.term, wordField...), plan.Text)
	for at := 0; at < len(text); at++ {
		start, term, plain := at, field, true
		for ; at < len(text) && (text[at] >= utf8.RuneSelf || lowerASCII[text[at]] != 0); at++ {
			plain = plain && text[at] < utf8.RuneSelf && at-start < maxTextBytes-1
			if plain {
				term = append(term, lowerASCII[text[at]])
			}
		}
		if !plain {
			for word := range fulltext.Words(text[start:at]) {
				c.add(appendText(field[:len(wordField)], word))
			}
		} else if at > start {
			c.add(term)
		}
	}
}

// lowerASCII has each letter and digit in lower case, and 0 for what parts words.
var lowerASCII = func() (table [utf8.RuneSelf]byte) {
	for b := range table {
		for word := range fulltext.Words(string(rune(b))) {
			table[b] = word[0]
		}
	}
	return table
}()
