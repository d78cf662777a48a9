package storage

import "slices"

// FiledUnder returns the keys of the records whose entries begin with any of some sorted numbers, as
// Ascending encodes them. It makes one scan, so it suits numbers that lie close together.
func (x *Index[T]) FiledUnder(r Reader, numbers []uint64) (keys []string) {
	if len(numbers) == 0 {
		return nil
	}
	for entry, key := range x.Entries(r, Range{From: Ascending(numbers[0])}) {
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
