package storage

import "iter"

// Distant is a Snapshot for which each read is a round trip.
type Distant interface {
	// GetAll is Get for several keys of one table, in one trip.
	GetAll(keys [][]byte, use func(key, value []byte) error) error
}

// IsDistant reports whether Prefetch is of any use to a reader.
func IsDistant(r Reader) bool {
	_, distant := r.tx().snapshot.(Distant)
	return distant
}

// Prefetch says which records are about to be read. It alters nothing but the time that takes.
func (t *Table[T]) Prefetch(r Reader, keys iter.Seq[string]) {
	tx := r.tx()
	distant, worthwhile := tx.snapshot.(Distant)
	if !worthwhile || tx.err != nil || tx.viewOnly && !t.remembered {
		return
	}
	o := t.overlay(tx)
	var unknown [][]byte
	for key := range keys {
		if o.slots[key] == nil && o.older[key] == nil && !o.inventory.lacks(key) {
			unknown = append(unknown, t.space.key(key))
		}
	}
	tx.fail(distant.GetAll(unknown, func(key, value []byte) error {
		if record, err := t.decode(value); err == nil { // else Get reports it
			o.remember(string(key[SpaceBytes:]), record, len(value))
		}
		return nil
	}))
}

// Recall hands a transaction a record that another has read, and spares it the read. The caller knows that the
// record has not changed since.
func (t *Table[T]) Recall(tx *Tx, record *T) {
	if o, key := t.overlay(tx), t.key(record); o.slots[key] == nil && o.older[key] == nil {
		o.remember(key, record, t.codec(record).Msgsize())
	}
}

func (o *tableOverlay[T]) remember(key string, record *T, size int) {
	o.keep(&slot[T]{key: key, stored: record, current: record})
	o.weight += size + o.table.extraWeight(record)
}
