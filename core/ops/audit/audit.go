// Package audit is the log of what administrators did. Entries are only ever added.
package audit

import (
	"iter"
	"time"

	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Entry

// Entry is one action. Secrets never go into it.
type Entry struct {
	Number uint64 // given by Record
	Time   time.Time
	User   string // whose rights were used
	Actor  string // the administrator who acted as User, if any
	Action string
	Target string
	Detail string
}

var entries = storage.NewTable("audit entry", func(e *Entry) string { return storage.Descending(e.Number) })

// Record adds an entry, which commits or fails together with the action.
func Record(tx *storage.Tx, e Entry) {
	e.Number = storage.Sequence("audit").Next(tx)
	entries.Insert(tx, &e)
}

// Newest visits the entries from the newest back, each with the binary cursor that continues after it.
func Newest(r storage.Reader, after string) iter.Seq2[string, *Entry] {
	return entries.Scan(r, storage.Range{}.After(after))
}

// Count returns how many entries there are, which is the newest one's number.
func Count(r storage.Reader) int {
	for _, newest := range Newest(r, "") {
		return int(newest.Number)
	}
	return 0
}

// Observe calls recorded after each commit that added entries, until stop is called. It must not block.
func Observe(db *storage.DB, recorded func()) (stop func()) {
	return entries.Observe(db, func([]storage.Change[Entry]) { recorded() })
}
