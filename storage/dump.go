package storage

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/tinylib/msgp/msgp"
)

// AnyTable is a table of whatever type, for copying and checking a whole store. Its records pass as
// runs: their encodings one after another, in the order of their keys.
type AnyTable interface {
	Name() string
	// Encoded visits each record's encoding, which is valid only until the next.
	Encoded(r Reader) iter.Seq[[]byte]
	// Validate checks that a run could be loaded after the one that led to a position.
	Validate(run []byte, after Position) (Position, error)
	// Load adds a valid run of records, none of whose keys is in use, with all that follows from them.
	Load(tx *Tx, run []byte) error
	// Clear deletes some records, and reports whether there were any.
	Clear(tx *Tx) bool

	verify(r Reader, found func(Flaw)) (records int)
	isLocal() bool
	existsIn(format int) bool
	ownSpace() Space
	derivedSpaces() []Space
	reindex(u *Upgrade) error
	learn(tx *Tx, before, after []byte) error
	announceMissed(db *DB)
}

// Position is how far a table's runs have been read.
type Position struct {
	Records int
	lastKey string
}

// Local declares that a table describes this store and its processes, and so is not Portable.
func (t *Table[T]) Local() *Table[T] {
	t.local = true
	return t
}

func (t *Table[T]) isLocal() bool { return t.local }

func tablesByName() []AnyTable {
	return slices.SortedFunc(maps.Values(tables), func(a, b AnyTable) int { return strings.Compare(a.Name(), b.Name()) })
}

// Portable returns the tables that a backup of some format may hold, by name.
func Portable(format int) []AnyTable {
	return slices.DeleteFunc(tablesByName(), func(t AnyTable) bool { return t.isLocal() || !t.existsIn(format) })
}

// Name implements AnyTable.
func (t *Table[T]) Name() string { return t.name }

// Encoded implements AnyTable.
func (t *Table[T]) Encoded(r Reader) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		r.tx().scan(t.space, Range{}, func(_ string, value []byte) bool { return yield(value) })
	}
}

// Validate implements AnyTable.
func (t *Table[T]) Validate(run []byte, at Position) (Position, error) {
	err := t.decodeRun(run, func(record *T) error {
		key := t.key(record)
		if at.Records > 0 && key <= at.lastKey {
			return fmt.Errorf("the %s %.100q is out of order", t.name, key)
		}
		at = Position{at.Records + 1, key}
		return nil
	})
	return at, err
}

// Load implements AnyTable.
func (t *Table[T]) Load(tx *Tx, run []byte) error {
	return t.decodeRun(run, func(record *T) error {
		if !isFormatNumber(record) {
			t.Insert(tx, record)
		}
		return tx.err
	})
}

func (t *Table[T]) decodeRun(run []byte, use func(*T) error) error {
	for len(run) > 0 {
		rest, err := msgp.Skip(run) // first, so that a damaged length allocates nothing
		if err != nil {
			return fmt.Errorf("a %s is damaged: %w", t.name, err)
		}
		record, err := t.decode(run[:len(run)-len(rest)])
		if err == nil {
			err = use(record)
		}
		if err != nil {
			return err
		}
		run = rest
	}
	return nil
}

// Clear implements AnyTable.
func (t *Table[T]) Clear(tx *Tx) bool {
	var keys []string
	size := 0
	for key, record := range t.Scan(tx, Range{}) {
		if isFormatNumber(record) {
			continue
		}
		keys = append(keys, key)
		size += t.codec(record).Msgsize()
		if len(keys) == chunkRecords || size >= chunkBytes {
			break
		}
	}
	for _, key := range keys {
		t.Delete(tx, key)
	}
	return len(keys) > 0
}
