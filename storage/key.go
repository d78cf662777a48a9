package storage

import (
	"encoding/binary"
	"strings"
	"time"
)

const fieldEnd = "\x00"

// Fields joins fields the way Keys.Add does, for a Range's Prefix or a record's key.
func Fields(fields ...string) string {
	if len(fields) == 0 {
		return ""
	}
	return strings.Join(fields, fieldEnd) + fieldEnd
}

// Ascending encodes n so that smaller numbers sort first.
func Ascending(n uint64) string {
	var encoded [8]byte
	binary.BigEndian.PutUint64(encoded[:], n)
	return string(encoded[:])
}

// Descending encodes n so that larger numbers sort first. Scans only go forwards.
func Descending(n uint64) string { return Ascending(^n) }

// Number reads what Ascending wrote at the start of key.
func Number(key string) uint64 { return binary.BigEndian.Uint64([]byte(key[:8])) }

// Moment encodes t, to the millisecond, so that earlier times sort first.
func Moment(t time.Time) string { return Ascending(uint64(max(0, t.UnixMilli()))) }

// Keys collects the keys that one record has in an index or a counter.
type Keys struct {
	bytes []byte
	ends  []int
}

// Add adds a key made of these fields.
func (k *Keys) Add(fields ...string) {
	for _, field := range fields {
		k.bytes = append(append(k.bytes, field...), fieldEnd...)
	}
	k.ends = append(k.ends, len(k.bytes))
}

// AddJoined adds a key of one field, which is these parts in a row. That spares the caller building it.
func (k *Keys) AddJoined(parts ...string) {
	for _, part := range parts {
		k.bytes = append(k.bytes, part...)
	}
	k.Add("")
}

func (k *Keys) reset() { k.bytes, k.ends = k.bytes[:0], k.ends[:0] }

func (k *Keys) at(i int) []byte {
	if i == 0 {
		return k.bytes[:k.ends[0]]
	}
	return k.bytes[k.ends[i-1]:k.ends[i]]
}

// Range selects the keys that have a prefix, in order.
type Range struct {
	Prefix string
	From   string // the first key to visit, if past Prefix
}

// After returns the part of r that follows a key, or all of it for "".
func (r Range) After(key string) Range {
	if key != "" {
		r.From = key + "\x00"
	}
	return r
}

func (r Range) holds(key string) bool { return strings.HasPrefix(key, r.Prefix) && key >= r.From }
