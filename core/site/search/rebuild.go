package search

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/query/index"
	"github.com/wftui/wftui/storage"
)

// Heads visits the latest revision of every document that a query could find, now or after an undeletion.
type Heads func(r storage.Reader) iter.Seq[history.Ref]

// WorthRebuilding reports whether so many postings may be out of date that queries read much in vain.
// Waiting for that keeps a rebuild's cost at a few documents for each edit.
func WorthRebuilding(r storage.Reader) bool {
	const fewEdits = 2000
	documents, outdated := 0, 0
	for _, s := range liveSegments(r) {
		documents, outdated = documents+s.Documents, outdated+s.Outdated
	}
	return outdated > max(fewEdits, documents/2)
}

// Rebuild replaces the index with one that has only present terms. Writes and queries go on meanwhile.
func Rebuild(ctx context.Context, db *storage.DB, heads Heads) error {
	claim, release := db.Claim()
	defer release()
	b := NewBuilder(ctx, db, claim)
	var old []*segment
	err := db.View(func(r storage.Reader) error {
		old = liveSegments(r) // what is published later covers later writes, and stays
		for ref := range expected(r, heads) {
			if root := history.Read(r, ref); root != nil {
				if err := cmp.Or(ctx.Err(), b.AddNew(ref.Document, root)); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err == nil {
		err = b.finish()
	}
	if err != nil {
		return err
	}
	return db.UpdateAt(ctx, storage.Background, func(tx *storage.Tx) error {
		retire(tx, old)
		return b.Publish(tx)
	})
}

// expected visits the revisions whose terms the index must have: each head, unless the backlog will see
// to it, and what the backlog takes as indexed.
func expected(r storage.Reader, heads Heads) iter.Seq[history.Ref] {
	return func(yield func(history.Ref) bool) {
		waiting := map[uint64]uint64{}
		for _, u := range backlog.Scan(r, storage.Range{}) {
			waiting[u.Document] = u.Latest
			if u.Indexed != 0 && !yield(history.Ref{Document: u.Document, Number: u.Indexed}) {
				return
			}
		}
		for head := range heads(r) {
			if !coveredBy(r, head, waiting[head.Document]) && !yield(head) {
				return
			}
		}
	}
}

// coveredBy reports whether a head has the nodes of the revision with that number, which may be 0.
func coveredBy(r storage.Reader, head history.Ref, number uint64) bool {
	if number == 0 {
		return false
	}
	for _, v := range history.Since(r, head, history.Ref{Document: head.Document, Number: number}) {
		if v.Action == history.Edited {
			return false
		}
	}
	return true
}

// Verify says what is wrong with the index: it cannot be read, or lacks a term of some document.
func Verify(ctx context.Context, r storage.Reader, heads Heads) (problem string, err error) {
	const roomBytes = 4 * batchBytes // each time that it is full, the whole index is read
	var wanted batch
	for ref := range expected(r, heads) {
		if root := history.Read(r, ref); root != nil {
			wanted.add(ref.Document, nil, root)
		}
		if wanted.bytes >= roomBytes {
			problem, wanted = wanted.missingFrom(r), batch{}
		}
		if problem != "" || ctx.Err() != nil {
			return problem, ctx.Err()
		}
	}
	return wanted.missingFrom(r), r.Err()
}

// missingFrom uses up the batch.
func (b *batch) missingFrom(r storage.Reader) (problem string) {
	var runs []index.Run
	err := unite(r, liveSegments(r), func(term []byte, documents index.Set) error {
		if list := b.terms[string(term)]; list != nil {
			runs = list.appendRuns(runs[:0])
			if wanted := index.NewSet(runs); wanted.Intersection(documents).Len() == wanted.Len() {
				delete(b.terms, string(term))
			}
		}
		return nil
	})
	if err != nil {
		return err.Error()
	}
	if len(b.terms) > 0 {
		return fmt.Sprintf("it misses documents under at least %d terms", len(b.terms))
	}
	return ""
}
