package widget

import (
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/theme"
	"github.com/wftui/wftui/tui/ui"
)

const (
	dialogWidth = 72
	widestLabel = 22
)

// View draws the form. If its fields do not all fit, they scroll with the focus.
func (f *OpenForm) View(width, height int) draw.Block {
	width = min(width, dialogWidth)
	inner := width - draw.FrameWidth
	var intro, problem draw.Block
	if f.Intro != nil {
		intro = f.Intro(inner)
	}
	if f.err != nil {
		problem = draw.Hang(draw.Bad("✗ "), draw.Bad(ui.Sentence(f.err.Error())), inner)
	}
	intro, problem = shortened(intro, height/3, inner), shortened(problem, height/3, inner)
	below := draw.Paragraphs(problem, draw.Block{f.buttons(inner)})

	fields, from, to := f.fieldsView(inner)
	room := max(1, height-draw.FrameHeight-len(draw.Paragraphs(intro, draw.Block{nil}, below))+1)
	f.top = max(0, min(max(f.top, to-room), from, len(fields)-room))
	frame := draw.Frame{Title: draw.Strong(f.Title), Focus: true}
	if len(fields) > f.top+room {
		frame.Status = draw.Faint("↓ more fields")
	}
	content := draw.Paragraphs(intro, fields[f.top:min(len(fields), f.top+room)], below)
	return frame.Around(content, width, len(content)+draw.FrameHeight)
}

// shortened cuts a block to a height, and ends it with an ellipsis if that leaves something out.
func shortened(block draw.Block, height, width int) draw.Block {
	if len(block) <= height || height == 0 {
		return block[:min(len(block), height)]
	}
	last := draw.Join(block[height-1], draw.Faint(" …")).Clip(width)
	return draw.Stack(block[:height-1], draw.Block{last})
}

// fieldsView also returns the lines that the focused field starts and ends at.
func (f *OpenForm) fieldsView(width int) (fields draw.Block, from, to int) {
	labelWidth := 0
	for _, in := range f.inputs {
		labelWidth = max(labelWidth, min(in.label(false).Width(), widestLabel, width/3))
	}
	for i, in := range f.inputs {
		field := in.labelled(labelWidth, width, i == f.focus, func() { f.focusOn(i) })
		if i <= f.focus {
			from, to = len(fields), len(fields)+len(field)
		}
		fields = append(fields, field...)
	}
	return fields, from, to
}

func (in *input) label(focused bool) draw.Line {
	label := draw.Plain(in.Label)
	if focused {
		label = draw.Accent(in.Label)
	}
	if in.Required {
		return draw.Join(label, draw.Faint("*"))
	}
	return label
}

func (in *input) labelled(labelWidth, width int, focused bool, focus func()) draw.Block {
	bar := draw.Toned(theme.Border, " │ ")
	if focused {
		bar = draw.Accent(" ┃ ")
	}
	room := width - labelWidth - bar.Width()
	label, value := in.label(focused).Wrap(labelWidth), in.view(room, focused)
	if in.problem != "" {
		value = draw.Stack(value, draw.Hang(draw.Bad("✗ "), draw.Bad(ui.Sentence(in.problem)), room))
	}
	height := max(len(label), len(value))
	field := draw.Beside(label.Fit(labelWidth, height), value.Fit(room, height).Indent(bar))
	return field.Map(func(line draw.Line) draw.Line { return line.OnClick(focus) })
}

func (f *OpenForm) buttons(width int) draw.Line {
	submit := button(ui.Sentence(f.Verb), f.focus == len(f.inputs), f.submit)
	if f.sending {
		submit = draw.Faint("Working…")
	}
	return buttonRow(width, button("Close", false, f.cancel), submit)
}

func button(label string, focused bool, press func()) draw.Line {
	if focused {
		return draw.Toned(theme.Badge, "[ "+label+" ]").OnClick(press)
	}
	return draw.Join(draw.Faint("[ "), draw.Plain(label), draw.Faint(" ]")).OnClick(press)
}

func buttonRow(width int, buttons ...draw.Line) draw.Line {
	return draw.Spread(nil, draw.Between(draw.Space(2), buttons...), width)
}
