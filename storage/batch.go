package storage

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"time"
)

// batch is the writes of one commit. Its buffers are reused, so that a commit allocates little.
type batch struct {
	updates  []update
	announce []func() // once it is on disk
	err      error    // why it must not be written
	diskFull error    // what a change that writes fails with, unless it uses the reserve
	huge     bool     // the overlays have not kept its records
	foreign  bool     // it only announces what other processes have committed
	journal  journal

	// What its changes have cost so far, and the time after which it takes no more background work.
	spent, allowed time.Duration
	bytes          int

	writes        []Write
	arena         []byte
	deltas        map[string]*int
	before, after Keys
	scratch       []byte
}

const arenaBytes = 1 << 20

func (b *batch) reset() {
	const keptWrites = 1 << 15
	clear(b.writes)
	clear(b.updates)
	clear(b.announce)
	b.announce, b.err, b.huge = b.announce[:0], nil, false
	b.spent, b.bytes = 0, 0
	b.journal = journal{entry: b.journal.entry[:0]}
	if cap(b.writes) > keptWrites || cap(b.scratch) > arenaBytes {
		*b = batch{}
	}
	b.writes, b.arena = b.writes[:0], b.arena[:0]
	clear(b.deltas)
}

// keep copies the scratch buffer to where it stays until reset.
func (b *batch) keep() []byte {
	if len(b.scratch) > cap(b.arena)-len(b.arena) {
		b.arena = make([]byte, 0, max(arenaBytes, len(b.scratch)))
	}
	start := len(b.arena)
	b.arena = append(b.arena, b.scratch...)
	return slices.Clip(b.arena[start:])
}

func (b *batch) key(s space, fields []byte, record string) []byte {
	b.scratch = append(append(append(b.scratch[:0], s[:]...), fields...), record...)
	return b.keep()
}

func (b *batch) encode(record codec) (value []byte, err error) {
	b.scratch, err = record.MarshalMsg(b.scratch[:0])
	return b.keep(), err
}

func (b *batch) uvarint(n int) []byte {
	b.scratch = binary.AppendUvarint(b.scratch[:0], uint64(n))
	return b.keep()
}

// storedNumber reads what uvarint wrote.
func storedNumber(value []byte) int {
	n, _ := binary.Uvarint(value)
	return int(n)
}

func (b *batch) put(key, value []byte) { b.writes = append(b.writes, Write{Key: key, Value: value}) }

// insert is put for a key that has no value.
func (b *batch) insert(key, value []byte) {
	b.writes = append(b.writes, Write{Key: key, Value: value, IsNew: true})
}

func (b *batch) delete(key []byte) { b.writes = append(b.writes, Write{Key: key, Delete: true}) }

func (b *batch) count(s space, fields []byte, change int) {
	b.scratch = append(append(b.scratch[:0], s[:]...), fields...)
	delta := b.deltas[string(b.scratch)]
	if delta == nil {
		if b.deltas == nil {
			b.deltas = map[string]*int{}
		}
		delta = new(int)
		b.deltas[string(b.scratch)] = delta
	}
	*delta += change
}

// applyDeltas writes each counter once, however many records moved it.
func (b *batch) applyDeltas(snapshot Snapshot) error {
	for key, delta := range b.deltas {
		if *delta == 0 {
			continue
		}
		count := *delta
		err := snapshot.Get([]byte(key), func(value []byte) error {
			count += storedNumber(value)
			return nil
		})
		switch {
		case err != nil:
			return err
		case count > 0:
			b.put([]byte(key), b.uvarint(count))
		default:
			b.delete([]byte(key))
		}
	}
	return nil
}

// derive fills b.before and b.after with a record's keys, and reports whether they differ.
func derive[T any](b *batch, keys func(*T, *Keys), s *slot[T]) bool {
	b.before.reset()
	b.after.reset()
	if s.stored != nil {
		keys(s.stored, &b.before)
	}
	if s.current != nil {
		keys(s.current, &b.after)
	}
	return !bytes.Equal(b.before.bytes, b.after.bytes) || !slices.Equal(b.before.ends, b.after.ends)
}

// notIn visits the keys of k that other lacks.
func (k *Keys) notIn(other *Keys) iter.Seq[[]byte] {
	const fewKeys = 16
	return func(yield func([]byte) bool) {
		var many map[string]struct{}
		if len(other.ends) > fewKeys {
			many = other.set()
		}
		for i := range k.ends {
			_, found := many[string(k.at(i))]
			for j := 0; many == nil && j < len(other.ends) && !found; j++ {
				found = bytes.Equal(k.at(i), other.at(j))
			}
			if !found && !yield(k.at(i)) {
				return
			}
		}
	}
}

func (k *Keys) set() map[string]struct{} {
	all, start := string(k.bytes), 0
	set := make(map[string]struct{}, len(k.ends))
	for _, end := range k.ends {
		set[all[start:end]], start = struct{}{}, end
	}
	return set
}
