package widget

import (
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
)

// Sections is a Screen that shows one of several, under a line of their titles.
type Sections struct {
	parts   []ui.Part
	current int
}

// NewSections starts at the first part.
func NewSections(parts ...ui.Part) *Sections { return &Sections{parts: parts} }

// Parts lists the sections.
func (s *Sections) Parts() []ui.Part { return s.parts }

// Show turns to a section by its position.
func (s *Sections) Show(i int) {
	s.current = (i + len(s.parts)) % len(s.parts)
	s.Refresh()
}

// Refresh refreshes the visible section.
func (s *Sections) Refresh() { s.parts[s.current].Screen.Refresh() }

// Actions lists the visible section's keys, and those that leave it.
func (s *Sections) Actions() []ui.Action {
	return append(s.parts[s.current].Screen.Actions(), common([]ui.Action{
		{Keys: "tab", Name: "next section", Help: "Show the next section of the screen", Run: func() { s.Show(s.current + 1) }},
		{Keys: "shift+tab", Name: "previous section", Help: "Show the previous section", Run: func() { s.Show(s.current - 1) }},
	})...)
}

// View draws the titles and the visible section.
func (s *Sections) View(width, height int) draw.Block {
	titles := make([]draw.Line, len(s.parts))
	for i, part := range s.parts {
		titles[i] = draw.Faint("  " + part.Title).OnClick(func() { s.Show(i) })
		if i == s.current {
			titles[i] = draw.Accent("▸ " + part.Title)
		}
	}
	key := hint("tab", "switches ")
	strip := draw.Join(draw.Space(1), draw.Strip(titles, s.current, draw.Space(2), width-1))
	if strip.Width()+key.Width() >= width { // the titles matter more
		key = nil
	}
	return draw.Stack(draw.Block{draw.Spread(strip, key, width)}, s.parts[s.current].Screen.View(width, height-1))
}
