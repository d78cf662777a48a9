package widget

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/theme"
	"github.com/wftui/wftui/tui/ui"
)

// mostSourceLines is where Bubbles' text area would cut a text short.
const mostSourceLines = 10_000

// Source describes a dialog that edits indented text, with line numbers.
type Source struct {
	Title   string
	Text    string
	Line    int // that the cursor starts on, from 1
	Changed func(text string)
	Below   func(width int) draw.Block // drawn anew for each frame
	Status  func() draw.Line
	// Next returns the line of the first mistake after a line, or 0 if there is none.
	Next func(line int) int
}

// EditSource opens a Source.
func EditSource(s *ui.Session, source Source) {
	if !FitsTextArea(source.Text) {
		s.Warn("The text has more than %d lines, which is too long to edit here", mostSourceLines)
		return
	}
	d := &sourceDialog{Source: source, session: s, area: newAreaEditor("", 1)}
	d.area.model.ShowLineNumbers, d.area.model.MaxHeight = true, mostSourceLines
	styles := d.area.model.Styles()
	styles.Focused.LineNumber, styles.Focused.CursorLineNumber = s.Theme().Style(theme.Faint), s.Theme().Style(theme.Accent)
	d.area.model.SetStyles(styles)
	d.area.set(source.Text)
	d.Text = d.area.value()
	s.Show(d)
}

type sourceDialog struct {
	Source
	session *ui.Session
	area    *areaEditor
}

func (d *sourceDialog) Actions() []ui.Action {
	return []ui.Action{
		{Keys: "esc ctrl+s", Name: "done", Footer: true, Run: func() { d.session.Close(d) }},
		{Keys: "ctrl+g", Name: "next mistake", Footer: true, Run: func() { d.Line = d.Next(d.area.model.Line() + 1) }},
		{Keys: "tab", Name: "indent", Footer: true, Run: func() { d.Input(tea.PasteMsg{Content: "  "}) }},
		{Keys: "enter", Name: "new line", Run: func() { d.Input(tea.PasteMsg{Content: "\n" + d.indent()}) }},
	}
}

func (d *sourceDialog) indent() string {
	line := strings.Split(d.area.value(), "\n")[d.area.model.Line()]
	return strings.Repeat(" ", min(len(line)-len(strings.TrimLeft(line, " ")), d.area.model.Column()))
}

func (d *sourceDialog) Input(msg tea.Msg) {
	if d.area.input(msg); d.area.value() != d.Text {
		d.Text = d.area.value()
		d.Changed(d.Text)
	}
}

// goTo waits for the first frame, since how lines wrap depends on the width.
func (e *areaEditor) goTo(line int) {
	area := &e.model
	area.MoveToBegin()
	for area.Line() < min(line, area.LineCount())-1 {
		area.CursorDown()
	}
	area.CursorEnd()
	e.input(nil)
}

func (d *sourceDialog) View(width, height int) draw.Block {
	width = min(width, pagerWidth)
	inner := width - draw.FrameWidth
	below := draw.Stack(draw.Block{draw.Rule(inner)}, d.Below(inner))
	d.area.rows = max(1, height-draw.FrameHeight-len(below))
	d.area.model.SetHeight(d.area.rows)
	text := d.area.view(inner, true)
	if d.Line > 0 {
		d.area.goTo(d.Line)
		d.Line, text = 0, d.area.view(inner, true)
	}
	frame := draw.Frame{Title: draw.Strong(d.Title), Status: d.Status(), Focus: true}
	return frame.Around(draw.Stack(text.Fit(inner, d.area.rows), below), width, height)
}
