package inbox

import (
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/widget"
)

// unsentOf returns what the user has begun to write in a task. The session keeps that by request, so
// that it outlasts the task of one round, and the task's draft has a copy for the next session.
func (s *screen) unsentOf(detail api.TaskDetail) []api.Unsent {
	if _, known := s.unsent[detail.Instance]; !known && detail.Draft != nil {
		s.unsent[detail.Instance] = detail.Draft.Unsent
	}
	return s.unsent[detail.Instance]
}

// remember brings what is kept up to date with the text in the composer.
func (c *composer) remember() {
	typed := c.area.Value()
	if typed == c.text {
		c.forget()
		return
	}
	c.keepOnly(append(c.others(), api.Unsent{Verb: c.verb, About: c.about, Place: c.place, Start: c.text, Typed: typed}))
}

func (c *composer) forget() { c.keepOnly(c.others()) }

// others returns the unsent texts apart from this composer's.
func (c *composer) others() []api.Unsent {
	return slices.DeleteFunc(slices.Clone(c.reading.unsentOf(*c.reading.detail)), c.continues)
}

func (c *composer) keepOnly(texts []api.Unsent) {
	r := c.reading
	if slices.Equal(texts, r.unsentOf(*r.detail)) {
		return
	}
	r.unsent[r.detail.Instance] = texts
	r.saveDraft(r.detail.Task, r.draftOf(*r.detail))
}

// continues reports whether a text was typed about the same thing, or about the passage that stood in
// the same place until someone edited it.
func (c *composer) continues(kept api.Unsent) bool {
	if kept.Verb != c.verb {
		return false
	}
	stillThere := func(passage api.Passage) bool { return passage.Place != nil && passage.Text == kept.About }
	samePlace := c.place != nil && kept.Place != nil && *kept.Place == *c.place
	return kept.About == c.about || samePlace && !slices.ContainsFunc(c.reading.detail.Passages, stillThere)
}

// restore brings back what was kept, and says if the text has been edited under it.
func (c *composer) restore() {
	texts := c.reading.unsentOf(*c.reading.detail)
	i := slices.IndexFunc(texts, c.continues)
	if i < 0 {
		return
	}
	kept, session := texts[i], c.reading.session
	typed, merged := merge(kept.Start, kept.Typed, c.text)
	c.area = widget.NewTextArea("", typed, c.line)
	switch {
	case kept.Start == c.text:
		session.Inform("Restored what you typed; ctrl+r starts afresh")
	case merged:
		session.Inform("Restored what you typed, along with the edit made meanwhile")
	default:
		session.Warn("Your text would replace an edit made meanwhile; ctrl+r shows that")
	}
}

// goToUnsent puts the cursor where the user last left a text unsent, and names the key that opens it.
func (r *reading) goToUnsent() {
	texts := r.unsentOf(*r.detail)
	if len(texts) == 0 {
		return
	}
	last := texts[len(texts)-1]
	position := slices.IndexFunc(r.page.stops, func(at stop) bool {
		if at.thread != nil {
			return last.Verb == verbReply && at.thread.ID == last.About
		}
		return last.Place != nil && at.passage.Place != nil && *at.passage.Place == *last.Place
	})
	if position >= 0 {
		r.moveTo(position)
	}
	key := map[string]string{verbComment: "c", verbReply: "c", verbSuggest: "s", verbSave: "e"}[last.Verb]
	if last.About == "" {
		key = "m"
	}
	r.session.Inform("You have not sent what you wrote here; %s brings it back", key)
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
