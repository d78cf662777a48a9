package service

import (
	"cmp"
	"fmt"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/ops/backup"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/storage"
)

func (c *call) checkWorkspace(request api.CheckWorkspaceRequest) (api.WorkspaceCheck, error) {
	const listed = 100
	result := api.WorkspaceCheck{Flaws: []api.Flaw{}}
	if request.Rebuild {
		var err error
		if result.Rebuilt, err = c.rebuild(); err != nil {
			return result, err
		}
	}
	found := func(flaw api.Flaw) {
		if result.Flawed++; len(result.Flaws) < listed {
			result.Flaws = append(result.Flaws, flaw)
		}
	}
	err := c.DB.View(func(r storage.Reader) error {
		damaged := false
		result.Records = storage.Verify(r, func(flaw storage.Flaw) {
			damaged = damaged || !flaw.Derived()
			found(api.Flaw{Place: flaw.Place, Problem: flaw.Problem, Derived: flaw.Derived()})
		})
		if !damaged {
			err := repository.Verify(c.ctx, r, func(flaw repository.Flaw) {
				damaged = damaged || !flaw.InIndex
				found(api.Flaw{Place: flaw.Place, Problem: flaw.Problem, Derived: flaw.InIndex})
			})
			if err != nil {
				return err
			}
		}
		if damaged {
			return nil // looking for binaries might fail on the same record
		}
		for ref := range backup.References(r) {
			loss, err := ref.Loss(c.ctx, c.Blobs)
			if err != nil {
				return err
			}
			if result.Binaries++; loss != "" {
				found(api.Flaw{Place: ref.Place, Problem: fmt.Sprintf("the binary %s is %s", ref.Hash, loss)})
			}
		}
		return nil
	})
	return result, err
}

// rebuild rewrites the index entries and counts that are wrong, and the whole search index, while others go on writing.
func (c *call) rebuild() (mended int, err error) {
	const atOnce = 1024
	c.upkeep.Lock()
	defer c.upkeep.Unlock()
	lease, err := c.DB.Lease(c.ctx, "rebuild")
	if err != nil {
		return 0, err
	}
	defer lease.Release()
	var flaws []storage.Flaw
	var failure error
	damaged := false
	mend := func() {
		if failure == nil {
			failure = c.DB.Mend(lease.Context, flaws)
		}
		mended, flaws = mended+len(flaws), nil
	}
	err = c.DB.View(func(r storage.Reader) error {
		storage.Verify(r, func(flaw storage.Flaw) {
			damaged = damaged || !flaw.Derived()
			if flaw.Derived() {
				flaws = append(flaws, flaw)
			}
			if len(flaws) == atOnce {
				mend()
			}
		})
		return nil
	})
	mend()
	if err == nil && !damaged {
		err = repository.Reindex(lease.Context, c.DB)
	}
	if err = cmp.Or(err, failure); err != nil || mended == 0 {
		return 0, err
	}
	return mended, c.engine.Do(c.ctx, c.work, func(change *engine.Change) error {
		c.audit(change, "workspace", "rebuilt "+text.Count(mended, "derived key"))
		return nil
	})
}
