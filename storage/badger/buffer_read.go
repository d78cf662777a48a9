package badger

import (
	"bytes"
	"slices"

	"github.com/wftui/wftui/storage"
)

// bundles are what the buffer held at one version, oldest first. They never change.
type bundles []*bundle

// find returns the newest write to a key, or nil.
func (list bundles) find(key []byte) *storage.Write {
	if len(list) == 0 || !storage.IsShortLived(key) {
		return nil
	}
	for _, b := range slices.Backward(list) {
		if rest := b.from(key); len(rest) > 0 && bytes.Equal(rest[0].Key, key) {
			return rest[0]
		}
	}
	return nil
}

// cursor steps through the newest writes to the keys with a prefix, in order. It has what is left of each
// bundle that has any, newest first.
type cursor struct {
	prefix []byte
	rests  [][]*storage.Write
}

func (list bundles) seek(prefix, from []byte) cursor {
	c := cursor{prefix: prefix}
	if len(prefix) >= storage.SpaceBytes && !storage.IsShortLived(prefix) {
		return c
	}
	for _, b := range slices.Backward(list) {
		if rest := b.from(from); c.hasMore(rest) {
			c.rests = append(c.rests, rest)
		}
	}
	return c
}

func (c *cursor) hasMore(rest []*storage.Write) bool {
	return len(rest) > 0 && bytes.HasPrefix(rest[0].Key, c.prefix)
}

// next returns nil after the last.
func (c *cursor) next() (first *storage.Write) {
	for _, rest := range c.rests {
		if first == nil || bytes.Compare(rest[0].Key, first.Key) < 0 {
			first = rest[0]
		}
	}
	for i, rest := range c.rests {
		if bytes.Equal(rest[0].Key, first.Key) {
			c.rests[i] = rest[1:]
		}
	}
	c.rests = slices.DeleteFunc(c.rests, func(rest []*storage.Write) bool { return !c.hasMore(rest) })
	return first
}

// Scan merges the buffer's writes with Badger's keys.
func (s *snapshot) Scan(prefix, from []byte, visit func(key, value []byte) bool) error {
	buffered := s.bundles.seek(prefix, from)
	pending := buffered.next()
	if pending == nil {
		return s.scanStored(prefix, from, visit)
	}
	wanted := true
	visitPending := func() {
		wanted = pending.Delete || visit(pending.Key, pending.Value)
		pending = buffered.next()
	}
	err := s.scanStored(prefix, from, func(key, value []byte) bool {
		for wanted && pending != nil && bytes.Compare(pending.Key, key) < 0 {
			visitPending()
		}
		switch {
		case !wanted:
		case pending != nil && bytes.Equal(pending.Key, key):
			visitPending()
		default:
			wanted = visit(key, value)
		}
		return wanted
	})
	for err == nil && wanted && pending != nil {
		visitPending()
	}
	return err
}
