package storage

import (
	"iter"
	"slices"
)

// FiledUnder returns the keys of the records whose entries begin with any of some sorted numbers, as
// Ascending encodes them. It makes one scan, so it suits numbers that lie close together.
func (x *Index[T]) FiledUnder(r Reader, numbers []uint64) []string {
	return filedUnder(numbers, func(from Range) iter.Seq2[string, string] { return x.Entries(r, from) })
}

// FiledUnder is the same for the records' own keys.
func (t *Table[T]) FiledUnder(r Reader, numbers []uint64) []string {
	return filedUnder(numbers, func(from Range) iter.Seq2[string, string] {
		return func(yield func(entry, key string) bool) {
			t.Scan(r, from)(func(key string, _ *T) bool { return yield(key, key) })
		}
	})
}

func filedUnder(numbers []uint64, entries func(Range) iter.Seq2[string, string]) (keys []string) {
	if len(numbers) == 0 {
		return nil
	}
	for entry, key := range entries(Range{From: Ascending(numbers[0])}) {
		at, found := slices.BinarySearch(numbers, Number(entry))
		if at == len(numbers) {
			break
		}
		if found {
			keys = append(keys, key)
		}
	}
	return keys
}
