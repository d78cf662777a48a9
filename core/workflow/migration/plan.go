// Package migration moves unfinished instances to another version of their model. It plans for all of
// them before it moves any. What a move does to one instance is flow.Migrate's to say.
package migration

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// examplesPerGroup is how many of a group's instances a plan names.
const examplesPerGroup = 10

// Request says where instances should go.
type Request struct {
	To      int               // a version; 0 for each model's latest
	Map     map[string]string // the new id of a step, by its old one
	By      flow.Person
	Comment string
}

// Group is the instances that would move in the same way, or that the same obstacles block.
type Group struct {
	Model    string
	From, To int // To is 0 if the model has no version left
	flow.Plan
	Count    int
	Examples []uint64
}

// Plan is what a migration would do.
type Plan struct {
	Movable []uint64 // in order
	Blocked int
	Current int // on the version already
	Groups  []Group

	request  Request
	models   *catalog.Catalog
	events   map[sourceVersion]flow.Migrate
	groups   map[string]int  // positions in Groups, by what their instances share
	oldSteps map[string]bool // the ids that Request.Map may name
}

// sourceVersion is a version that instances leave.
type sourceVersion struct {
	model  string
	number int
}

// NewPlan works out what would become of some unfinished instances. It changes nothing.
func NewPlan(r storage.Reader, models *catalog.Catalog, request Request, instances iter.Seq[*flow.Instance], now time.Time) (*Plan, error) {
	plan := &Plan{request: request, models: models, events: map[sourceVersion]flow.Migrate{}, groups: map[string]int{}, oldSteps: map[string]bool{}}
	forOneModel, model := request.To != 0 || len(request.Map) > 0, ""
	for instance := range instances {
		if forOneModel && model != "" && model != instance.Model {
			return nil, fault.Invalid.New("a version or a map of steps applies to one model, and these instances are of %s and %s", model, instance.Model)
		}
		model = instance.Model
		if err := plan.consider(r, instance, now); err != nil {
			return nil, err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(request.Map)) {
		if len(plan.Groups) > 0 && !plan.oldSteps[id] {
			return nil, fault.Invalid.New("these instances have no step %.80q to map%s", id, text.DidYouMean(id, slices.Sorted(maps.Keys(plan.oldSteps))))
		}
	}
	slices.Sort(plan.Movable)
	return plan, nil
}

func runsOn(instance *flow.Instance, version int) bool {
	return instance.Version == version && instance.State != flow.Stale
}

func (p *Plan) consider(r storage.Reader, instance *flow.Instance, now time.Time) error {
	if len(catalog.Versions(r, instance.Model)) == 0 {
		p.add(instance, 0, flow.Plan{Obstacles: []flow.Obstacle{{Reason: "the model has no version left; sync one first"}}})
		return nil
	}
	to, err := p.models.Version(r, instance.Model, p.request.To)
	if err != nil {
		return err
	}
	if runsOn(instance, to.Source.Number) {
		p.Current++
		return nil
	}
	source := sourceVersion{instance.Model, instance.Version}
	event, known := p.events[source]
	if !known {
		from, _ := p.models.Version(r, source.model, source.number) // nil if it was deleted
		event, err = p.matchSteps(from, to)
		if err != nil {
			return err
		}
		p.events[source] = event
	}
	p.add(instance, to.Source.Number, event.Plan(to.Model, instance, now))
	return nil
}

func (p *Plan) add(instance *flow.Instance, to int, outcome flow.Plan) {
	// Of a deleted version, only the steps that its instances name are known.
	for _, token := range instance.Tokens {
		p.oldSteps[token.Step] = true
	}
	for _, approval := range instance.Approvals {
		p.oldSteps[approval.Step] = true
	}
	if len(outcome.Obstacles) > 0 {
		p.Blocked++
		outcome = flow.Plan{Obstacles: outcome.Obstacles}
	} else {
		p.Movable = append(p.Movable, instance.ID)
	}
	key := fmt.Sprintf("%s %d %q", instance.Model, instance.Version, outcome)
	if _, known := p.groups[key]; !known {
		p.groups[key] = len(p.Groups)
		p.Groups = append(p.Groups, Group{Model: instance.Model, From: instance.Version, To: to, Plan: outcome})
	}
	group := &p.Groups[p.groups[key]]
	group.Count++
	if group.Count <= examplesPerGroup {
		group.Examples = append(group.Examples, instance.ID)
	}
}

// Summary names the versions that the plan leads from and to.
func (p *Plan) Summary() string {
	var moves []string
	for from, event := range p.events {
		moves = append(moves, fmt.Sprintf("%s from version %d to %d", from.model, from.number, event.Version))
	}
	slices.Sort(moves)
	return strings.Join(moves, ", ")
}
