package widget

import (
	"strings"

	"charm.land/bubbles/v2/textarea"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/theme"
)

// editor holds one value that the user can change. The commands that Bubbles' editors return are
// never run: they blink, and read and write the clipboard of the machine that runs the console.
type editor interface {
	value() string
	set(value string)
	input(msg tea.Msg)
	view(width int, focused bool) draw.Block
}

// printable cleans a paste as all other text is cleaned. Terminals paste line ends as carriage returns.
func printable(msg tea.Msg) tea.Msg {
	if paste, ok := msg.(tea.PasteMsg); ok {
		return tea.PasteMsg{Content: text.Printable(text.UnixLines(paste.Content))}
	}
	return msg
}

// placeholderView stands in for an editor that is empty.
func placeholderView(placeholder string, focused bool) draw.Block {
	if focused {
		return draw.Block{draw.Join(draw.Toned(theme.Badge, " "), draw.Faint(placeholder))}
	}
	return draw.Block{draw.Faint(placeholder)}
}

type lineEditor struct {
	model       textinput.Model
	placeholder string
}

func newLineEditor(placeholder string) *lineEditor {
	e := &lineEditor{model: textinput.New(), placeholder: placeholder}
	e.model.Prompt = ""
	e.model.KeyMap.Paste.SetEnabled(false)
	e.model.SetStyles(textinput.Styles{})
	e.model.Focus()
	return e
}

func (e *lineEditor) value() string { return e.model.Value() }

func (e *lineEditor) set(value string) {
	e.model.SetValue(text.Line(value))
	e.model.CursorEnd()
}

func (e *lineEditor) input(msg tea.Msg) { e.model, _ = e.model.Update(printable(msg)) }

func (e *lineEditor) view(width int, focused bool) draw.Block {
	if e.value() == "" {
		return placeholderView(e.placeholder, focused)
	}
	if !focused || text.Line(e.value()) != e.value() {
		return draw.Block{draw.Plain(e.value())}
	}
	if width = max(1, width-1); e.model.Width() != width {
		e.model.SetWidth(width)
		position := e.model.Position()
		e.model.CursorStart() // makes it work out anew which part is in view
		e.model.SetCursor(position)
	}
	return draw.Block{draw.Painted(e.model.View()).Cut(0, width+1)}
}

type areaEditor struct {
	model       textarea.Model
	placeholder string
	rows        int
}

func newAreaEditor(placeholder string, rows int) *areaEditor {
	e := &areaEditor{model: textarea.New(), placeholder: placeholder, rows: rows}
	e.model.Prompt, e.model.ShowLineNumbers, e.model.MaxHeight = "", false, 0
	e.model.KeyMap.Paste.SetEnabled(false)
	e.model.KeyMap.CopySelection.SetEnabled(false)
	e.model.KeyMap.InsertNewline.SetKeys("enter", "ctrl+j", "alt+enter", "shift+enter")
	var styles textarea.Styles
	styles.Focused.Selection = styles.Focused.Selection.Reverse(true)
	e.model.SetStyles(styles)
	e.model.SetHeight(rows)
	e.model.Focus()
	return e
}

func (e *areaEditor) value() string { return e.model.Value() }

func (e *areaEditor) spansRows() bool {
	return e.model.LineCount() > 1 || e.model.LineInfo().Height > 1
}

func (e *areaEditor) set(value string) { e.model.SetValue(text.Printable(value)) }

func (e *areaEditor) input(msg tea.Msg) { e.model, _ = e.model.Update(printable(msg)) }

func (e *areaEditor) view(width int, focused bool) (block draw.Block) {
	if e.value() == "" {
		return placeholderView(e.placeholder, focused).Fit(width, e.rows)
	}
	if !focused || text.Printable(e.value()) != e.value() {
		return draw.Plain(e.value()).Wrap(width).Fit(width, e.rows)
	}
	if e.model.Width() != width {
		e.model.SetWidth(width)
		e.input(nil) // scrolls the cursor into view
	}
	for line := range strings.SplitSeq(e.model.View(), "\n") {
		block = append(block, draw.Painted(line))
	}
	return block
}
