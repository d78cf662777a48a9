package search

import (
	"encoding/binary"
	"errors"

	"github.com/wftui/wftui/core/site/query/index"
)

// A block is a row of entries, with numbers as varints:
//
//	entry     how many bytes its term shares with the one before, the rest of the term, its postings
//	postings  for each run, twice the gap to the run before, plus one if its length follows
//
// The rest of the term and the postings each follow their length.
const blockBytes = 4 << 10

var errBadBlock = errors.New("the search index is damaged; `wftui check --rebuild` makes it anew")

func appendEntry(data, previous, term, postings []byte) []byte {
	shared := 0
	for shared < min(len(previous), len(term)) && previous[shared] == term[shared] {
		shared++
	}
	data = binary.AppendUvarint(data, uint64(shared))
	data = append(binary.AppendUvarint(data, uint64(len(term)-shared)), term[shared:]...)
	return append(binary.AppendUvarint(data, uint64(len(postings))), postings...)
}

func appendPostings(postings []byte, set index.Set) []byte {
	var last uint64
	for _, run := range set {
		if run.First == run.Last {
			postings = binary.AppendUvarint(postings, 2*(run.First-last))
		} else {
			postings = binary.AppendUvarint(binary.AppendUvarint(postings, 2*(run.First-last)+1), run.Last-run.First)
		}
		last = run.Last
	}
	return postings
}

// appendRuns decodes postings.
func appendRuns(runs []index.Run, postings []byte) ([]index.Run, error) {
	var last uint64
	for d := (bytesReader{rest: postings}); len(d.rest) > 0; {
		header := d.number()
		run := index.Run{First: last + header/2, Last: last + header/2}
		if header%2 == 1 {
			run.Last += d.number()
		}
		if d.damaged {
			return runs, errBadBlock
		}
		runs, last = append(runs, run), run.Last
	}
	return runs, nil
}

// entries reads a block.
type entries struct {
	bytesReader
	term, postings []byte
}

// next moves to the next entry, and reports whether there is one.
func (e *entries) next() bool {
	if len(e.rest) == 0 {
		return false
	}
	shared := e.number()
	if shared > uint64(len(e.term)) {
		e.damaged = true
		return false
	}
	e.term = append(e.term[:shared], e.bytes()...)
	e.postings = e.bytes()
	return !e.damaged
}

type bytesReader struct {
	rest    []byte
	damaged bool
}

func (d *bytesReader) number() uint64 {
	value, n := binary.Uvarint(d.rest)
	if n <= 0 {
		d.damaged, d.rest = true, nil
		return 0
	}
	d.rest = d.rest[n:]
	return value
}

func (d *bytesReader) bytes() (taken []byte) {
	length := d.number()
	if length > uint64(len(d.rest)) {
		d.damaged, d.rest = true, nil
		return nil
	}
	taken, d.rest = d.rest[:length], d.rest[length:]
	return taken
}
