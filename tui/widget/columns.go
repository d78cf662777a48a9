package widget

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/tui/draw"
)

// Column is one column of a list.
type Column[R any] struct {
	Title string
	Width int // the least that it needs
	Grow  int // its share of the room left over
	// Drop orders the columns that go when room is short: the highest first, and 0 never.
	Drop  int
	Right bool // aligned to the right, for numbers and ages
	Path  bool // cut at its start, not its end, as is any cell that begins with a slash
	Cell  func(R) draw.Line
}

const (
	columnGap = 2
	// widestCell is the most room that a cell can claim, so that one long comment does not decide the layout.
	widestCell = 72
)

// cellWidths holds the width of each column's widest cell, by the column's title.
type cellWidths map[string]int

// measure only ever widens, so that columns keep still while rows come and go.
func measure[R any](widths cellWidths, columns []Column[R], rows []R) {
	for _, column := range columns {
		for _, row := range rows {
			widths[column.Title] = max(widths[column.Title], min(column.Cell(row).Width(), widestCell))
		}
	}
}

// uncutWidth is the least width at which a table has all its columns and cuts no cell.
func uncutWidth[R any](columns []Column[R], cells cellWidths) int {
	width := -columnGap
	for _, column := range columns {
		width += max(column.Width, cells[column.Title]) + columnGap
	}
	return width
}

// arrange returns the columns that fit, with their final widths. Spare room goes first to the columns
// that would cut a cell, and only then to all that grow.
func arrange[R any](all []Column[R], cells cellWidths, width int) []Column[R] {
	columns := slices.Clone(all)
	spare := width - uncutWidth(columns, nil)
	if spare < 0 && len(columns) > 0 {
		last := slices.MaxFunc(columns, func(a, b Column[R]) int { return a.Drop - b.Drop }).Drop
		if last > 0 {
			return arrange(slices.DeleteFunc(columns, func(c Column[R]) bool { return c.Drop == last }), cells, width)
		}
	}
	spare = widenCut(columns, cells, spare)
	shares := 0
	for _, column := range columns {
		shares += column.Grow
	}
	for i, column := range columns {
		if column.Grow > 0 {
			extra := spare * column.Grow / shares
			columns[i].Width = max(1, column.Width+extra)
			spare, shares = spare-extra, shares-column.Grow
		}
	}
	return columns
}

// widenCut deals spare room out to the columns that would cut a cell, and returns what is left.
func widenCut[R any](columns []Column[R], cells cellWidths, spare int) int {
	for dealt := true; dealt && spare > 0; {
		dealt = false
		for i, column := range columns {
			if extra := min(max(column.Grow, 1), cells[column.Title]-column.Width, spare); extra > 0 {
				columns[i].Width += extra
				spare -= extra
				dealt = true
			}
		}
	}
	return spare
}

func tableRow[R any](columns []Column[R], cell func(Column[R]) draw.Line) draw.Line {
	cells := make([]draw.Line, len(columns))
	for i, column := range columns {
		line := cell(column)
		if line.Width() > column.Width && (column.Path || strings.HasPrefix(line.String(), "/")) {
			line = line.ClipStart(column.Width)
		}
		if column.Right {
			line = draw.Join(draw.Space(column.Width-line.Width()), line)
		}
		cells[i] = line.Fit(column.Width)
	}
	return draw.Between(draw.Space(columnGap), cells...)
}

// Table draws a few rows that need no cursor, such as those in a detail tab.
func Table[R any](columns []Column[R], rows []R, width int) draw.Block {
	if len(rows) == 0 {
		return nil
	}
	cells := cellWidths{}
	measure(cells, columns, rows)
	columns = arrange(columns, cells, width)
	table := draw.Block{tableHeader(columns)}
	for _, row := range rows {
		table = append(table, tableCells(columns, row))
	}
	return table
}

func tableHeader[R any](columns []Column[R]) draw.Line {
	return tableRow(columns, func(c Column[R]) draw.Line { return draw.Faint(strings.ToUpper(c.Title)) })
}

func tableCells[R any](columns []Column[R], row R) draw.Line {
	return tableRow(columns, func(c Column[R]) draw.Line { return c.Cell(row) })
}
