package bulk

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"
)

// tableRows returns nothing for a text that is not CSV with that separator.
func tableRows(source string, separator rune) (rows []row) {
	if !strings.ContainsRune(source, separator) {
		return nil
	}
	reader := tableReader(source, separator)
	reader.LazyQuotes = true
	for {
		start := reader.InputOffset()
		cells, err := reader.Read()
		if err == io.EOF {
			return rows
		} else if err != nil {
			return nil
		}
		line, _ := reader.FieldPos(0)
		r := row{line: line, cells: trimCells(cells)}
		written := strings.Trim(source[start:reader.InputOffset()], "\n")
		marked := strings.HasPrefix(written, "#")
		switch {
		case strings.Contains(written, "\n") && !isWellQuoted(written, separator):
			r.doubt = "opens a quote that is not closed, which would take in the lines below"
		case r.isBlank(), marked && r.isComment():
			continue
		case marked && slices.ContainsFunc(r.cells, isPayload):
			r.doubt = `could be a comment or a row; put a space after the # of a comment, or the row's first cell in quotes`
		}
		rows = append(rows, r)
	}
}

func tableReader(source string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(source))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

func isWellQuoted(record string, separator rune) bool {
	_, err := tableReader(record, separator).Read()
	return err == nil
}

func trimCells(cells []string) []string {
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

func (r row) isBlank() bool { return len(r.cells) == 0 || slices.Max(r.cells) == "" }

// isComment tells a comment from headings that begin with a column called #, and from a row that begins with
// a cell such as #12.
func (r row) isComment() bool {
	rest, marked := strings.CutPrefix(r.cells[0], "#")
	switch {
	case !marked:
		return false
	case rest == "":
		return row{cells: r.cells[1:]}.isBlank()
	default:
		return rest[0] == ' ' || isPayload(rest) || !slices.ContainsFunc(r.cells, isPayload)
	}
}
