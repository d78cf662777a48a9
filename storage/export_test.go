package storage

// SetFormat makes a store look as if a build of another format had written it.
func SetFormat(tx *Tx, format uint64) { numbers.Put(tx, &number{Name: formatNumber, Value: format}) }

// StoredFormat returns the number that an older build would find.
func StoredFormat(r Reader) uint64 { return numbers.Get(r, formatNumber).Value }

// PrefixOf returns the start of the keys of a table, an index or a counter.
func PrefixOf(name string) []byte { return prefixOf(name).key("") }
