package migration

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// matchSteps returns the event that takes instances from one version to another. From is nil if it was deleted.
func (p *Plan) matchSteps(from, to *catalog.Version) (flow.Migrate, error) {
	event := flow.Migrate{By: p.request.By, Comment: p.request.Comment, Version: to.Source.Number, Steps: map[string]*model.Step{}}
	if from != nil {
		event.From, event.Steps = from.Model, model.Counterparts(from.Model, to.Model)
		for _, step := range from.All() {
			p.oldSteps[step.ID] = true
		}
	}
	for _, old := range slices.Sorted(maps.Keys(p.request.Map)) {
		id := p.request.Map[old]
		if to.Step(id) == nil {
			var ids []string
			for _, step := range to.All() {
				ids = append(ids, step.ID)
			}
			return event, fault.Invalid.New("version %d of %s has no step %.80q%s", event.Version, to.ID, id, text.DidYouMean(id, ids))
		}
		event.Steps[old] = to.Step(id)
	}
	return event, nil
}

// Check refuses a plan in which any instance is blocked, and names each obstacle.
func (p *Plan) Check() error {
	if p.Blocked == 0 {
		return nil
	}
	var reasons []string
	for _, group := range p.Groups {
		var examples []string
		for _, id := range group.Examples {
			examples = append(examples, strconv.FormatUint(id, 10))
		}
		for _, obstacle := range group.Obstacles {
			reasons = append(reasons, fmt.Sprintf("%s (%s) of %s version %d: %s",
				text.Count(group.Count, "instance"), strings.Join(examples, ", "), group.Model, group.From, obstacle.Reason))
		}
	}
	return fault.Conflict.New("nothing was migrated, since %s cannot move:\n%s", text.Count(p.Blocked, "instance"), strings.Join(reasons, "\n"))
}

// Move migrates some of the Movable instances. It passes over one that has ended or moved since the plan was made.
func (p *Plan) Move(change *engine.Change, ids []uint64) error {
	for _, id := range ids {
		instance := engine.Get(change.Tx, id)
		if instance == nil || !instance.Live() {
			continue
		}
		event, planned := p.events[sourceVersion{instance.Model, instance.Version}]
		if !planned || runsOn(instance, event.Version) {
			continue
		}
		to, err := p.models.Version(change.Tx, instance.Model, event.Version)
		if err == nil {
			err = change.Migrate(instance, to, event)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
