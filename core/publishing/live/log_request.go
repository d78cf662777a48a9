package live

import (
	"iter"

	"github.com/wftui/wftui/storage"
)

// PathsChangedBy visits the paths that a request has changed in public together with a document, if it was
// the last to change that. It needs no index, since the rows of one commit have consecutive numbers.
func PathsChangedBy(r storage.Reader, request, document uint64, path string) iter.Seq[string] {
	isOwn := func(row *Row) bool { return row != nil && row.Grounds.Origin.Request == request }
	return func(yield func(string) bool) {
		row := newest(RowsAt(r, path))
		if !isOwn(row) && document != 0 {
			row = newest(RowsOf(r, document))
		}
		if !isOwn(row) {
			return
		}
		for earlier := row; isOwn(earlier); earlier = RowNumbered(r, earlier.Number-1) {
			row = earlier
		}
		for isOwn(row) && yield(row.Path) {
			row = RowNumbered(r, row.Number+1)
		}
	}
}

func newest(rows iter.Seq2[string, *Row]) *Row {
	for _, row := range rows {
		return row
	}
	return nil
}
