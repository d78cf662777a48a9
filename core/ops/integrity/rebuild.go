package integrity

import (
	"cmp"
	"context"
	"slices"

	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/inbox"
	"github.com/wftui/wftui/storage"
)

// mendedAtOnce keeps each commit short, since other writes wait for it.
const mendedAtOnce = 128

// Rebuild rewrites the index entries, counts and inbox rows that are wrong, and says how many those were.
// It also builds the search index anew. The caller keeps this process from running two at once.
func (w Workspace) Rebuild(ctx context.Context) (mended int, err error) {
	lease, err := w.DB.Lease(ctx, "rebuild")
	if err != nil {
		return 0, err
	}
	defer lease.Release()
	mended, damaged, err := w.mendTables(lease.Context)
	if err != nil || damaged {
		return mended, err
	}
	if err := repository.Reindex(lease.Context, w.DB); err != nil {
		return mended, err
	}
	instances, err := w.mendInbox(lease.Context)
	return mended + instances, err
}

func (w Workspace) mendTables(ctx context.Context) (mended int, damaged bool, err error) {
	var flaws []storage.Flaw
	var failure error
	mend := func() {
		if failure == nil {
			failure = w.DB.Mend(ctx, flaws)
		}
		mended, flaws = mended+len(flaws), nil
	}
	err = w.DB.View(func(r storage.Reader) error {
		storage.Verify(r, func(flaw storage.Flaw) {
			if !flaw.Derived() {
				damaged = true
				return
			}
			flaws = append(flaws, flaw)
			if len(flaws) == mendedAtOnce {
				mend()
			}
		})
		return nil
	})
	mend()
	return mended, damaged, cmp.Or(err, failure)
}

func (w Workspace) mendInbox(ctx context.Context) (instances int, err error) {
	var outdated []uint64
	err = w.DB.View(func(r storage.Reader) error {
		outdated = inbox.Outdated(r, w.Models)
		return nil
	})
	if err != nil {
		return 0, err
	}
	for some := range slices.Chunk(outdated, mendedAtOnce) {
		err := w.DB.Update(ctx, func(tx *storage.Tx) error {
			inbox.Update(tx, w.Models, some)
			return nil
		})
		if err != nil {
			return 0, err
		}
	}
	return len(outdated), nil
}
