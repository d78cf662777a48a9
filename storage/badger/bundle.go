package badger

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/tinylib/msgp/msgp"

	"github.com/wftui/wftui/storage"
)

// bundlePrefix and one more byte make a bundle's key. The keys are used in turn.
const bundlePrefix = "\x00bundle"

// bundle is one commit's short-lived writes, stored together under one key; see buffer.
type bundle struct {
	number  uint64
	encoded []byte // the number, and then the writes, whose keys and values point into it
	writes  []bufferedWrite

	sorting sync.Once // left to the first reader, since most bundles have none
	byKey   []*storage.Write
}

// bufferedWrite adds what only the writer may look at.
type bufferedWrite struct {
	storage.Write
	replaced bool // by a later write, so it never has to reach its own key
}

// newBundle copies the writes, which take about so many bytes.
func newBundle(number uint64, writes []storage.Write, size int) *bundle {
	const framing = 1 + 2*msgp.BytesPrefixSize
	b := &bundle{number: number, writes: make([]bufferedWrite, len(writes))}
	b.encoded = msgp.AppendUint64(make([]byte, 0, msgp.Uint64Size+size+framing*len(writes)), number)
	keep := func(field []byte) []byte {
		b.encoded = msgp.AppendBytes(b.encoded, field)
		return b.encoded[len(b.encoded)-len(field):]
	}
	for i, w := range writes {
		b.encoded = msgp.AppendBool(b.encoded, w.Delete)
		b.writes[i].Write = storage.Write{Key: keep(w.Key), Value: keep(w.Value), Delete: w.Delete, IsNew: w.IsNew}
	}
	return b
}

func decodeBundle(stored []byte) (_ *bundle, err error) {
	b, rest := new(bundle), []byte(nil)
	if b.encoded, err = s2.Decode(nil, stored); err == nil {
		b.number, rest, err = msgp.ReadUint64Bytes(b.encoded)
	}
	for err == nil && len(rest) > 0 {
		var w bufferedWrite
		if w.Delete, rest, err = msgp.ReadBoolBytes(rest); err == nil {
			w.Key, rest, err = msgp.ReadBytesZC(rest)
		}
		if err == nil {
			w.Value, rest, err = msgp.ReadBytesZC(rest)
		}
		b.writes = append(b.writes, w)
	}
	if err != nil {
		return nil, fmt.Errorf("a bundle of recent writes is damaged: %w", err)
	}
	return b, nil
}

func (b *bundle) key() []byte { return append([]byte(bundlePrefix), byte(b.number)) }

// from returns the bundle's writes in the order of their keys, from one key on.
func (b *bundle) from(key []byte) []*storage.Write {
	b.sorting.Do(func() {
		for i := len(b.writes) - 1; i >= 0; i-- { //nolint:modernize // slices.Backward would copy what only the writer may look at
			b.byKey = append(b.byKey, &b.writes[i].Write)
		}
		b.byKey = newestByKey(b.byKey)
	})
	first, _ := slices.BinarySearchFunc(b.byKey, key, func(w *storage.Write, key []byte) int { return bytes.Compare(w.Key, key) })
	return b.byKey[first:]
}

// newestByKey sorts writes that are given newest first, and keeps the newest of each key.
func newestByKey(writes []*storage.Write) []*storage.Write {
	slices.SortStableFunc(writes, func(a, b *storage.Write) int { return bytes.Compare(a.Key, b.Key) })
	return slices.CompactFunc(writes, func(a, b *storage.Write) bool { return bytes.Equal(a.Key, b.Key) })
}
