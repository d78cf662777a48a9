package search

import (
	"encoding/binary"
	"iter"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/index"
)

// batch gathers postings in memory.
type batch struct {
	terms map[string]*postingList
	bytes int // of memory, roughly
}

// postingList has each document as a varint of its distance from the one before, which may be negative.
type postingList struct {
	last      uint64
	distances []byte
}

// add gathers a document's terms; see index.Terms.
func (b *batch) add(document uint64, before, root *content.Node) (lost bool) {
	return index.Terms(before, root, func(term []byte) { b.addTerm(document, term) })
}

func (b *batch) addTerm(document uint64, term []byte) {
	const termBytes = 112 // a list, its place in the map, and their first allocations
	list := b.terms[string(term)]
	if list == nil {
		if b.terms == nil {
			b.terms = map[string]*postingList{}
		}
		list = new(postingList)
		b.terms[string(term)] = list
		b.bytes += termBytes + len(term)
	}
	if list.last != document {
		list.distances = binary.AppendVarint(list.distances, int64(document-list.last))
		list.last = document
		b.bytes += 2
	}
}

// sorted visits the terms in order. Each set is valid only until the next.
func (b *batch) sorted() iter.Seq2[string, index.Set] {
	return func(yield func(string, index.Set) bool) {
		var runs []index.Run
		for _, term := range slices.Sorted(maps.Keys(b.terms)) {
			runs = b.terms[term].appendRuns(runs[:0])
			if !yield(term, index.NewSet(runs)) {
				return
			}
		}
	}
}

func (l *postingList) appendRuns(runs []index.Run) []index.Run {
	var document uint64
	for rest := l.distances; len(rest) > 0; {
		distance, n := binary.Varint(rest)
		document, rest = document+uint64(distance), rest[n:]
		if distance == 1 && len(runs) > 0 {
			runs[len(runs)-1].Last = document
		} else {
			runs = append(runs, index.Run{First: document, Last: document})
		}
	}
	return runs
}
