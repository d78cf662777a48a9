package shell

import (
	"slices"

	"github.com/wftui/wftui/tui/ui"
)

// entries lists the screens that the user may see.
func (m *Model) entries() []ui.Entry {
	return slices.DeleteFunc(slices.Clone(m.config.Screens), func(e ui.Entry) bool { return !m.session.Who.Reaches(e.Level()) })
}

func (m *Model) position(title ui.Title) int {
	return slices.IndexFunc(m.entries(), func(e ui.Entry) bool { return e.Title == title })
}

func (m *Model) screen() ui.Screen { return m.screens[m.current] }

// Has reports whether the user has a screen.
func (m *Model) Has(title ui.Title) bool { return m.position(title) >= 0 }

// Open shows a screen, and an item in it unless id is empty.
func (m *Model) Open(title ui.Title, id string) {
	if !m.Has(title) {
		m.session.Warn("You have no %s screen", title)
		return
	}
	if m.current = title; m.screen() == nil {
		m.screens[title] = m.entries()[m.position(title)].New(m.session)
	}
	if opener, ok := m.screen().(ui.Opener); ok && id != "" {
		opener.Open(id)
	} else {
		m.Refresh()
	}
}

// Refresh makes the visible screen fetch again.
func (m *Model) Refresh() { m.screen().Refresh() }

func (m *Model) turn(by int) {
	entries := m.entries()
	m.Open(entries[(m.position(m.current)+by+len(entries))%len(entries)].Title, "")
}
