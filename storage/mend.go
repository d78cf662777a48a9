package storage

import (
	"context"
	"fmt"
)

// Mend puts right the Derived flaws that Verify found, although records may have changed since.
// A flaw must be mended only once.
func (db *DB) Mend(ctx context.Context, flaws []Flaw) error {
	return db.Update(ctx, func(tx *Tx) error {
		for _, flaw := range flaws {
			flaw.mend(tx)
		}
		return nil
	})
}

// repair is a write to an index or a counter that no change of a record asks for.
type repair func(b *batch)

// repairs is an overlay that adds them to a batch.
type repairs struct {
	overlay
	pending []repair
}

// repairsPlace is a table without records, whose place among the overlays the repairs take.
var repairsPlace = NewTable("repair", func(n *number) string { return n.Name }).Local()

func (tx *Tx) repair(write repair) {
	all, begun := tx.overlays.of(repairsPlace.number).(*repairs)
	if !begun {
		all = &repairs{overlay: repairsPlace.overlay(tx)}
		tx.overlays.set(repairsPlace.number, all)
	}
	all.pending = append(all.pending, write)
}

func (r *repairs) flush(b *batch) error {
	for _, write := range r.pending {
		write(b)
	}
	r.pending = nil
	return nil
}

// flaw is mended by what the record says when the batch is written.
func (x *Index[T]) flaw(problem, fields, key string) Flaw {
	return Flaw{Place: spaces[x.space].Name, Problem: fmt.Sprintf(problem, fields+key), mend: func(tx *Tx) {
		s := x.table.overlay(tx).slot(tx, key)
		if tx.err != nil {
			return
		}
		tx.repair(func(b *batch) {
			if entry := b.key(x.space, []byte(fields), key); x.has(s.current, fields) {
				b.put(entry, b.uvarint(len(key)))
			} else {
				b.delete(entry)
			}
		})
	}}
}

// flaw is mended by the difference, which later changes have left as it was.
func (c *Counter[T]) flaw(fields string, stored, wanted int) Flaw {
	return Flaw{
		Place: spaces[c.space].Name, Problem: fmt.Sprintf("the count of %.200q is %d, not %d", fields, stored, wanted),
		mend: func(tx *Tx) { tx.repair(func(b *batch) { b.count(c.space, []byte(fields), wanted-stored) }) },
	}
}
