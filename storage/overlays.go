package storage

import (
	"bytes"
	"slices"
)

// overlays holds a transaction's overlays in the order in which their tables were declared. Most transactions
// use a few of the hundred tables, and a bulk run makes one for each payload, so it has no room for the rest.
type overlays struct {
	tables []byte // the number of each one's table
	list   []overlay
}

// of returns nil for a table that has not been used.
func (o *overlays) of(table byte) overlay {
	if i := bytes.IndexByte(o.tables, table); i >= 0 {
		return o.list[i]
	}
	return nil
}

func (o *overlays) set(table byte, to overlay) {
	const usual = 4
	if o.list == nil {
		o.tables, o.list = make([]byte, 0, usual), make([]overlay, 0, usual)
	}
	if i, found := slices.BinarySearch(o.tables, table); found {
		o.list[i] = to
	} else {
		o.tables, o.list = slices.Insert(o.tables, i, table), slices.Insert(o.list, i, to)
	}
}
