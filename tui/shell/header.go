package shell

import (
	"strings"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/theme"
	"github.com/wftui/wftui/tui/ui"
)

const (
	mostHeaderRows = 2
	// tallHeaderHeight is the least height of a terminal that can spare the header a second row.
	tallHeaderHeight = 20
)

// header names every screen and the user. It gives up the tabs' margins before it takes another row,
// and scrolls only in a terminal too small for either.
func (m *Model) header() draw.Block {
	user := m.userBadge().Clip(m.width / 2)
	beside := m.width - user.Width() - 1
	roomy, tight := m.tabs(" "), m.tabs("")
	mostRows := mostHeaderRows
	if m.height < tallHeaderHeight {
		mostRows = 1
	}
	for rows := 1; rows <= mostRows; rows++ {
		for _, block := range []draw.Block{flow(roomy, nil, beside, m.width), flow(tight, draw.Space(1), beside, m.width)} {
			if len(block) <= rows {
				block[0] = draw.Spread(block[0], user, m.width)
				return block
			}
		}
	}
	return draw.Block{draw.Spread(draw.Strip(roomy, m.position(m.current), nil, beside), user, m.width)}
}

// flow fills rows with tabs, each after an indent. The first row has a width of its own.
func flow(tabs []draw.Line, indent draw.Line, firstWidth, width int) draw.Block {
	rows, room := draw.Block{nil}, firstWidth
	for _, tab := range tabs {
		tab = draw.Join(indent, tab)
		if tab.Width() > room {
			rows, room = append(rows, nil), width
		}
		last := len(rows) - 1
		rows[last] = draw.Join(rows[last], tab)
		room -= tab.Width()
	}
	return rows
}

func (m *Model) tabs(margin string) (tabs []draw.Line) {
	for i, entry := range m.entries() {
		title, count := margin+strings.TrimSpace(screenKey(i)+" "+string(entry.Title)), ""
		if entry.Title == ui.Inbox && m.work.waiting > 0 {
			count = " (" + text.Number(m.work.waiting) + ")"
		}
		tab := draw.Join(draw.Faint(title), draw.Accent(count+margin))
		if entry.Title == m.current {
			tab = tab.In(theme.Badge)
		}
		tabs = append(tabs, tab.OnClick(m.unlessDialog(func() { m.Open(entry.Title, "") })))
	}
	return tabs
}

func (m *Model) userBadge() draw.Line {
	user := draw.Join(draw.Strong(m.session.Who.User), draw.Space(1))
	if len(m.config.Personas) > 0 {
		user = draw.Join(draw.Accent("U "), user).OnClick(m.unlessDialog(m.switchUser))
	}
	if m.offline {
		user = draw.Join(draw.Bad("✗ reconnecting  "), user)
	}
	return user
}

func (m *Model) unlessDialog(click func()) func() {
	return func() {
		if m.session.Dialog() == nil {
			click()
		}
	}
}
