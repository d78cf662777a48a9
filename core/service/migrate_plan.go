package service

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// namedPerGroup is how many of a group's instances a preview names.
const namedPerGroup = 10

// migrationPlan is a preview, and what carrying it out needs.
type migrationPlan struct {
	api.Migration
	request api.MigrateRequest
	movable []uint64
	events  map[versionID]flow.Migrate // by the version that instances leave
	groups  map[string]int             // positions in Groups, by what their instances share
	steps   map[string]bool            // the ids that Map may name
}

func (in *view) planMigration(request api.MigrateRequest) (*migrationPlan, error) {
	instances, err := in.migrants(request)
	if err != nil {
		return nil, err
	}
	plan := &migrationPlan{request: request, events: map[versionID]flow.Migrate{}, groups: map[string]int{}, steps: map[string]bool{}}
	plan.Groups = []api.MigrationGroup{}
	only := ""
	for instance := range instances {
		if only != "" && only != instance.Model && (request.To != 0 || len(request.Map) > 0) {
			return nil, fault.Invalid.New("a version or a map of steps applies to one model, and these instances are of %s and %s", only, instance.Model)
		}
		only = instance.Model
		if err := in.planFor(plan, instance); err != nil {
			return nil, err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(request.Map)) {
		if len(plan.Groups) > 0 && !plan.steps[id] {
			return nil, fault.Invalid.New("these instances have no step %.80q to map%s", id, text.DidYouMean(id, slices.Sorted(maps.Keys(plan.steps))))
		}
	}
	slices.Sort(plan.movable)
	return plan, nil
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

func hasVersion(instance *flow.Instance, number int) bool {
	return instance.Version == number && instance.State != flow.Stale
}

func (in *view) planFor(plan *migrationPlan, instance *flow.Instance) error {
	if len(catalog.Versions(in.r, instance.Model)) == 0 {
		plan.add(instance, 0, flow.Plan{Obstacles: []flow.Obstacle{{Reason: "the model has no version left; sync one first"}}})
		return nil
	}
	to, err := in.findModel(instance.Model, plan.request.To)
	if err != nil {
		return err
	}
	if hasVersion(instance, to.Source.Number) {
		plan.Current++
		return nil
	}
	leaves := versionID{instance.Model, instance.Version}
	if _, known := plan.events[leaves]; !known {
		if plan.events[leaves], err = plan.event(in.by, in.versionOf(instance), to); err != nil {
			return err
		}
	}
	plan.add(instance, to.Source.Number, plan.events[leaves].Plan(to.Model, instance, in.now))
	return nil
}

// event matches the steps of two versions. From is nil if it was deleted.
func (p *migrationPlan) event(by flow.Person, from, to *catalog.Version) (flow.Migrate, error) {
	event := flow.Migrate{By: by, Comment: p.request.Comment, Version: to.Source.Number, Steps: map[string]*model.Step{}}
	if from != nil {
		event.From, event.Steps = from.Model, model.Counterparts(from.Model, to.Model)
		for _, step := range from.All() {
			p.steps[step.ID] = true
		}
	}
	for _, old := range slices.Sorted(maps.Keys(p.request.Map)) {
		id := p.request.Map[old]
		if event.Steps[old] = to.Step(id); to.Step(id) == nil {
			var ids []string
			for _, step := range to.All() {
				ids = append(ids, step.ID)
			}
			return event, fault.Invalid.New("version %d of %s has no step %.80q%s", event.Version, to.ID, id, text.DidYouMean(id, ids))
		}
	}
	return event, nil
}

func (p *migrationPlan) add(instance *flow.Instance, to int, outcome flow.Plan) {
	for _, token := range instance.Tokens { // all that is known of a version that is gone
		p.steps[token.Step] = true
	}
	for _, approval := range instance.Approvals {
		p.steps[approval.Step] = true
	}
	if len(outcome.Obstacles) > 0 {
		p.Blocked, outcome = p.Blocked+1, flow.Plan{Obstacles: outcome.Obstacles}
	} else {
		p.Count, p.movable = p.Count+1, append(p.movable, instance.ID)
	}
	key := fmt.Sprintf("%s %d %q", instance.Model, instance.Version, outcome)
	if _, known := p.groups[key]; !known {
		p.groups[key], p.Groups = len(p.Groups), append(p.Groups, presentPlan(instance, to, outcome))
	}
	group := &p.Groups[p.groups[key]]
	if group.Count++; group.Count <= namedPerGroup {
		group.Instances = append(group.Instances, formatID(instance.ID))
	}
}

func presentPlan(instance *flow.Instance, to int, plan flow.Plan) api.MigrationGroup {
	group := api.MigrationGroup{
		Model: instance.Model, From: instance.Version, To: to,
		Steps: []api.StepMove{}, Notes: orEmpty(plan.Notes), Obstacles: []api.Obstacle{},
	}
	for _, move := range plan.Moves {
		group.Steps = append(group.Steps, api.StepMove(move))
	}
	for _, obstacle := range plan.Obstacles {
		group.Obstacles = append(group.Obstacles, api.Obstacle(obstacle))
	}
	return group
}

// summary is the plan as the audit log has it.
func (p *migrationPlan) summary() string {
	var moves []string
	for from, event := range p.events {
		moves = append(moves, fmt.Sprintf("%s from version %d to %d", from.model, from.number, event.Version))
	}
	slices.Sort(moves)
	return strings.Join(moves, ", ")
}
