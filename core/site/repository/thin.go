package repository

import (
	"context"
	"time"

	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
)

// Thin removes the revisions that were replaced before a time; see history.PlanThinning for those that stay.
func Thin(ctx context.Context, db *storage.DB, replacedBefore time.Time) error {
	for from, more := uint64(0), true; more; {
		var plans []history.Thinning
		err := db.View(func(r storage.Reader) error {
			plans, from = planThinning(r, from, replacedBefore)
			return ctx.Err()
		})
		if err == nil && len(plans) > 0 {
			err = db.UpdateAt(ctx, storage.Background, func(tx *storage.Tx) error {
				tx.UseReserve()
				for _, plan := range plans {
					plan.Apply(tx)
				}
				return nil
			})
		}
		if err != nil {
			return err
		}
		more = from != 0
	}
	return nil
}

// planThinning plans one commit, from a document on. It returns the document to go on from, or 0 at the end.
func planThinning(r storage.Reader, from uint64, replacedBefore time.Time) (plans []history.Thinning, next uint64) {
	const mostRevisions, mostDocuments = 256, 4096
	unindexed := map[uint64]bool{} // the index has yet to read their earlier revisions
	for document := range search.Unindexed(r).All() {
		unindexed[document] = true
	}
	room, seen := mostRevisions, 0
	for _, at := range locations.Scan(r, storage.Range{From: storage.Ascending(from)}) {
		seen++
		if seen > mostDocuments {
			return plans, at.Document
		}
		info := at.info(r)
		if info == nil || info.Revision.Number == 1 || unindexed[at.Document] {
			continue
		}
		if plan := history.PlanThinning(r, info.Revision, info.Imported, replacedBefore, room); plan.Len() > 0 {
			plans, room = append(plans, plan), room-plan.Len()
		}
		if room == 0 {
			return plans, at.Document
		}
	}
	return plans, 0
}
