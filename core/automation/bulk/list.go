package bulk

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
)

// MaxListBytes bounds a list of paths.
const MaxListBytes = 512 << 20

// pathHeadings name the column of paths in a table that has several which could be it.
var pathHeadings = []string{"payload", "path", "jcr:path", "page", "page path", "asset", "asset path", "url"}

// row is one line of a list, or one record of a table.
type row struct {
	line  int
	cells []string
	doubt string // why a record of a table cannot be trusted, if so
}

// ReadList reads payloads from a text with one on each line, or from a CSV table or an xlsx workbook with a
// column of them. Blank lines, # comments and the headings above the first payload are passed over.
// An address copied from a browser stands for its page.
func ReadList(file io.Reader, exists func(path string) bool) (*List, error) {
	whole, err := io.ReadAll(io.LimitReader(text.Decode(file), MaxListBytes+1))
	if err != nil {
		return nil, err
	} else if len(whole) > MaxListBytes {
		return nil, fault.Invalid.New("the list is larger than %d MiB", MaxListBytes>>20)
	}
	var all []row
	if !isWorkbook(whole) {
		all = textRows(text.UnixLines(string(whole)), exists)
	} else if all, err = workbookRows(whole); err != nil {
		return nil, err
	}
	if doubtful := slices.IndexFunc(all, func(r row) bool { return r.doubt != "" }); doubtful >= 0 {
		return nil, fault.Invalid.New("line %d %s", all[doubtful].line, all[doubtful].doubt)
	}
	headings, rows := split(all)
	for _, heading := range headings {
		if first := heading.cells[0]; strings.Contains(first, "/") && !strings.ContainsAny(first, " ,;\t") {
			return nil, notAPayload(heading.line, first)
		}
	}
	if len(rows) == 0 {
		return nil, fault.Invalid.New("the list holds no path; each must start with a slash")
	}
	names := columnNames(headings)
	column, err := pathColumn(names, rows[0])
	if err != nil {
		return nil, err
	}
	list := &List{}
	if column < len(names) {
		list.headings, list.rows = names, rows
		list.headings[column] = ""
	}
	list.Payloads, err = payloadsIn(rows, column, exists)
	return list, err
}

// textRows reads a text as a table if it is one. Since names may hold commas, exists decides whether
// a first line such as /a,b is a path or two cells.
func textRows(source string, exists func(path string) bool) []row {
	plain := plainRows(source)
	if len(plain) > 0 && isPayload(plain[0].cells[0]) && exists(pathOfAddress(strings.TrimSuffix(plain[0].cells[0], "/"), exists)) {
		return plain
	}
	for _, separator := range "\t;," {
		if table := tableRows(source, separator); isTable(split(table)) {
			return table
		}
	}
	return plain
}

func plainRows(source string) (rows []row) {
	line := 0
	for cell := range strings.Lines(source) {
		line++
		cell = strings.TrimSpace(cell)
		if len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
			cell = strings.TrimSpace(strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`))
		}
		if cell != "" && cell[0] != '#' {
			rows = append(rows, row{line: line, cells: []string{cell}})
		}
	}
	return rows
}

func isPayload(cell string) bool { return strings.HasPrefix(cell, "/") || engine.IsURL(cell) }

// split separates the rows above the first payload from the rest.
func split(rows []row) (headings, rest []row) {
	first := slices.IndexFunc(rows, func(r row) bool { return slices.ContainsFunc(r.cells, isPayload) })
	if first < 0 {
		return rows, nil
	}
	return rows[:first], rows[first:]
}

// columnNames picks the headings from the rows above the first payload. Those may also be a title, or notes on
// each column, so a row that names the column of paths counts before the last one.
func columnNames(headings []row) []string {
	for _, heading := range slices.Backward(headings) {
		if namesPathColumn(heading.cells) {
			return heading.cells
		}
	}
	if len(headings) == 0 {
		return nil
	}
	return headings[len(headings)-1].cells
}

func namesPathColumn(cells []string) bool {
	isPathHeading := func(cell string) bool { return slices.Contains(pathHeadings, strings.ToLower(cell)) }
	return len(cells) > 1 && slices.ContainsFunc(cells, isPathHeading)
}

// isTable reports whether the headings name a column of paths, or else whether the first row has several cells,
// like the headings or all the other rows.
func isTable(headings, rows []row) bool {
	names := columnNames(headings)
	switch {
	case len(rows) == 0:
		return false
	case namesPathColumn(names):
		return true
	case len(rows[0].cells) < 2:
		return false
	case len(headings) > 0:
		return len(names) > 1
	default:
		return !slices.ContainsFunc(rows, func(r row) bool { return len(r.cells) != len(rows[0].cells) })
	}
}

func pathColumn(names []string, first row) (int, error) {
	var candidates []int
	for column, cell := range first.cells {
		if isPayload(cell) {
			candidates = append(candidates, column)
		}
	}
	for _, wanted := range pathHeadings {
		for i, name := range names {
			if strings.EqualFold(name, wanted) && slices.Contains(candidates, i) {
				return i, nil
			}
		}
	}
	if len(candidates) > 1 {
		return 0, fault.Invalid.New("line %d: columns %d and %d both hold paths; give the one to use the heading \"path\"", first.line, candidates[0]+1, candidates[1]+1)
	}
	return candidates[0], nil
}

func payloadsIn(rows []row, column int, exists func(path string) bool) ([]string, error) {
	payloads := make([]string, len(rows))
	for i, r := range rows {
		if column < len(r.cells) {
			payloads[i] = r.cells[column]
		}
		switch cell := payloads[i]; {
		case !utf8.ValidString(cell):
			return nil, fault.Invalid.New("line %d is not UTF-8; save the list as UTF-8", r.line)
		case cell == "":
			return nil, fault.Invalid.New("line %d has no path in column %d; fill it in, or remove the line", r.line, column+1)
		case !isPayload(cell):
			return nil, notAPayload(r.line, cell)
		case cell[0] == '/':
			var err error
			if payloads[i], err = content.CleanPath(cell); err != nil {
				return nil, fault.Invalid.New("line %d: %v", r.line, err)
			}
		}
		payloads[i] = pathOfAddress(payloads[i], exists)
	}
	return payloads, nil
}

func notAPayload(line int, cell string) error {
	return fault.Invalid.New("line %d: %.100q is not a path, which starts with a slash, or a URL", line, cell)
}
