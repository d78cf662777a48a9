package storage

// viewWeight bounds what a view remembers of one table, as generationWeight does for the commit loop.
const viewWeight = 1 << 20

// Remembered has views keep the records that they have read lately. It is for a table whose records
// are asked for again and again.
func (t *Table[T]) Remembered() *Table[T] {
	t.remembered = true
	return t
}

// Weighed is for records that take far more memory than their encoding. Caches add what weigh returns
// to a record's encoded size.
func (t *Table[T]) Weighed(weigh func(*T) int) *Table[T] {
	t.weigh = weigh
	return t
}

func (t *Table[T]) extraWeight(record *T) int {
	if t.weigh == nil || record == nil {
		return 0
	}
	return t.weigh(record)
}

func (t *Table[T]) getInView(tx *Tx, key string) *T {
	if !t.remembered {
		record, _ := t.load(tx, key)
		return record
	}
	o := t.overlay(tx)
	if o.weight > viewWeight {
		o.age()
	}
	return o.slot(tx, key).current
}

// IsDraft reports whether a reader is a transaction that will never be committed.
func IsDraft(r Reader) bool { return r.tx().store != nil }

// Stored is Get without the transaction's own writes.
func (t *Table[T]) Stored(draft Reader, key string) *T {
	tx := draft.tx()
	return t.overlay(tx).slot(tx, key).stored
}

// AtOneMoment runs several reads that must agree with each other. A draft does not promise that by
// itself, so for a draft they see the store as it is now, without the draft's writes.
func AtOneMoment(r Reader, read func(r Reader) error) error {
	if !IsDraft(r) {
		return read(r)
	}
	view := &Tx{snapshot: r.tx().store.Snapshot(), viewOnly: true}
	defer view.snapshot.Close()
	return view.Try(func() error { return read(view) })
}

// Fail records a failure that was found in what a reader returned, as if the read itself had failed.
func Fail(r Reader, err error) { r.tx().fail(err) }

// Notes returns a draft's one value of a type, in which a package can keep what it knows about that
// draft. A rollback does not touch it. It is nil for any other reader.
func Notes[T any](r Reader) *T {
	tx := r.tx()
	if !IsDraft(tx) {
		return nil
	}
	for _, notes := range tx.notes {
		if found, ok := notes.(*T); ok {
			return found
		}
	}
	fresh := new(T)
	tx.notes = append(tx.notes, fresh)
	return fresh
}
