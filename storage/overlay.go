package storage

import "strings"

// overlay is one table's records as a transaction has read and written them. The commit loop keeps
// its overlays from batch to batch, so a record in active use is decoded once.
type overlay interface {
	// flush adds the changed records, and what follows from them, to the batch.
	flush(b *batch) error
	// settle takes the changes as stored, and has the batch announce them to the table's observers.
	settle(db *DB, b *batch)
}

// slot holds one record. A nil record is an absent one.
type slot[T any] struct {
	key             string
	stored, current *T
	position        int // in changed, from 1; 0 if not there
}

func (s *slot[T]) restore(previous any) { s.current = previous.(*T) }

type tableOverlay[T any] struct {
	table   *Table[T]
	slots   map[string]*slot[T]
	older   map[string]*slot[T] // dropped, unless used again before slots fills up
	last    *slot[T]            // the one in slots that was last used, and is most often asked for next
	weight  int                 // of slots, roughly in encoded bytes
	changed []*slot[T]

	inventory inventory // kept only in the commit loop
}

const (
	generationWeight = 2 << 20
	slotWeight       = 256
	// A big job passes through a dozen tables and seldom comes back to a record, but the garbage collector
	// would go through all that are kept. Only short-lived records, which are used again and again, fill a generation.
	usualSlots = 1536
)

func (o *tableOverlay[T]) isFull() bool {
	return o.weight > generationWeight || len(o.slots) > usualSlots && !shortLived[o.table.space]
}

func (t *Table[T]) overlay(tx *Tx) *tableOverlay[T] {
	o, used := tx.overlays.of(t.number).(*tableOverlay[T])
	if !used {
		o = &tableOverlay[T]{table: t, slots: map[string]*slot[T]{}}
		tx.overlays.set(t.number, o)
	}
	return o
}

// slot keeps a copy of the key, so that callers can build theirs on the stack.
func (o *tableOverlay[T]) slot(tx *Tx, key string) *slot[T] {
	if o.last != nil && o.last.key == key {
		return o.last
	}
	if s := o.slots[key]; s != nil {
		o.last = s
		return s
	}
	s := o.older[key]
	if s == nil {
		record, size := o.load(tx, key)
		s = &slot[T]{key: strings.Clone(key), stored: record, current: record}
		if tx.err != nil {
			return s // not remembered: the record may well exist
		}
		o.weight += size
	}
	return o.keep(s)
}

func (o *tableOverlay[T]) load(tx *Tx, key string) (record *T, size int) {
	if o.inventory.lacks(key) {
		return nil, 0
	}
	if record, size = o.table.load(tx, key); record == nil {
		o.inventory.noteMiss(tx, o.table.space)
	}
	return record, size
}

func (o *tableOverlay[T]) emptySlot(key string) *slot[T] {
	if s := o.slots[key]; s != nil {
		return s
	}
	return o.keep(&slot[T]{key: key})
}

func (o *tableOverlay[T]) keep(s *slot[T]) *slot[T] {
	o.slots[s.key], o.last = s, s
	o.weight += slotWeight
	return s
}

// age begins a new generation of slots, with room for about as many as the last one had.
func (o *tableOverlay[T]) age() {
	room := min(len(o.slots), generationWeight/slotWeight)
	o.older, o.slots, o.last, o.weight = o.slots, make(map[string]*slot[T], room), nil, 0
}

func (o *tableOverlay[T]) write(tx *Tx, s *slot[T], record *T) {
	if tx.err != nil {
		return
	}
	tx.undo = append(tx.undo, undo{s, s.current})
	o.set(s, record)
}

func (o *tableOverlay[T]) set(s *slot[T], record *T) {
	s.current = record
	if s.position == 0 {
		o.changed = append(o.changed, s)
		s.position = len(o.changed)
	}
}

func (o *tableOverlay[T]) flush(b *batch) (err error) {
	t := o.table
	for _, s := range o.changed {
		var value []byte
		switch s.current {
		case s.stored:
			continue
		case nil:
			b.delete(b.key(t.space, nil, s.key))
		default:
			if value, err = b.encode(t.codec(s.current)); err != nil {
				return err
			}
			b.put(b.key(t.space, nil, s.key), value)
			if s.stored == nil || len(value) > slotWeight {
				o.weight += len(value) + t.extraWeight(s.current)
			}
		}
		if b.journal.wanted {
			if err := t.record(b, s, value); err != nil {
				return err
			}
		}
		t.flushDerived(b, s)
	}
	return nil
}

// flushDerived adds to the batch what a record's change means for the indexes and counters.
func (t *Table[T]) flushDerived(b *batch, s *slot[T]) {
	for _, index := range t.indexes {
		index.flush(b, s)
	}
	for _, counter := range t.counters {
		counter.flush(b, s)
	}
}

func (o *tableOverlay[T]) settle(db *DB, b *batch) {
	if len(o.changed) == 0 && !o.isFull() {
		return
	}
	var changes []Change[T]
	for _, s := range o.changed {
		if s.current != s.stored {
			if changes == nil {
				changes = make([]Change[T], 0, len(o.changed))
			}
			changes = append(changes, Change[T]{Old: s.stored, New: s.current, Foreign: b.foreign})
			o.inventory.noteWrite(s.key, s.current != nil)
		}
		s.stored, s.position = s.current, 0
	}
	clear(o.changed)
	o.changed = o.changed[:0]
	if o.isFull() {
		huge := o.weight > 2*generationWeight
		o.age()
		if huge { // one huge transaction must not stay in memory
			o.older, o.changed, b.huge = nil, nil, true
		}
	}
	if len(changes) > 0 {
		b.announce = append(b.announce, func() { o.table.announce(db, changes) })
	}
}
