package search

import (
	"context"
	"slices"

	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// Note records that a document has gone from one revision to another. For a new one, before is zero.
func Note(tx *storage.Tx, before, after history.Ref) {
	next := &unindexed{Document: after.Document, Indexed: before.Number, Latest: after.Number}
	if before.Number == 0 || storage.IsDraft(tx) { // of a draft, only its own queries ask
		backlog.Insert(tx, next)
		return
	}
	if waiting := backlog.Get(tx, storage.Ascending(after.Document)); waiting != nil {
		next.Indexed = waiting.Indexed
	}
	backlog.Put(tx, next)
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

// CatchUp indexes the backlog, a batch at a time, until one holds fewer documents than atLeast.
func CatchUp(ctx context.Context, db *storage.DB, atLeast int) error {
	for {
		indexed, err := indexBatch(ctx, db, atLeast)
		if err != nil || !indexed {
			return err
		}
	}
}

func indexBatch(ctx context.Context, db *storage.DB, atLeast int) (indexed bool, err error) {
	const atOnce = 1024
	claim, release := db.Claim()
	defer release()
	b := NewBuilder(ctx, db, claim)
	var done []*unindexed
	err = db.View(func(r storage.Reader) error {
		for _, u := range backlog.Scan(r, storage.Range{}) {
			if done = append(done, u); len(done) == atOnce {
				break
			}
		}
		if len(done) < atLeast {
			done = nil
		}
		return b.addBacklog(r, done)
	})
	if err != nil || len(done) == 0 {
		return false, err
	}
	if err := b.finish(); err != nil {
		return false, err
	}
	return true, db.UpdateAt(ctx, storage.Background, func(tx *storage.Tx) error {
		shorten(tx, done)
		return b.Publish(tx)
	})
}

func (b *Builder) addBacklog(r storage.Reader, waiting []*unindexed) (err error) {
	for i, u := range waiting {
		if i%prefetched == 0 {
			history.Prefetch(r, revisionsOf(waiting[i:min(i+prefetched, len(waiting))]))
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

// prefetched is how many documents are asked of a distant store at once.
const prefetched = 32

func revisionsOf(waiting []*unindexed) (refs []history.Ref) {
	for _, u := range waiting {
		refs = append(refs, history.Ref{Document: u.Document, Number: u.Latest}, history.Ref{Document: u.Document, Number: u.Indexed})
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
			backlog.Put(tx, &unindexed{Document: u.Document, Indexed: u.Latest, Latest: now.Latest})
		}
	}
}
