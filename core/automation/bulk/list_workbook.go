package bulk

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/wftui/wftui/core/fault"
)

// The first bytes of an xlsx workbook, and of an xls or one with a password.
const (
	zipSignature          = "PK\x03\x04"
	compoundFileSignature = "\xd0\xcf\x11\xe0"
)

func isWorkbook(file []byte) bool {
	return bytes.HasPrefix(file, []byte(zipSignature)) || bytes.HasPrefix(file, []byte(compoundFileSignature))
}

// workbookRows returns the rows of the one sheet that holds paths. It takes a list as it is shown, without
// hidden sheets or the rows that a filter hides.
func workbookRows(file []byte) (found []row, err error) {
	book, err := excelize.OpenReader(bytes.NewReader(file), excelize.Options{UnzipSizeLimit: MaxListBytes, ShortDatePattern: "yyyy-mm-dd"})
	if err != nil || book.SheetCount == 0 {
		return nil, fault.Invalid.New("this is not an xlsx workbook that can be read; save the spreadsheet as xlsx without a password, or as CSV")
	}
	defer book.Close()
	var foundIn string
	for _, sheet := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			continue
		}
		rows, err := sheetRows(book, sheet)
		if err != nil {
			return nil, fault.Invalid.New("the sheet %q cannot be read (%v); save it as CSV", sheet, err)
		}
		if _, listed := split(rows); len(listed) == 0 {
			continue
		}
		if found != nil {
			return nil, fault.Invalid.New("the sheets %q and %q both hold paths; hide one, or save the other as CSV", foundIn, sheet)
		}
		found, foundIn = rows, sheet
	}
	return found, nil
}

func sheetRows(book *excelize.File, sheet string) (rows []row, err error) {
	cursor, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	for line := 1; cursor.Next(); line++ {
		hidden := cursor.GetRowOpts().Hidden
		cells, err := cursor.Columns()
		if err != nil {
			return nil, err
		}
		r := row{line: line, cells: trimCells(cells)}
		if !hidden && !r.isBlank() && !r.isComment() {
			rows = append(rows, r)
		}
	}
	if err := cursor.Error(); err != nil || len(rows) > maxRowsWithMerges {
		return rows, err
	}
	return rows, spreadMergedCells(book, sheet, rows)
}

// maxRowsWithMerges bounds the sheets in which merged cells are looked for, which takes the whole sheet into memory.
const maxRowsWithMerges = 50_000

// spreadMergedCells gives a cell that spans several rows to each of them. The file has it only in the first.
func spreadMergedCells(book *excelize.File, sheet string, rows []row) error {
	merged, err := book.GetMergeCells(sheet)
	if err != nil {
		return err
	}
	for _, area := range merged {
		column, top, startErr := excelize.CellNameToCoordinates(area.GetStartAxis())
		_, bottom, endErr := excelize.CellNameToCoordinates(area.GetEndAxis())
		if err := cmp.Or(startErr, endErr); err != nil {
			return err
		}
		first, _ := slices.BinarySearchFunc(rows, top+1, func(r row, line int) int { return r.line - line })
		for i := first; i < len(rows) && rows[i].line <= bottom; i++ {
			missing := max(0, column-len(rows[i].cells))
			rows[i].cells = append(rows[i].cells, make([]string, missing)...)
			rows[i].cells[column-1] = strings.TrimSpace(area.GetCellValue())
		}
	}
	return nil
}
