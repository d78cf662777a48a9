package widget

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/theme"
	"github.com/wftui/wftui/tui/ui"
)

const (
	gutterWidth = 3               // the cursor's bar, the mark and a space
	listMargins = gutterWidth + 3 // with the frame, and a space before it
)

// listLine is a row, or the heading of the group that starts with it.
type listLine struct {
	row     int
	heading string
}

// View draws the list in its frame.
func (l *List[R]) View(width, height int) draw.Block {
	frame := draw.Frame{Title: l.title(), Note: l.note(), Status: l.status()}
	if len(l.rows) == 0 {
		inner := width - draw.FrameWidth
		return frame.Around(l.placeholder(inner).Centre(inner, height-draw.FrameHeight), width, height)
	}
	lines, cursor := l.lines()
	l.visible = max(1, height-draw.FrameHeight-1)
	margin := min(1, (l.visible-1)/2)
	l.top = min(max(l.top, cursor+margin-l.visible+1), cursor-margin)
	l.top = max(0, min(l.top, len(lines)-l.visible))
	frame.Offset, frame.Total = l.window.first*pageSize+l.top, max(len(lines), l.total())+1

	columns := arrange(l.Columns, l.cellWidths(), width-listMargins)
	content := draw.Block{draw.Join(draw.Space(gutterWidth), tableHeader(columns))}
	for _, line := range lines[l.top:min(len(lines), l.top+l.visible)] {
		if line.heading != "" {
			content = append(content, draw.Join(draw.Space(gutterWidth), draw.Accent(line.heading)))
		} else {
			content = append(content, l.rowView(line.row, columns, width-2))
		}
	}
	return frame.Tight(content, width, height).OnWheel(l.move)
}

func (l *List[R]) cellWidths() cellWidths {
	if !l.measured {
		measure(l.cells, l.Columns, l.rows)
		l.measured = true
	}
	return l.cells
}

// wantedWidth is the least at which the list shows every cell whole.
func (l *List[R]) wantedWidth() int { return uncutWidth(l.Columns, l.cellWidths()) + listMargins }

func (l *List[R]) lines() (lines []listLine, cursor int) {
	group := ""
	for i, row := range l.rows {
		if l.Group != nil && l.Group(row) != group {
			if group = l.Group(row); group != "" {
				lines = append(lines, listLine{i, group})
			}
		}
		if i == l.cursor {
			cursor = len(lines)
		}
		lines = append(lines, listLine{row: i})
	}
	return lines, cursor
}

func (l *List[R]) rowView(i int, columns []Column[R], width int) draw.Line {
	mark, cells := draw.Space(2), tableCells(columns, l.rows[i])
	if l.marked(l.rows[i]) {
		mark = draw.Accent("● ")
	}
	if i != l.cursor {
		return draw.Join(draw.Space(1), mark, cells).Fit(width).OnClick(func() { l.moveTo(i) })
	}
	if l.gone {
		mark, cells = draw.Warn("× "), cells.In(theme.Gone)
	}
	return draw.Join(draw.Accent("▌"), mark, cells).Fit(width).Highlighted()
}

// total is the number of rows in the whole list, as far as it is known.
func (l *List[R]) total() int {
	held := l.window.first*pageSize + len(l.rows)
	if l.gone {
		held--
	}
	if l.window.hasMore() {
		return max(held, l.window.total)
	}
	return held
}

func (l *List[R]) count() string {
	count := humanize.Comma(int64(l.total()))
	if l.window.hasMore() && l.window.total < l.total() {
		return count + "+"
	}
	return count
}

func (l *List[R]) title() draw.Line {
	if !l.window.loaded() {
		return draw.Strong(l.Title)
	}
	return draw.Join(draw.Strong(l.Title), draw.Faint(" "+l.count()))
}

func (l *List[R]) note() draw.Line {
	var search, order draw.Line
	if l.search != "" {
		search = draw.Accent("/" + l.search)
	}
	if l.Order != nil {
		order = draw.Faint(l.Order())
	}
	return draw.Dotted(search, draw.Accent(l.filter()), order)
}

func (l *List[R]) status() draw.Line {
	var marks, position draw.Line
	if len(l.marks) > 0 {
		marks = draw.Accent(fmt.Sprintf("%d marked", len(l.marks)))
	}
	switch {
	case len(l.rows) == 0:
	case l.window.err != nil:
		position = draw.Bad("✗ out of date: " + l.window.err.Error())
	case l.gone:
		position = draw.Warn(fmt.Sprintf("× this %s has left the list", l.Noun))
	default:
		position = draw.Faint(humanize.Comma(int64(l.window.first*pageSize+l.cursor+1)) + " of " + l.count())
	}
	return draw.Dotted(marks, position)
}

// placeholder says which of four reasons leaves the list empty, and what to press.
func (l *List[R]) placeholder(width int) draw.Block {
	switch {
	case l.window.err != nil:
		return failure(l.window.err, width)
	case !l.window.loaded():
		return draw.Block{draw.Faint("Loading…"), nil, hint("?", "shows the keys meanwhile")}
	case l.Narrowed() || l.search != "" || l.filter() != "" && l.Clear != nil:
		return draw.Block{draw.Warn("No " + l.Noun + " matches"), nil, hint("esc", "clears the filter")}
	default:
		return draw.Plain(l.Empty).Wrap(width)
	}
}

func failure(err error, width int) draw.Block {
	return draw.Paragraphs(draw.Bad("✗ "+ui.Sentence(err.Error())).Wrap(width), draw.Block{hint("ctrl+r", "tries again")})
}

func hint(key, does string) draw.Line { return draw.Join(draw.Accent(key), draw.Faint(" "+does)) }
