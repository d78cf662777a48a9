package storage

import (
	"fmt"
	"slices"
)

// A chunk of a long job ends at whichever of these it reaches first.
const (
	chunkBytes   = 1 << 20
	chunkRecords = 1024
)

// Once is a pass of one commit.
func (u *Upgrade) Once(change func(tx *Tx) error) error {
	return u.pass("once", func(tx *Tx, _ *upgradeState) (bool, error) { return true, change(tx) })
}

// Migrate is a pass over a table, in the order of its keys. Each record is visited once, whatever crashes:
// a chunk's writes commit together with the place that it has reached. Visit may read and write any
// table. If it adds a record to this one, further on, that is visited too.
func (t *Table[T]) Migrate(u *Upgrade, visit func(tx *Tx, record *T) error) error {
	return u.pass(t.name, func(tx *Tx, state *upgradeState) (bool, error) {
		var keys []string
		t.nextChunk(tx, state, func(key string, _ []byte) { keys = append(keys, key) })
		t.Prefetch(tx, slices.Values(keys))
		start := tx.Bytes()
		for _, key := range keys {
			var err error
			if record := t.Get(tx, key); record != nil {
				err = visit(tx, record)
			}
			if err != nil || tx.err != nil {
				return false, fmt.Errorf("the %s %.200q: %w", t.name, key, tx.takeError(err))
			}
			state.advance(key)
			if tx.Bytes()-start >= 2*chunkBytes { // what is read, and as much again that is written
				break
			}
		}
		return len(keys) == 0, nil
	})
}

// takeError hands over the transaction's own failure, if it has one, so that it can be given a place.
func (tx *Tx) takeError(otherwise error) error {
	err := tx.err
	tx.err = nil
	if err == nil {
		return otherwise
	}
	return err
}

// reindex is a pass that fills the table's indexes and counters, which are empty.
func (t *Table[T]) reindex(u *Upgrade) error {
	if len(t.indexes)+len(t.counters) == 0 {
		return nil
	}
	return u.pass(t.name, func(tx *Tx, state *upgradeState) (bool, error) {
		before := state.Records
		var added []*slot[T]
		t.nextChunk(tx, state, func(key string, value []byte) {
			if record, err := t.decode(value); err == nil { // Verify reports one that is damaged
				added = append(added, &slot[T]{key: key, current: record})
			}
			state.advance(key)
		})
		if tx.err != nil {
			return false, tx.err
		}
		tx.UseReserve() // a refusal would undo the pass's place, but not the entries
		tx.repair(func(b *batch) {
			for _, s := range added {
				t.flushDerived(b, s)
			}
		})
		return state.Records == before, nil
	})
}

func (t *Table[T]) nextChunk(tx *Tx, state *upgradeState, visit func(key string, value []byte)) {
	var rest Range
	if state.Records > 0 {
		rest.From = state.LastKey + "\x00"
	}
	records, size := 0, 0
	tx.scan(t.space, rest, func(key string, value []byte) bool {
		visit(key, value)
		records, size = records+1, size+len(value)
		return records < chunkRecords && size < chunkBytes
	})
}

func (s *upgradeState) advance(key string) { s.LastKey, s.Records = key, s.Records+1 }

// pass commits chunks until one says that the pass has finished. A chunk moves the state on.
func (u *Upgrade) pass(subject string, chunk func(tx *Tx, state *upgradeState) (finished bool, err error)) error {
	u.passes++
	u.progress.Records = 0
	name := fmt.Sprintf("%s, pass %d: %s", u.step, u.passes, subject)
	for finished := false; !finished; {
		if err := u.DB.Room(); err != nil {
			return err
		}
		err := u.commit(func(tx *Tx) (err error) {
			stored := upgrades.Get(tx, "")
			finished = stored == nil || slices.Contains(stored.Done, name)
			if finished {
				return nil
			}
			state := *stored
			if state.Pass != name {
				state.Pass, state.LastKey, state.Records = name, "", 0
			}
			finished, err = chunk(tx, &state)
			if finished {
				state.Done = append(slices.Clip(state.Done), name)
			}
			upgrades.Put(tx, &state)
			u.progress.Records = state.Records
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Table[T]) ownSpace() Space { return spaces[t.space] }

func (t *Table[T]) derivedSpaces() (derived []Space) {
	for _, index := range t.indexes {
		derived = append(derived, spaces[index.space])
	}
	for _, counter := range t.counters {
		derived = append(derived, spaces[counter.space])
	}
	return derived
}
