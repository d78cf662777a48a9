package search

import (
	"bytes"
	"iter"
	"slices"

	"github.com/wftui/wftui/core/site/query/index"
	"github.com/wftui/wftui/storage"
)

// Postings returns the documents under the terms from one up to, and without, another. It may name
// too many, and misses only those that are Unindexed.
func Postings(r storage.Reader, from, to string) (index.Set, error) {
	var runs []index.Run
	err := storage.AtOneMoment(r, func(r storage.Reader) (err error) {
		for _, s := range liveSegments(r) {
			if runs, err = s.appendRange(r, runs, from, to); err != nil {
				return err
			}
		}
		return r.Err()
	})
	return index.NewSet(runs), err
}

func (s *segment) blocks(r storage.Reader, from string) iter.Seq2[string, *block] {
	id := storage.Ascending(s.ID)
	return blocks.Scan(r, storage.Range{Prefix: id, From: id + from})
}

func (s *segment) appendRange(r storage.Reader, runs []index.Run, from, to string) (_ []index.Run, err error) {
	const manyRuns = 1 << 16
	tidyAt := max(manyRuns, 2*len(runs))
	for _, b := range s.blocks(r, from) {
		e := entries{bytesReader: bytesReader{rest: b.Data}}
		for err == nil && e.next() && string(e.term) < to {
			if string(e.term) >= from {
				runs, err = appendRuns(runs, e.postings)
			}
		}
		if e.damaged {
			err = errBadBlock
		}
		if err != nil || b.Last+"\x00" >= to {
			break
		}
		if len(runs) > tidyAt { // a wide range names each document many times
			runs = index.NewSet(runs)
			tidyAt = max(manyRuns, 2*len(runs))
		}
	}
	return runs, err
}

// Unindexed returns the documents whose present terms the index may lack.
func Unindexed(r storage.Reader) index.Set {
	var runs []index.Run
	for _, u := range backlog.Scan(r, storage.Range{}) {
		runs = append(runs, index.Run{First: u.Document, Last: u.Document})
	}
	return index.NewSet(runs)
}

// stream reads a whole segment.
type stream struct {
	entries
	nextBlock func() (string, *block, bool)
}

func (s *stream) advance() bool {
	for !s.next() {
		_, b, more := s.nextBlock()
		if !more || s.damaged {
			return false
		}
		s.rest = b.Data
	}
	return true
}

// unite visits the terms of several segments in order, each once with all its documents. Both are valid
// only during the call.
func unite(r storage.Reader, parts []*segment, visit func(term []byte, documents index.Set) error) (err error) {
	var streams []*stream
	for _, s := range parts {
		next, stop := iter.Pull2(s.blocks(r, ""))
		defer stop()
		streams = append(streams, &stream{nextBlock: next})
	}
	ended := func(s *stream) bool {
		more := s.advance()
		if s.damaged {
			err = errBadBlock
		}
		return !more
	}
	var term []byte
	var runs []index.Run
	for streams = slices.DeleteFunc(streams, ended); len(streams) > 0 && err == nil; {
		least := slices.MinFunc(streams, func(a, b *stream) int { return bytes.Compare(a.term, b.term) })
		term, runs = append(term[:0], least.term...), runs[:0]
		streams = slices.DeleteFunc(streams, func(s *stream) bool {
			if err != nil || !bytes.Equal(s.term, term) {
				return false
			}
			runs, err = appendRuns(runs, s.postings)
			return ended(s)
		})
		if err == nil {
			err = visit(term, index.NewSet(runs))
		}
	}
	if err != nil {
		return err
	}
	return r.Err()
}
