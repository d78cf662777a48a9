package service

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/migration"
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
	plan, err := read(c, func(in *view) (*migration.Plan, error) {
		instances, err := in.migrants(request)
		if err != nil {
			return nil, err
		}
		return migration.NewPlan(in.r, &in.engine.Models, migration.Request{To: request.To, Map: request.Map, By: in.by, Comment: request.Comment}, instances, in.now)
	})
	if err == nil && !request.DryRun {
		err = c.carryOut(plan, request.NoWait)
	}
	if err != nil {
		return api.Migration{}, err
	}
	return presentMigration(plan), nil
}

func (c *call) carryOut(plan *migration.Plan, noWait bool) error {
	if err := plan.Check(); err != nil {
		return err
	}
	all := text.Count(len(plan.Movable), "instance")
	moved, err := c.inChunks("migrating", plan.Movable, func(change *engine.Change, some []uint64) error {
		if some[0] == plan.Movable[0] {
			c.audit(change, all, plan.Summary())
		}
		return plan.Move(change, some)
	})
	if err != nil {
		return fmt.Errorf("stopped after %d of %s: %w", moved, all, err)
	}
	return c.settle(noWait)
}

func (in *view) migrants(request api.MigrateRequest) (iter.Seq[*flow.Instance], error) {
	if request.All {
		selected, err := in.selectInstances(request.Filter, liveStates)
		return func(yield func(*flow.Instance) bool) {
			for _, instance := range selected.list("") {
				if !yield(instance) {
					return
				}
			}
		}, err
	}
	named := map[uint64]*flow.Instance{}
	for _, id := range request.IDs {
		instance, err := in.findInstance(id)
		if err == nil {
			err = in.checkMigration(instance)
		}
		if err != nil {
			return nil, err
		}
		named[instance.ID] = instance
	}
	return slices.Values(slices.SortedFunc(maps.Values(named), func(a, b *flow.Instance) int { return cmp.Compare(a.ID, b.ID) })), nil
}

func presentMigration(plan *migration.Plan) api.Migration {
	shown := api.Migration{Count: len(plan.Movable), Blocked: plan.Blocked, Current: plan.Current, Groups: []api.MigrationGroup{}}
	for _, group := range plan.Groups {
		shown.Groups = append(shown.Groups, presentMigrationGroup(group))
	}
	return shown
}

func presentMigrationGroup(group migration.Group) api.MigrationGroup {
	shown := api.MigrationGroup{
		Model: group.Model, From: group.From, To: group.To, Count: group.Count,
		Steps: []api.StepMove{}, Notes: orEmpty(group.Notes), Obstacles: []api.Obstacle{},
	}
	for _, id := range group.Examples {
		shown.Instances = append(shown.Instances, formatID(id))
	}
	for _, move := range group.Moves {
		shown.Steps = append(shown.Steps, api.StepMove(move))
	}
	for _, obstacle := range group.Obstacles {
		shown.Obstacles = append(shown.Obstacles, api.Obstacle(obstacle))
	}
	return shown
}
