package thread

import (
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/storage"
)

// Text is a revision of a document, as a reviewer reads it.
type Text struct {
	Revision history.Ref
	Blocks   []prose.Block
}

// AnchorAt returns an anchor on a whole passage.
func (t Text) AnchorAt(position int) Anchor {
	return Anchor{Revision: t.Revision, Position: position, Quote: prose.Tidy(t.Blocks[position].Text)}
}

// Find returns an anchor on the first place in some texts that has the quoted words. With unique, which
// a suggestion needs, there must be no other.
func Find(texts []Text, quote string, unique bool) (Anchor, error) {
	quote = prose.Tidy(quote)
	var first Anchor
	places := 0
	for _, text := range texts {
		paragraph := ""
		for position, block := range text.Blocks {
			words := prose.Tidy(block.Text)
			if block.Kind != prose.Link {
				paragraph = words
			} else if strings.Contains(paragraph, words) {
				continue // the link repeats a part of it
			}
			if places == 0 {
				first = Anchor{Revision: text.Revision, Position: position, Quote: quote}
			}
			places += strings.Count(words, quote)
		}
	}
	switch {
	case places == 0 || quote == "":
		return Anchor{}, fault.Invalid.New("no paragraph of the text has %.80q; quote it as `wftui task show` prints it", quote)
	case places > 1 && unique:
		return Anchor{}, fault.Invalid.New("the text has %.80q %d times; quote more words, so that the suggestion has one place", quote, places)
	}
	return first, nil
}

// Locator finds anchors in later revisions. It reads each earlier revision once.
type Locator struct {
	Reader  storage.Reader
	earlier map[history.Ref][]prose.Block
}

// Locate returns the position that an anchor's passage has in a text, or prose.Absent.
func (l *Locator) Locate(anchor Anchor, text Text) int {
	if anchor.Quote == "" || anchor.Revision.Document != text.Revision.Document {
		return prose.Absent
	}
	then, known := l.earlier[anchor.Revision]
	if !known {
		if l.earlier == nil {
			l.earlier = map[history.Ref][]prose.Block{}
		}
		then = prose.Blocks(history.Read(l.Reader, anchor.Revision))
		l.earlier[anchor.Revision] = then
	}
	if anchor.Position >= len(then) {
		return prose.Absent
	}
	return prose.Follow(then, text.Blocks, anchor.Position)
}

// Reworded returns a passage with the thread's suggestion in the place of its quote.
func (t *Thread) Reworded(passage string) (string, error) {
	passage = prose.Tidy(passage)
	before, after, found := strings.Cut(passage, t.Anchor.Quote)
	if !found || strings.Contains(after, t.Anchor.Quote) {
		return "", fault.Conflict.New("the passage has changed since the suggestion was made; it now reads %.200q", passage)
	}
	return before + t.Suggestion + after, nil
}
