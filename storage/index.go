package storage

import "iter"

// Index orders a table's records by keys derived from them. An entry's key is what Keys.Add was
// given, followed by the record's own key. Only entries that change are written.
type Index[T any] struct {
	table *Table[T]
	space space
	keys  func(record *T, keys *Keys)
}

// Index declares an index. For each record, keys adds any number of keys.
func (t *Table[T]) Index(name string, keys func(record *T, keys *Keys)) *Index[T] {
	index := &Index[T]{table: t, space: newSpace(t.name+" by "+name, IndexEntries), keys: keys}
	t.indexes = append(t.indexes, index)
	if shortLived[t.space] {
		shortLived[index.space] = true
	}
	return index
}

// Entries visits the entries in a range: each one's key, and its record's.
func (x *Index[T]) Entries(r Reader, keys Range) iter.Seq2[string, string] {
	return func(yield func(entry, record string) bool) {
		tx := r.tx()
		var derived Keys
		pending := x.table.pending(tx, func(s *slot[T], add func(string)) {
			derived.reset()
			x.keys(s.current, &derived)
			for i := range derived.ends {
				fields := derived.at(i)
				if n := min(len(fields), len(keys.Prefix)); string(fields[:n]) != keys.Prefix[:n] {
					continue
				}
				if entry := string(fields) + s.key; keys.holds(entry) {
					add(entry)
				}
			}
		})
		emit := func(entry string, s *slot[T]) bool { return yield(entry, s.key) }
		pending.merge(tx, x.space, keys, emit, func(entry string, value []byte) bool {
			record := entry[len(entry)-storedNumber(value):]
			return pending.replaces(record) || yield(entry, record)
		})
	}
}

// Scan visits the entries in a range: each one's key, and its record.
func (x *Index[T]) Scan(r Reader, keys Range) iter.Seq2[string, *T] {
	return func(yield func(string, *T) bool) {
		for entry, key := range x.Entries(r, keys) {
			if record := x.table.Get(r, key); record != nil && !yield(entry, record) {
				return
			}
		}
	}
}

// First returns the first record under these leading fields, or nil.
func (x *Index[T]) First(r Reader, fields ...string) *T {
	for _, record := range x.Scan(r, Range{Prefix: Fields(fields...)}) {
		return record
	}
	return nil
}

func (x *Index[T]) flush(b *batch, s *slot[T]) {
	if !derive(b, x.keys, s) {
		return
	}
	for fields := range b.before.notIn(&b.after) {
		b.delete(b.key(x.space, fields, s.key))
	}
	for fields := range b.after.notIn(&b.before) {
		b.insert(b.key(x.space, fields, s.key), b.uvarint(len(s.key)))
	}
}
