package inbox

import (
	"fmt"
	"slices"

	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/preview"
)

const (
	asideFrom  = 130 // the width from which the notes stand beside the page
	pageWidth  = 108 // beside them, at most
	wheelLines = 3
)

func (r *reading) view(width, height int) draw.Block {
	switch {
	case r.detail == nil:
		return draw.Frame{Focus: true}.Around(nil, width, height)
	case r.composer != nil && r.composer.wholeScreen:
		return r.composer.view(width, height)
	}
	r.noteRead()
	var aside, writing draw.Block
	if r.notesAside = width >= asideFrom; r.notesAside {
		left := min(pageWidth, width*2/3)
		aside, width = r.aside(width-left, height), left
	}
	if r.composer != nil {
		writing = r.composer.view(width, min(height/2, max(7, height/4)))
	}
	return draw.Beside(draw.Stack(r.pageView(width, height-len(writing)), writing), aside)
}

func (r *reading) pageView(width, height int) draw.Block {
	inner := width - draw.FrameWidth
	var header draw.Block
	if r.composer == nil { // which needs the room
		header = append(r.heading(*r.detail, r.againstLive, !r.notesAside, inner), draw.Rule(inner))
	}
	r.visible = max(1, height-draw.FrameHeight-len(header))
	r.layOutAt(inner)
	r.follow()

	lines := header.Indent(draw.Space(1))
	cursor, stands := r.at()
	for y := r.offset; y < min(len(r.page.lines), r.offset+r.visible); y++ {
		edge := draw.Space(1)
		if stands && cursor.top <= y && y < cursor.bottom {
			edge = draw.Accent("▌")
		}
		lines = append(lines, draw.Join(edge, r.page.lines[y]).OnClick(func() { r.click(y) }))
	}
	frame := draw.Frame{
		Title: r.tabStrip(inner - 2), Status: r.status(), Focus: r.composer == nil, Offset: r.offset, Total: len(header) + len(r.page.lines),
	}
	return frame.Tight(lines, width, height).OnWheel(func(rows int) { r.scroll(rows * wheelLines) })
}

func (r *reading) click(line int) {
	if i := slices.IndexFunc(r.page.stops, func(at stop) bool { return at.top <= line && line < at.bottom }); i >= 0 && r.tab == 0 && r.composer == nil {
		r.cursor = i
	}
}

func (r *reading) tabStrip(width int) draw.Line {
	var labels []draw.Line
	for i, tab := range r.tabs() {
		labels = append(labels, tab.Label(*r.detail, i == r.tab).OnClick(func() { r.showTab(i) }))
	}
	return draw.Strip(labels, r.tab, draw.Join(draw.Space(1), draw.Rule(1), draw.Space(1)), width)
}

// status says where the cursor is among the things to look at.
func (r *reading) status() draw.Line {
	targets, what := r.targets(), "edits and comments"
	if r.search != nil {
		what = "with “" + r.searchText + "”"
	}
	switch position := slices.Index(targets, r.cursor); {
	case r.composer != nil:
		return nil
	case r.tab > 0 || len(targets) == 0 && r.search == nil:
		return keyHint("[ ]", "tabs")
	case len(targets) == 0:
		return draw.Warn("nothing " + what)
	case position < 0:
		return keyHint("n N", fmt.Sprint(what, ": ", len(targets)))
	default:
		return keyHint("n N", fmt.Sprint(what, ": ", position+1, " of ", len(targets)))
	}
}

// aside has all that bears on the decision besides the text. If that is too long for it, the page has it too.
func (r *reading) aside(width, height int) draw.Block {
	inner, detail := width-draw.FrameWidth, *r.detail
	reason, checks := r.sendingBack(detail, inner), preview.Checks(detail.Checks, inner)
	essentials := draw.Paragraphs(reason, draw.Section("Checks", checks, inner))
	r.notesAside = len(essentials) <= height-draw.FrameHeight
	notes := draw.Paragraphs(essentials,
		draw.Section("What goes live or comes down", preview.Paths(detail.Manifest[:min(len(detail.Manifest), height)], inner), inner),
		draw.Section("Preview", draw.Plain(detail.PreviewURL).Wrap(inner), inner))
	return draw.Frame{Title: draw.Strong(subject(detail.Task))}.Around(notes, width, height)
}
