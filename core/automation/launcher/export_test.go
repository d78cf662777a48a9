package launcher

import "github.com/wftui/wftui/storage"

// Guards counts the records that launchers keep about changes.
func Guards(r storage.Reader) int {
	return count(r, firings) + count(r, reviews) + count(r, skips)
}

func count[T any](r storage.Reader, table *storage.Table[T]) (n int) {
	for range table.Scan(r, storage.Range{}) {
		n++
	}
	return n
}
