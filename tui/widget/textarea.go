package widget

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
)

// TextArea is an editor of several lines that a screen lays out itself.
type TextArea struct {
	area *areaEditor
	line int // to put the cursor on in the next frame, from 1
}

// FitsTextArea reports whether a text is short enough to be edited whole.
func FitsTextArea(text string) bool { return strings.Count(text, "\n") < mostSourceLines }

// NewTextArea returns an editor with its cursor at the end of a line, or with 0 at the end of the text.
func NewTextArea(placeholder, text string, line int) *TextArea {
	t := &TextArea{area: newAreaEditor(placeholder, 1), line: line}
	t.area.set(text)
	return t
}

// Value is the text. Tabs and line ends are as the editor shows them, not as they were given.
func (t *TextArea) Value() string { return t.area.value() }

// Input takes a key or a paste.
func (t *TextArea) Input(msg tea.Msg) { t.area.input(msg) }

// View draws the editor at exactly a size.
func (t *TextArea) View(width, rows int) draw.Block {
	if t.area.rows != rows {
		t.area.rows = rows
		t.area.model.SetHeight(rows)
	}
	text := t.area.view(width, true)
	if t.line > 0 {
		t.area.goTo(t.line)
		t.line, text = 0, t.area.view(width, true)
	}
	return text.Fit(width, rows)
}

// Search asks for a search in the footer, for a screen that has one without a List.
func Search(s *ui.Session, placeholder, value string, changed func(string), move func(by int)) {
	prompt(s, placeholder, value, changed, move)
}
