// Package index defines the terms under which a document is found, and reads their postings with
// cursors that combine. A cursor may name documents that do not match, but never misses one.
package index

import (
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/plan"
)

// A term is a field, a kind of value and the value. Terms of one field and kind sort as their values
// do. Terms are stored: a change to them needs the index to be rebuilt.
const (
	propertyField = "p" // followed by a hash of the name
	nameField     = "n"
	wordField     = "w"
	idField       = "i"
	linkField     = "l"

	terminator = "\x00" // appended, it gives the next possible term or path
	highest    = "\xff" // after any text or path, since they are UTF-8

	maxTextBytes    = 24
	hashDigits      = 5
	magnitudeDigits = 10
)

func appendProperty(term []byte, name string) []byte {
	return appendDigits(append(term, propertyField...), xxhash.Sum64String(name), hashDigits)
}

func appendID(term []byte, id content.ID) []byte {
	return append(append(term, idField...), id[:content.FamilyBytes]...)
}

func appendKind(term []byte, kind plan.Kind) []byte { return append(term, '0'+byte(kind)) }

// appendText adds the start of s and, if that is not all, a hash that tells long values apart.
func appendText(term []byte, s string) []byte {
	start := textStart(s)
	term = append(appendKind(term, plan.Text), start...)
	if len(start) == maxTextBytes {
		term = appendDigits(term, xxhash.Sum64String(s), hashDigits)
	}
	return term
}

func textStart(s string) string {
	start, _, _ := strings.Cut(s[:min(len(s), maxTextBytes)], terminator)
	return start
}

// appendMagnitude adds the leading bits of a number, arranged to sort as numbers do.
func appendMagnitude(term []byte, kind plan.Kind, magnitude float64) []byte {
	bits := math.Float64bits(math.Abs(magnitude)) | 1<<63
	if magnitude < 0 {
		bits = ^bits
	}
	return appendDigits(appendKind(term, kind), bits, magnitudeDigits)
}

// appendDigits adds n bytes, each with the next six of the leading bits.
func appendDigits(term []byte, bits uint64, n int) []byte {
	for range n {
		term = append(term, '0'+byte(bits>>58))
		bits <<= 6
	}
	return term
}
