package live

import (
	"iter"

	"github.com/wftui/wftui/storage"
)

// ReadOnly is a table that other packages cannot write.
type ReadOnly[T any] interface {
	Get(r storage.Reader, key string) *T
	Scan(r storage.Reader, keys storage.Range) iter.Seq2[string, *T]
	Observe(db *storage.DB, observe func([]storage.Change[T])) (stop func())
}

// readOnly keeps a type assertion from getting at the table.
type readOnly[T any] struct{ ReadOnly[T] }

// Guard returns a view of a table that only reads.
func Guard[T any](table *storage.Table[T]) ReadOnly[T] { return readOnly[T]{table} }
