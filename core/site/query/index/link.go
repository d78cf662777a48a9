package index

import (
	"strings"

	"github.com/wftui/wftui/core/site/reference"
)

const (
	maxLinkBytes = 96
	// escapedLink is the one term of all links with a %, since where those lead is known only once they are resolved.
	escapedLink = linkField + "%"
)

// links adds a term for each link in a value.
func (c *collector) links(value string) {
	for _, link := range reference.LinksIn(value) {
		if strings.Contains(link.Text, "%") {
			c.add(append(c.term, escapedLink...))
		} else {
			c.add(appendLink(c.term, link.Text))
		}
	}
}

func appendLink(term []byte, text string) []byte {
	start, _, _ := strings.Cut(text[:min(len(text), maxLinkBytes)], terminator)
	return append(append(term, linkField...), start...)
}

// LinkingTo returns the documents that may have a link to a path, or to something below it.
func LinkingTo(source Source, path string) (Set, error) {
	unindexed, err := source.Unindexed() // first, since a document leaves it only when its postings are there
	if err != nil {
		return nil, err
	}
	escaped, err := source.Postings(escapedLink, escapedLink+terminator)
	if err != nil {
		return nil, err
	}
	prefix := string(appendLink(nil, path))
	plain, err := source.Postings(prefix, prefix+highest)
	return plain.Union(escaped).Union(unindexed), err
}
