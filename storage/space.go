package storage

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
)

// SpaceBytes is the length of the prefix that sets one table's, index's or counter's keys apart.
const SpaceBytes = 3

// space is that prefix. It is a short hash of the name, so a name is part of the stored format.
type space [SpaceBytes]byte

// Kind says what a Space holds.
type Kind int

// The kinds. Only records are not derived.
const (
	Records Kind = iota
	IndexEntries
	Counts
)

// Space is one table, index or counter, as a back end sees it.
type Space struct {
	Name   string
	Kind   Kind
	Prefix [SpaceBytes]byte
}

var spaces = map[space]Space{}

// Spaces returns all that the program has declared, by name.
func Spaces() []Space {
	return slices.SortedFunc(maps.Values(spaces), func(a, b Space) int { return strings.Compare(a.Name, b.Name) })
}

var shortLived = map[space]bool{}

// IsShortLived reports whether a key belongs to a table that is ShortLived, or to one of its indexes.
func IsShortLived(key []byte) bool { return len(key) >= SpaceBytes && shortLived[space(key)] }

func prefixOf(name string) space {
	sum := crc32.ChecksumIEEE([]byte(name))
	return space{1 + byte((sum>>16)%254), byte(sum >> 8), byte(sum)} // first bytes 0 and 255 are the back end's
}

func newSpace(name string, kind Kind) space {
	s := prefixOf(name)
	if other, taken := spaces[s]; taken {
		panic(fmt.Sprintf("storage: %q and %q share a key prefix; rename the newer one", name, other.Name))
	}
	spaces[s] = Space{name, kind, s}
	return s
}

func (s space) key(rest string) []byte {
	return append(append(make([]byte, 0, len(s)+len(rest)), s[:]...), rest...)
}
