package search

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/wftui/wftui/storage"
)

// A query reads every segment, so they are merged: once there are several of which none is larger than the
// others together. A posting is then rewritten only each time that its segment at least doubles.
const (
	fewestMerged = 4
	mostMerged   = 32
	tinyBytes    = 32 << 10 // up to which a segment is merged with any others

	sweepBytes = 1 << 20 // that one commit deletes
)

var errOvertaken = errors.New("another process has replaced these segments")

// Merge merges segments until that is no longer worth it.
func Merge(ctx context.Context, db *storage.DB) error {
	for {
		merged, err := mergeOnce(ctx, db)
		if errors.Is(err, errOvertaken) {
			return nil
		}
		if err != nil || !merged {
			return err
		}
	}
}

func worthMerging(live []*segment) (chosen []*segment) {
	slices.SortFunc(live, func(a, b *segment) int { return cmp.Compare(a.Bytes, b.Bytes) })
	smaller := 0
	for i, s := range live[:min(len(live), mostMerged)] {
		if i+1 >= fewestMerged && s.Bytes <= max(smaller, tinyBytes) {
			chosen = live[:i+1]
		}
		smaller += s.Bytes
	}
	return chosen
}

func mergeOnce(ctx context.Context, db *storage.DB) (merged bool, err error) {
	claim, release := db.Claim()
	defer release()
	b := NewBuilder(ctx, db, claim)
	var parts []*segment
	err = db.View(func(r storage.Reader) error {
		parts = worthMerging(liveSegments(r))
		for _, s := range parts {
			b.next.Documents += s.Documents
			b.next.Outdated += s.Outdated
		}
		return unite(r, parts, b.write)
	})
	if err != nil || len(parts) == 0 {
		return false, err
	}
	if err := b.finish(); err != nil {
		return false, err
	}
	return true, db.UpdateAt(ctx, storage.Background, func(tx *storage.Tx) error {
		if !retire(tx, parts) {
			return errOvertaken
		}
		return b.Publish(tx)
	})
}

// Sweep deletes the segments that have been replaced, and those that a crash or a cancelled change has left.
func Sweep(ctx context.Context, db *storage.DB) error {
	var suspects []uint64
	err := db.View(func(r storage.Reader) error {
		for _, s := range segments.Scan(r, storage.Range{}) {
			if !s.Live && (s.Claim == storage.Claim{} || db.Abandoned(s.Claim)) {
				suspects = append(suspects, s.ID)
			}
		}
		return nil
	})
	for len(suspects) > 0 && err == nil {
		var rest []uint64
		err = db.UpdateAt(ctx, storage.Background, func(tx *storage.Tx) error {
			tx.UseReserve()
			size := 0
			for rest = suspects; len(rest) > 0 && sweep(db, tx, rest[0], &size); {
				rest = rest[1:]
			}
			return nil
		})
		suspects = rest
	}
	return err
}

// sweep deletes as much of a segment as fits in the commit, and reports whether it is done with it.
func sweep(db *storage.DB, tx *storage.Tx, id uint64, size *int) (done bool) {
	s := segments.Get(tx, storage.Ascending(id))
	if s == nil || s.Live || s.Claim != (storage.Claim{}) && !db.Abandoned(s.Claim) {
		return true
	}
	segments.Put(tx, &segment{ID: id}) // so that a writer who comes back finds it gone
	var keys []string
	for key, b := range s.blocks(tx, "") {
		keys, *size = append(keys, key), *size+len(b.Data)
		if *size >= sweepBytes {
			break
		}
	}
	blocks.DeleteAll(tx, keys)
	if *size >= sweepBytes {
		return false
	}
	segments.Delete(tx, storage.Ascending(id))
	return true
}
