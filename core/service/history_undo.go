package service

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/automation/undo"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/ops/reclaim"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (c *call) undoRun(request api.UndoRequest) (api.Undo, error) {
	intent, err := read(c, func(in *view) (undo.Intent, error) {
		intent, repeated := in.newIntent(request.DryRun)
		if repeated {
			return intent, nil
		}
		run, err := in.findUndoable(request.ID, request.Override)
		if err == nil {
			intent.Undoes, intent.Override = run.ID, request.Override
		}
		return intent, err
	})
	if err != nil {
		return api.Undo{}, err
	}
	result, err := withIntent(c, intent, request.DryRun, c.carryOutUndo)
	if err != nil || request.DryRun {
		return result, err
	}
	if err := c.settle(request.NoWait); err != nil {
		return result, err
	}
	run, _ := strconv.ParseUint(result.ID, 10, 64) // without one, nothing was undone
	result.Undelivered, err = c.undeliveredOfRun(run)
	return result, err
}

func (c *call) carryOutUndo(intent *undo.Intent, dryRun bool) (api.Undo, error) {
	id := formatID(intent.Undoes)
	run, err := read(c, func(in *view) (*bulk.Run, error) {
		if !dryRun && in.isRepeat() {
			return nil, nil
		}
		return in.findUndoable(id, intent.Override)
	})
	var tally undo.Tally
	if run != nil && err == nil {
		tally, err = c.newUndoJob(dryRun).Run(run, intent)
	}
	if err != nil {
		return api.Undo{}, err
	}
	result := api.Undo{ID: formatID(tally.Run), Undoes: id, Undone: tally.Undone, Conflicts: len(tally.Conflicts), Left: []api.Conflict{}}
	for _, conflict := range tally.Conflicts {
		result.Left = appendConflict(result.Left, conflict)
	}
	if dryRun {
		return result, nil
	}
	return write(c, func(change *engine.Change) (api.Undo, error) {
		c.audit(change, "run "+id, fmt.Sprintf("%d undone, %d in conflict", result.Undone, result.Conflicts))
		return result, nil
	})
}

func (in *view) findUndoable(id, override string) (*bulk.Run, error) {
	if err := in.checkOverride(override); err != nil {
		return nil, err
	}
	run, err := in.findRun(id)
	if err != nil {
		return nil, err
	}
	if horizon := reclaim.Horizon(in.r); run.Started.Before(horizon) {
		return nil, fault.Conflict.New("run %d can no longer be undone, since history has been thinned up to %s", run.ID, horizon.Format(time.RFC3339))
	}
	return run, run.AsItStands(in.DB).CheckUndo()
}

func (c *call) rollBack(request api.RollbackRequest) (api.RolledBack, error) {
	path, err := content.CleanPath(request.Path)
	if err != nil {
		return api.RolledBack{}, err
	}
	path, _ = content.Split(path)
	if err := c.user.Need(access.Publish, path); err != nil {
		return api.RolledBack{}, err
	}
	if err := c.checkOverride(request.Override); err != nil {
		return api.RolledBack{}, err
	}
	result, err := writeUnless(request.DryRun, c, func(change *engine.Change) (api.RolledBack, error) {
		return c.returnTo(change, path, request)
	})
	if err != nil || request.DryRun {
		return result, err
	}
	if err := c.settle(request.NoWait); err != nil {
		return result, err
	}
	result.Undelivered, err = c.undeliveredOf(result.Manifest)
	return result, err
}

func (c *call) returnTo(change *engine.Change, path string, request api.RollbackRequest) (result api.RolledBack, err error) {
	plan, row, err := gate.PlanReturn(change.Tx, path, request.To, change.Now)
	if err != nil {
		return result, err
	}
	result = api.RolledBack{Path: path, Revision: row.Revision, Published: row.Time, Manifest: []api.ManifestEntry{}}
	planned, err := plan.Manifest(change.Tx)
	if err != nil {
		return result, err
	}
	reads := func(path string) bool { return c.user.Can(access.Read, path) }
	result.Breaks = presentBreaks(gate.Breaks(change.Tx, planned.Entries), reads)
	if request.DryRun && reads(path) {
		result.Manifest = c.presentChanges(gate.Describe(change.Tx, planned, change.Now))
	}
	clearance, err := change.Gate().RollBack(plan, review.Origin{Requester: review.Person(c.by), Override: request.Override}, c.user)
	if err != nil {
		return result, err
	}
	if entries := clearance.Entries(); len(result.Manifest) == 0 {
		for _, entry := range entries[:min(len(entries), api.MaxListed)] {
			result.Manifest = append(result.Manifest, api.ManifestEntry{
				Path: entry.Path, Action: api.PublicAction(entry.Action), Reason: string(entry.Reason), With: entry.With,
				Revision: entry.Revision, Live: entry.Live,
			})
		}
	}
	result.LeftOut = presentOmissions(slices.Concat(clearance.LeftOut(), plan.LeftAlone), func(part string) bool { return content.Within(part, path) || reads(part) })
	c.audit(change, path, "to "+row.Revision)
	return result, nil
}
