package search

import (
	"context"
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/query/index"
	"github.com/wftui/wftui/storage"
)

// State is a revision of a document. Its Root may be nil if that is not at hand.
type State struct {
	history.Ref
	Root *content.Node
}

// Note records that a document has gone from one state to another. For a new one, before is zero.
func Note(tx *storage.Tx, before, after State) {
	next := &unindexed{Document: after.Document, Indexed: before.Number, Latest: after.Number}
	if before.Number == 0 || storage.IsDraft(tx) { // of a draft, only its own queries ask
		backlog.Insert(tx, next)
		return
	}
	next.HasTerms = before.Root != nil && after.Root != nil
	if waiting := backlog.Get(tx, storage.Ascending(after.Document)); waiting != nil {
		next.Indexed, next.Terms, next.Lost = waiting.Indexed, slices.Clip(waiting.Terms), waiting.Lost
		next.HasTerms = next.HasTerms && waiting.HasTerms && waiting.Latest == before.Number
	}
	next.addTerms(before.Root, after.Root)
	backlog.Put(tx, next)
}

func (u *unindexed) addTerms(before, after *content.Node) {
	const mostBytes, mostTerms = 256, 32
	if u.HasTerms {
		lost, complete := index.TermsWithin(mostBytes, before, after, func(term []byte) { u.Terms = append(u.Terms, string(term)) })
		u.Lost, u.HasTerms = u.Lost || lost, complete && len(u.Terms) <= mostTerms
	}
	if !u.HasTerms {
		u.Terms = nil
	}
}

// Observe calls changed after each commit that gives CatchUp, Merge or Sweep something to do. It must
// not block.
func Observe(db *storage.DB, changed func()) (stop func()) {
	stopBacklog := backlog.Observe(db, func(changes []storage.Change[unindexed]) {
		if slices.ContainsFunc(changes, func(c storage.Change[unindexed]) bool { return c.New != nil && !c.Foreign }) {
			changed()
		}
	})
	stopSegments := segments.Observe(db, func([]storage.Change[segment]) { changed() })
	return func() {
		stopBacklog()
		stopSegments()
	}
}

// CatchUp goes through the backlog once and indexes it, a batch at a time, until one holds fewer documents than atLeast.
func CatchUp(ctx context.Context, db *storage.DB, atLeast int) error {
	for from := uint64(0); ; { // starting over each time would pass all the deleted keys again
		last, err := indexBatch(ctx, db, from, atLeast)
		if err != nil || last == 0 {
			return err
		}
		from = last + 1
	}
}

// indexBatch returns the number of the last document that it has indexed, or 0.
func indexBatch(ctx context.Context, db *storage.DB, from uint64, atLeast int) (last uint64, err error) {
	const atOnce = 1024
	claim, release := db.Claim()
	defer release()
	b := NewBuilder(ctx, db, claim)
	var done []*unindexed
	err = db.View(func(r storage.Reader) error {
		for _, u := range backlog.Scan(r, storage.Range{From: storage.Ascending(from)}) {
			if done = append(done, u); len(done) == max(atLeast, db.Piece(atOnce)) {
				break
			}
		}
		if len(done) < atLeast {
			done = nil
		}
		return b.addBacklog(r, done)
	})
	if err != nil || len(done) == 0 {
		return 0, err
	}
	if err := b.finish(); err != nil {
		return 0, err
	}
	return done[len(done)-1].Document, db.UpdateAt(ctx, storage.Background, func(tx *storage.Tx) error {
		shorten(tx, done)
		return b.Publish(tx)
	})
}

func (b *Builder) addBacklog(r storage.Reader, waiting []*unindexed) (err error) {
	for i, u := range waiting {
		if i%prefetched == 0 {
			history.Prefetch(r, revisionsOf(waiting[i:min(i+prefetched, len(waiting))]))
		}
		if u.HasTerms {
			b.addNoted(u)
			continue
		}
		root := history.Read(r, history.Ref{Document: u.Document, Number: u.Latest})
		switch {
		case root == nil: // it has been erased
		case u.Indexed == 0:
			err = b.AddNew(u.Document, root)
		default:
			err = b.AddEdited(u.Document, history.Read(r, history.Ref{Document: u.Document, Number: u.Indexed}), root)
		}
		if err != nil {
			return err
		}
		if err := b.ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (b *Builder) addNoted(u *unindexed) {
	for _, term := range u.Terms {
		b.batch.addTerm(u.Document, []byte(term))
	}
	if u.Lost {
		b.next.Outdated++
	}
}

// prefetched is how many documents are asked of a distant store at once.
const prefetched = 32

func revisionsOf(waiting []*unindexed) (refs []history.Ref) {
	for _, u := range waiting {
		if !u.HasTerms {
			refs = append(refs, history.Ref{Document: u.Document, Number: u.Latest}, history.Ref{Document: u.Document, Number: u.Indexed})
		}
	}
	return refs
}

// shorten takes documents off the backlog, unless they have been edited again.
func shorten(tx *storage.Tx, done []*unindexed) {
	backlog.Prefetch(tx, func(yield func(string) bool) {
		for _, u := range done {
			if !yield(storage.Ascending(u.Document)) {
				return
			}
		}
	})
	for _, u := range done {
		switch now := backlog.Get(tx, storage.Ascending(u.Document)); {
		case now == nil:
		case now.Latest == u.Latest:
			backlog.Delete(tx, storage.Ascending(u.Document))
		case now.Indexed == u.Indexed:
			rest := *now
			rest.Indexed = u.Latest
			backlog.Put(tx, &rest)
		}
	}
}

// Forget takes an erased document off the backlog. Its postings stay until the index is rebuilt.
func Forget(tx *storage.Tx, document uint64) { backlog.Delete(tx, storage.Ascending(document)) }
