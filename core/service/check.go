package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/ops/integrity"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (c *call) checkWorkspace(request api.CheckWorkspaceRequest) (result api.WorkspaceCheck, err error) {
	workspace := integrity.Workspace{DB: c.DB, Binaries: c.Blobs, Models: &c.engine.Models}
	if request.Rebuild {
		result.Rebuilt, err = c.rebuild(workspace)
		if err != nil {
			return result, err
		}
	}
	report, err := workspace.Check(c.ctx)
	result.Records, result.Binaries, result.Flawed, result.Flaws = report.Records, report.Binaries, report.Flawed, []api.Flaw{}
	for _, flaw := range report.Flaws {
		result.Flaws = append(result.Flaws, api.Flaw{Place: flaw.Place, Problem: flaw.Problem, Derived: flaw.Derived})
	}
	return result, err
}

func (c *call) rebuild(workspace integrity.Workspace) (mended int, err error) {
	c.upkeep.Lock()
	defer c.upkeep.Unlock()
	mended, err = workspace.Rebuild(c.ctx)
	if err != nil || mended == 0 {
		return 0, err
	}
	return mended, c.engine.Do(c.ctx, c.work, func(change *engine.Change) error {
		c.audit(change, "workspace", "rebuilt "+text.Count(mended, "derived key"))
		return nil
	})
}
