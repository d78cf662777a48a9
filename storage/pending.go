package storage

import (
	"slices"
	"strings"
)

// pending is what a scan must see of a transaction's own writes, as they were when it began.
type pending[T any] struct {
	overlay *tableOverlay[T]
	changed int
	entries []pendingEntry[T]
}

type pendingEntry[T any] struct {
	key  string
	slot *slot[T]
}

// pending collects the keys that keysOf gives for each changed record.
func (t *Table[T]) pending(tx *Tx, keysOf func(s *slot[T], add func(key string))) pending[T] {
	if tx.viewOnly {
		return pending[T]{}
	}
	p := pending[T]{overlay: t.overlay(tx)}
	p.changed = len(p.overlay.changed)
	var s *slot[T]
	add := func(key string) { p.entries = append(p.entries, pendingEntry[T]{key, s}) }
	for _, s = range p.overlay.changed {
		if s.current != nil {
			keysOf(s, add)
		}
	}
	slices.SortFunc(p.entries, func(a, b pendingEntry[T]) int { return strings.Compare(a.key, b.key) })
	p.entries = slices.Compact(p.entries)
	return p
}

// replaces reports whether what is stored for a record is outdated.
func (p *pending[T]) replaces(recordKey string) bool {
	if p.changed == 0 {
		return false
	}
	s := p.overlay.slots[recordKey]
	return s != nil && 0 < s.position && s.position <= p.changed
}

// merge visits the pending and the stored keys of a range, in one order.
func (p *pending[T]) merge(tx *Tx, s space, keys Range, visitPending func(string, *slot[T]) bool, visitStored func(string, []byte) bool) {
	wanted, rest := true, p.entries
	p.scanStored(tx, s, keys, func(key string, value []byte) bool {
		for ; wanted && len(rest) > 0 && rest[0].key <= key; rest = rest[1:] {
			wanted = visitPending(rest[0].key, rest[0].slot)
		}
		wanted = wanted && visitStored(key, value)
		return wanted
	})
	for ; wanted && len(rest) > 0 && tx.err == nil; rest = rest[1:] {
		wanted = visitPending(rest[0].key, rest[0].slot)
	}
}

// scanStored spares the store, and the wait for the batch before, where the table is known to have nothing.
func (p *pending[T]) scanStored(tx *Tx, s space, keys Range, visit func(string, []byte) bool) {
	if p.overlay == nil {
		tx.scan(s, keys, visit)
		return
	}
	table, inventory := p.overlay.table.space, &p.overlay.inventory
	if inventory.lacksAll(Range{}) || s == table && inventory.lacksAll(keys) {
		return
	}
	found := false
	tx.scan(s, keys, func(key string, value []byte) bool {
		found = true
		return visit(key, value)
	})
	if !found {
		inventory.noteMiss(tx, table)
	}
}
