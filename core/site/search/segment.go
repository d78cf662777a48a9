// Package search keeps the search index: for each term, the numbers of the documents that have it.
//
// The index only ever gains postings. A query tests each document that it is given, so a posting that
// is out of date costs a read and never a wrong result. That keeps all else simple: an edit adds just its
// new terms, segments need no order, and merging them is a union. When many postings have gone out of
// date, the index is rebuilt.
//
// A write does not touch the index. It notes the document as unindexed, which makes it a candidate for
// every query, until CatchUp has put a batch of such documents into a segment.
package search

import (
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple segment block unindexed

// segment is a sorted list of terms with their postings, which never changes once it is live.
type segment struct {
	ID    uint64
	Live  bool          // queries read it
	Claim storage.Claim // of whoever is still writing it. One that is neither live nor claimed is garbage.
	Bytes int

	Documents int // that it was the first to index
	Outdated  int // edits that it covers, and that may have left postings out of date
}

// block is a piece of a segment. Its key ends with its last term, so a scan from a term starts with the
// block that would hold it.
type block struct {
	Segment uint64
	Last    string
	Data    []byte
}

// unindexed is a document with revisions that the index has not seen.
type unindexed struct {
	Document uint64
	Indexed  uint64 // the number of a revision whose terms the index has; 0 for none
	Latest   uint64

	// Small edits leave their new terms here, so that the revisions need not be read again.
	HasTerms bool
	Terms    []string
	Lost     bool // see index.Terms
}

const segmentIDs storage.Sequence = "search segment"

var (
	segments = storage.NewTable("search segment", func(s *segment) string { return storage.Ascending(s.ID) })
	blocks   = storage.NewTable("search block", func(b *block) string { return storage.Ascending(b.Segment) + b.Last })
	backlog  = storage.NewTable("search backlog", func(u *unindexed) string { return storage.Ascending(u.Document) })
)

func liveSegments(r storage.Reader) (live []*segment) {
	for _, s := range segments.Scan(r, storage.Range{}) {
		if s.Live {
			live = append(live, s)
		}
	}
	return live
}

// retire takes segments out of use, and reports whether all of them were in use. Sweep deletes them.
func retire(tx *storage.Tx, old []*segment) (all bool) {
	all = true
	for _, s := range old {
		if now := segments.Get(tx, storage.Ascending(s.ID)); now != nil && now.Live {
			segments.Put(tx, &segment{ID: s.ID})
		} else {
			all = false
		}
	}
	return all
}
