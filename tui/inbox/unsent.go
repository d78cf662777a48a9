package inbox

import (
	"fmt"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/widget"
)

// What the session keeps of a composer that was closed unsent.
const (
	keptTyped = "typed"
	keptStart = "start" // the text that it was opened with
	keptAbout = "about"
	keptPlace = "place"
)

// key goes by the request, so that unsent text outlasts the task of one round.
func (c *composer) key(about string) string {
	return c.reading.detail.Instance + "\x00" + c.verb + "\x00" + about
}

func (c *composer) placeKey() string {
	if c.place == nil {
		return ""
	}
	return c.key(fmt.Sprint(*c.place))
}

// keep closes the composer, and has what was typed there the next time.
func (c *composer) keep() {
	c.close()
	if typed := c.area.Value(); typed != c.text {
		c.reading.session.Unsent[c.key(c.about)] = map[string]string{
			keptTyped: typed, keptStart: c.text, keptAbout: c.about, keptPlace: c.placeKey(),
		}
	}
}

// takeKept returns what was typed about the same thing, or about the passage that stood in the same
// place until someone edited it.
func (c *composer) takeKept() (kept map[string]string, found bool) {
	unsent := c.reading.session.Unsent
	if kept, found = unsent[c.key(c.about)]; found || c.place == nil {
		return kept, found
	}
	for key, kept := range unsent {
		stillThere := func(passage api.Passage) bool { return passage.Place != nil && passage.Text == kept[keptAbout] }
		if kept[keptPlace] == c.placeKey() && !slices.ContainsFunc(c.reading.detail.Passages, stillThere) {
			delete(unsent, key)
			return kept, true
		}
	}
	return nil, false
}

// restore brings back what was kept, and says if the text has been edited under it.
func (c *composer) restore() {
	kept, found := c.takeKept()
	if !found {
		return
	}
	session := c.reading.session
	typed, merged := merge(kept[keptStart], kept[keptTyped], c.text)
	c.area = widget.NewTextArea("", typed, c.line)
	switch {
	case kept[keptStart] == c.text:
		session.Inform("Restored what you typed; ctrl+r starts afresh")
	case merged:
		session.Inform("Restored what you typed, along with the edit made meanwhile")
	default:
		session.Warn("Your text would replace an edit made meanwhile; ctrl+r shows that")
	}
}

// merge applies two people's edits of one text. If they changed the same line, it returns mine.
func merge(start, mine, theirs string) (text string, merged bool) {
	edits, compatible := udiff.Merge(udiff.Lines(start, mine), udiff.Lines(start, theirs))
	text, err := udiff.Apply(start, edits)
	if !compatible || err != nil {
		return mine, false
	}
	return text, true
}
