package live

import (
	"slices"

	"github.com/wftui/wftui/storage"
)

// LastRow returns the number of the log's newest row, or 0.
func LastRow(r storage.Reader) uint64 {
	for _, row := range shownRows(r, rows.Scan(r, storage.Range{})) {
		return row.Number
	}
	return 0
}

// RowsAfter returns the rows that are newer than a number, oldest first, for a reader that follows the log.
func RowsAfter(r storage.Reader, number uint64) (newer []*Row) {
	for _, row := range shownRows(r, rows.Scan(r, storage.Range{})) {
		if row.Number <= number {
			break
		}
		newer = append(newer, row)
	}
	slices.Reverse(newer)
	return newer
}
