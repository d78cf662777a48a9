package service

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

func (c *call) checkMigration(instance *flow.Instance) error {
	if !c.user.Admin {
		return errAdminsOnly
	}
	return flow.Migrate{}.Check(instance)
}

// migrateInstances plans for every instance before it moves any. It needs no receipt, since an
// instance that has moved is passed over.
func (c *call) migrateInstances(request api.MigrateRequest) (api.Migration, error) {
	if err := cmp.Or(checkComment(request.Comment), checkSelection(request.IDs, request.All, request.Filter)); err != nil {
		return api.Migration{}, err
	}
	plan, err := read(c, func(in *view) (*migrationPlan, error) { return in.planMigration(request) })
	switch {
	case err != nil:
		return api.Migration{}, err
	case request.DryRun:
		return plan.Migration, nil
	case plan.Blocked > 0:
		return api.Migration{}, blockedMigration(plan.Migration)
	}
	moved, err := c.inChunks("migrating", plan.movable, func(change *engine.Change, some []uint64) error { return c.migrateEach(change, plan, some) })
	if err != nil {
		return api.Migration{}, fmt.Errorf("stopped after %d of %s: %w", moved, text.Count(plan.Count, "instance"), err)
	}
	return plan.Migration, c.settle(request.NoWait)
}

// migrateEach passes over an instance that has ended or moved since the plan was made.
func (c *call) migrateEach(change *engine.Change, plan *migrationPlan, ids []uint64) error {
	in := c.over(change.Tx)
	for _, id := range ids {
		instance := engine.Get(change.Tx, id)
		if instance == nil || !instance.Live() {
			continue
		}
		event, planned := plan.events[versionID{instance.Model, instance.Version}]
		if !planned || hasVersion(instance, event.Version) {
			continue
		}
		to, err := in.findModel(instance.Model, event.Version)
		if err == nil {
			err = change.Migrate(instance, to, event)
		}
		if err != nil {
			return err
		}
	}
	if ids[0] == plan.movable[0] {
		c.audit(change, text.Count(plan.Count, "instance"), plan.summary())
	}
	return nil
}

func blockedMigration(migration api.Migration) error {
	var reasons []string
	for _, group := range migration.Groups {
		for _, obstacle := range group.Obstacles {
			reasons = append(reasons, fmt.Sprintf("%s (%s) of %s version %d: %s",
				text.Count(group.Count, "instance"), strings.Join(group.Instances, ", "), group.Model, group.From, obstacle.Reason))
		}
	}
	return fault.Conflict.New("nothing was migrated, since %s cannot move:\n%s", text.Count(migration.Blocked, "instance"), strings.Join(reasons, "\n"))
}
