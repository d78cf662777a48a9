package bulk

import (
	"encoding/csv"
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
	headings, rows := split(all)
	for _, heading := range headings {
		if first := heading.cells[0]; strings.Contains(first, "/") && !strings.ContainsAny(first, " ,;\t") {
			return nil, notAPayload(heading.line, first)
		}
	}
	if len(rows) == 0 {
		return nil, fault.Invalid.New("the list holds no path; each must start with a slash")
	}
	column, err := pathColumn(headings, rows[0])
	if err != nil {
		return nil, err
	}
	list := &List{}
	if last := len(headings) - 1; last >= 0 && column < len(headings[last].cells) {
		list.headings, list.rows = headings[last].cells, rows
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
			rows = append(rows, row{line, []string{cell}})
		}
	}
	return rows
}

// tableRows returns nothing for a text that is not CSV with that separator.
func tableRows(source string, separator rune) (rows []row) {
	if !strings.ContainsRune(source, separator) {
		return nil
	}
	reader := csv.NewReader(strings.NewReader(source))
	reader.Comma, reader.Comment, reader.FieldsPerRecord, reader.LazyQuotes = separator, '#', -1, true
	reader.TrimLeadingSpace = separator != '\t'
	for {
		cells, err := reader.Read()
		if err == io.EOF {
			return rows
		} else if err != nil {
			return nil
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if line, _ := reader.FieldPos(0); slices.Max(cells) != "" {
			rows = append(rows, row{line, cells})
		}
	}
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

// isTable reports whether the first row has several cells, and as many as the heading or as all the others.
func isTable(headings, rows []row) bool {
	if len(rows) == 0 || len(rows[0].cells) < 2 {
		return false
	}
	if len(headings) > 0 {
		return len(headings[len(headings)-1].cells) > 1
	}
	return !slices.ContainsFunc(rows, func(r row) bool { return len(r.cells) != len(rows[0].cells) })
}

func pathColumn(headings []row, first row) (int, error) {
	var candidates []int
	for column, cell := range first.cells {
		if isPayload(cell) {
			candidates = append(candidates, column)
		}
	}
	for _, wanted := range pathHeadings {
		for i := 0; len(headings) > 0 && i < len(headings[len(headings)-1].cells); i++ {
			if strings.EqualFold(headings[len(headings)-1].cells[i], wanted) && slices.Contains(candidates, i) {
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
