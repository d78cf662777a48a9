package reclaim

import (
	"context"
	"errors"
	"time"

	"github.com/wftui/wftui/core/ops/backup"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/blob"
)

// A binary is stored before the commit that names it, and read after the view that found it. Three things
// keep it meanwhile:
//
//   - Uploads, imports, exports, backups and checks call Use, and nothing is deleted while one is under way.
//   - What a workflow's step stores is safe for grace, which is far longer than a step takes to commit.
//   - A binary that is stored again after it was listed is not deleted; see blob.Shelf.
//
// Publications need nothing more: their revisions are held, and erasing one is refused while it is live.

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple use

const grace = 24 * time.Hour

// use is work under way, on any server, that relies on binaries which no record may name.
type use struct{ Claim storage.Claim }

func (u *use) key() string {
	return storage.Ascending(uint64(u.Claim.Process)) + storage.Ascending(u.Claim.Token)
}

var (
	uses = storage.NewTable("binary use", (*use).key).Local()

	errInUse = errors.New("binaries are in use")
)

// Use keeps every binary from being deleted until done is called, or the process ends.
func (c *Reclaimer) Use(ctx context.Context) (done func(), err error) {
	c.users.Add(1)
	if !c.DB.IsShared() {
		return func() { c.users.Add(-1) }, nil
	}
	claim, release := c.DB.Claim()
	own := &use{claim}
	done = func() {
		c.users.Add(-1)
		release()
		_ = c.DB.UpdateBehind(func(tx *storage.Tx) error { // after a failure, the next round takes it for abandoned
			uses.Delete(tx, own.key())
			return nil
		})
	}
	err = c.DB.Update(ctx, func(tx *storage.Tx) error {
		uses.Put(tx, own)
		return nil
	})
	if err != nil {
		done()
		return nil, err
	}
	return done, nil
}

// checkUnused returns errInUse while any server is between Use and done.
func (c *Reclaimer) checkUnused(ctx context.Context) error {
	inUse := c.users.Load() > 0
	var err error
	if c.DB.IsShared() {
		err = c.DB.UpdateAt(ctx, storage.Background, func(tx *storage.Tx) error {
			for key, u := range uses.Scan(tx, storage.Range{}) {
				if c.DB.Abandoned(u.Claim) {
					uses.Delete(tx, key)
				} else {
					inUse = true
				}
			}
			return nil
		})
	}
	if err == nil && inUse {
		return errInUse
	}
	return err
}

// collect deletes the binaries that nothing refers to. It reports false if they have to wait.
func (c *Reclaimer) collect(ctx context.Context) (finished bool, err error) {
	settled := c.Clock.Now().Add(-grace)
	if !c.DB.IsShared() && c.opened.After(settled) { // no step of an earlier owner can still commit
		settled = c.opened
	}
	suspects, erased, err := c.suspects(ctx, settled)
	if err != nil || len(suspects)+len(erased) == 0 {
		return true, err
	}
	err = c.deleteUnnamed(ctx, suspects)
	if err != nil {
		if errors.Is(err, errInUse) {
			err = nil
		}
		return false, err
	}
	return true, c.DB.UpdateAt(ctx, storage.Background, func(tx *storage.Tx) error {
		tx.UseReserve()
		next := stateOf(tx)
		next.Checked = settled
		states.Put(tx, &next)
		erasedBinaries.DeleteAll(tx, erased)
		return nil
	})
}

// suspects returns the binaries that may have no use, by hash, and the keys of the erased ones.
func (c *Reclaimer) suspects(ctx context.Context, settled time.Time) (suspects map[string]blob.Entry, erased []string, err error) {
	var checked time.Time
	erasedAt := map[string]time.Time{}
	err = c.DB.View(func(r storage.Reader) error {
		checked = stateOf(r).Checked
		for hash, binary := range erasedBinaries.Scan(r, storage.Range{}) {
			erased, erasedAt[hash] = append(erased, hash), binary.Time
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	suspects = map[string]blob.Entry{}
	err = c.blobs.List(func(entry blob.Entry) error {
		if entry.Stored.Before(settled) && !entry.Stored.Before(checked) || entry.Stored.Before(erasedAt[entry.Hash]) {
			suspects[entry.Hash] = entry
		}
		return ctx.Err()
	})
	return suspects, erased, err
}

// deleteUnnamed asks twice whether binaries are in use: work that ends before it reads the records has
// committed by then, and work that began before that may be reading older ones.
func (c *Reclaimer) deleteUnnamed(ctx context.Context, suspects map[string]blob.Entry) error {
	if err := c.checkUnused(ctx); err != nil {
		return err
	}
	err := c.DB.View(func(r storage.Reader) error {
		for ref := range backup.References(r) {
			delete(suspects, ref.Hash)
			if len(suspects) == 0 || ctx.Err() != nil {
				break
			}
		}
		return ctx.Err()
	})
	if err != nil || len(suspects) == 0 {
		return err
	}
	if err := c.checkUnused(ctx); err != nil {
		return err
	}
	for _, entry := range suspects {
		if err := errors.Join(ctx.Err(), c.blobs.Delete(entry)); err != nil {
			return err
		}
	}
	return nil
}
