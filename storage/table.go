package storage

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/tinylib/msgp/msgp"

	"github.com/wftui/wftui/core/fault"
)

// Limits on one record.
const (
	MaxRecordBytes = 32 << 20
	MaxKeyBytes    = 8 << 10
)

// Record is a pointer to a type whose encoding msgp has generated.
type Record[T any] interface {
	*T
	codec
}

type codec interface {
	msgp.Marshaler
	msgp.Unmarshaler
	msgp.Sizer
}

// Table holds records of one type, by key.
type Table[T any] struct {
	name       string
	number     byte
	local      bool
	retired    int          // the first format without it; 0 for a table in use
	remembered bool         // by views
	weigh      func(*T) int // may be nil
	space      space
	key        func(*T) string
	codec      func(*T) codec
	indexes    []*Index[T]
	counters   []*Counter[T]
}

var tables = map[space]AnyTable{}

// NewTable declares a table. Tables, indexes and counters are declared in package-level variables.
func NewTable[T any, P Record[T]](name string, key func(*T) string) *Table[T] {
	if len(tables) > math.MaxUint8 {
		panic("storage: too many tables to number them by a byte")
	}
	t := &Table[T]{
		name: name, number: byte(len(tables)), space: newSpace(name, Records), key: key,
		codec: func(record *T) codec { return P(record) },
	}
	tables[t.space] = t
	return t
}

// ShortLived says that in a busy store, most writes to the table and its indexes are replaced within moments.
// A back end may make those cheaper. They are as durable as any other.
func (t *Table[T]) ShortLived() *Table[T] {
	shortLived[t.space] = true
	return t
}

// Get returns the record with that key, or nil.
func (t *Table[T]) Get(r Reader, key string) *T {
	tx := r.tx()
	if tx.viewOnly {
		return t.getInView(tx, key)
	}
	return t.overlay(tx).slot(tx, key).current
}

// Put creates or replaces a record.
func (t *Table[T]) Put(tx *Tx, record *T) {
	key := t.key(record)
	if t.fits(tx, key, record) {
		o := t.overlay(tx)
		o.write(tx, o.slot(tx, key), record)
	}
}

// Insert is Put for a key that is known to be unused, which saves looking for an earlier record.
func (t *Table[T]) Insert(tx *Tx, record *T) {
	key := t.key(record)
	if t.fits(tx, key, record) {
		o := t.overlay(tx)
		o.write(tx, o.emptySlot(key), record)
	}
}

// Delete removes the record with that key, if there is one.
func (t *Table[T]) Delete(tx *Tx, key string) {
	o := t.overlay(tx)
	if s := o.slot(tx, key); s.current != nil {
		o.write(tx, s, nil)
	}
}

// DeleteAll is Delete for several keys, which a distant store is asked for at once.
func (t *Table[T]) DeleteAll(tx *Tx, keys []string) {
	t.Prefetch(tx, slices.Values(keys))
	for _, key := range keys {
		t.Delete(tx, key)
	}
}

// Scan visits the records whose keys are in the range, in order.
func (t *Table[T]) Scan(r Reader, keys Range) iter.Seq2[string, *T] {
	return func(yield func(string, *T) bool) {
		tx := r.tx()
		pending := t.pending(tx, func(s *slot[T], add func(key string)) {
			if keys.holds(s.key) {
				add(s.key)
			}
		})
		emit := func(key string, s *slot[T]) bool { return s.current == nil || yield(key, s.current) }
		pending.merge(tx, t.space, keys, emit, func(key string, value []byte) bool {
			if pending.replaces(key) {
				return true
			}
			record, err := t.decode(value)
			tx.fail(err)
			return err == nil && yield(key, record)
		})
	}
}

// AssumeAbsent tells a draft that the store has no record with a key, to save looking for one.
func (t *Table[T]) AssumeAbsent(draft *Tx, key string) { t.overlay(draft).emptySlot(key) }

// Originals returns what a draft found in the store under each key that it read or wrote.
func (t *Table[T]) Originals(draft *Tx) iter.Seq2[string, *T] {
	return func(yield func(string, *T) bool) {
		for key, s := range t.overlay(draft).slots {
			if !yield(key, s.stored) {
				return
			}
		}
	}
}

func (t *Table[T]) fits(tx *Tx, key string, record *T) bool {
	size := t.codec(record).Msgsize()
	tx.bytes += size
	if len(key) > MaxKeyBytes || size > MaxRecordBytes {
		tx.fail(fault.Invalid.New("the %s %.100q is too large to store; the limit is %d MiB", t.name, key, MaxRecordBytes>>20))
	}
	return tx.err == nil
}

func (t *Table[T]) load(tx *Tx, key string) (record *T, size int) {
	if len(key) > MaxKeyBytes {
		return nil, 0
	}
	tx.read(func(snapshot Snapshot) error {
		return snapshot.Get(t.space.key(key), func(value []byte) (err error) {
			size = len(value)
			record, err = t.decode(value)
			return err
		})
	})
	size += t.extraWeight(record)
	tx.bytes += size
	return record, size
}

func (t *Table[T]) decode(value []byte) (*T, error) {
	record := new(T)
	if _, err := t.codec(record).UnmarshalMsg(value); err != nil {
		return nil, fmt.Errorf("a stored %s is damaged: %w", t.name, err)
	}
	return record, nil
}
