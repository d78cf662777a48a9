package shell

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
)

const (
	leastWidth, leastHeight = 40, 10
	mostToastLines          = 4
)

// View draws the whole terminal.
func (m *Model) View() tea.View {
	view := tea.NewView(m.frame.Paint(m.theme))
	view.AltScreen, view.MouseMode = true, tea.MouseModeCellMotion
	view.WindowTitle = m.windowTitle()
	return view
}

func (m *Model) draw() draw.Block {
	if m.width < leastWidth || m.height < leastHeight {
		return draw.Faint("Make the terminal larger, or press ctrl+c").Wrap(m.width).Centre(m.width, m.height)
	}
	header := m.header()
	height := m.height - len(header) - 1
	page := draw.Stack(header, m.screen().View(m.width, height).Fit(m.width, height))
	switch dialog := m.session.Dialog().(type) {
	case nil:
		page = append(page, m.footer())
	case ui.Docked:
		page = draw.Stack(page, dialog.View(m.width, 1))
	default:
		box := dialog.View(m.width-4, height)
		box = box.Indent(draw.Space(1)).Fit(box.Width()+2, len(box))
		page = page.Inert().Overlay(box, (m.width-box.Width())/2, len(header)+(height-len(box))*2/5)
		page = append(page, m.footer())
	}
	toast := m.toast()
	return page.Overlay(toast, 2, m.height-1-len(toast))
}

// footer shows as many of the enabled actions as fit, and always the way to the rest.
func (m *Model) footer() draw.Line {
	actions := m.actions()
	var left, right draw.Line
	if i := slices.IndexFunc(actions, func(a ui.Action) bool { return a.Keys == "?" }); i >= 0 {
		right = m.keyHint(actions[i])
	}
	for _, action := range actions {
		if !action.Footer || action.Reason() != "" {
			continue
		}
		if longer := draw.Join(left, m.keyHint(action)); longer.Width()+right.Width() < m.width {
			left = longer
		}
	}
	return draw.Spread(left, right, m.width)
}

func (m *Model) keyHint(action ui.Action) draw.Line {
	return draw.Join(draw.Accent(" "+action.Key()), draw.Faint(" "+action.Name+" ")).OnClick(func() { m.session.Take(action) })
}

// toast lies on the screen's bottom border, and grows upwards if it is long.
func (m *Model) toast() draw.Block {
	toast := m.session.Toast()
	if toast == nil {
		return nil
	}
	lines := draw.Hang(draw.Toned(toast.Tone, " "+toast.Glyph+" "), draw.Toned(toast.Tone, toast.Text), m.width-5)
	return lines.Fit(lines.Width()+1, min(len(lines), mostToastLines)).Map(draw.Line.Highlighted)
}
