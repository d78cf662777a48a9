package model

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/data"
)

// Parse reads a model from YAML or JSON. It reports every mistake, and returns no model if any of
// them is an error.
func Parse(source []byte) (*Model, Problems) {
	var r reader
	parsed := r.read(source)
	return parsed, r.sorted()
}

// Load is Parse for a text that was checked when it was stored. It leaves the scripts unchecked, since
// that needs a worker process, which the commit loop must not wait for.
func Load(source []byte) (*Model, error) {
	r := reader{stored: true}
	if parsed := r.read(source); parsed != nil {
		return parsed, nil
	}
	return nil, r.sorted().Err()
}

func (r *reader) read(source []byte) *Model {
	r.model = &Model{byID: map[string]*Step{}}
	if root := readSource(source, "model", "`id` and `steps`", &r.report); root != nil {
		r.readModel(root)
	}
	if r.failed {
		return nil
	}
	for _, s := range r.model.all {
		s.Title = cmp.Or(s.Title, s.Kind.Info().title(s))
		s.model, s.Effects = r.model, s.ownEffects()
		s.Requirement = s.compileRequirement()
		r.model.effects |= s.Effects
		if s.Kind == Container && !slices.Contains(r.model.contains, s.Child) {
			r.model.contains = append(r.model.contains, s.Child)
		}
	}
	for _, s := range r.model.all {
		if s.IsTask() {
			s.settleOutcomes()
		}
		if s.OnError != nil {
			s.settleRecovery()
		}
	}
	r.refuseComputedApprovals()
	if r.failed {
		return nil
	}
	return r.model
}

// reader builds a model from nodes.
type reader struct {
	report
	model         *Model
	stored        bool // see Load
	compiler      compiler
	jumps         []jump
	timeoutRoutes []timeoutRoute
}

var modelKeys = []string{
	"id", "title", "description", "starters", "inputs", "variables", "transient", "stages", "run_as", "steps",
}

func (r *reader) readModel(root *node) {
	k := r.object(root, "the model", "{id: review, steps: [{participant: reviewers}]}", modelKeys)
	if k == nil {
		return
	}
	m := r.model
	m.ID = r.modelID(r.require(root, k, "the model", "id", "my-workflow"))
	m.Title = cmp.Or(r.text(k["title"]), m.ID)
	m.Description = r.text(k["description"])
	m.Starters = r.names(k["starters"])
	for _, starter := range m.Starters {
		r.refer(toPrincipal, starter, k["starters"].line)
	}
	r.readInputs(k["inputs"])
	m.Variables = r.variables(k["variables"])
	m.Transient = r.flag(k["transient"])
	m.Stages = r.names(k["stages"])
	m.RunAs = r.serviceUser(k["run_as"])

	steps := r.require(root, k, "the model", "steps", "[{participant: reviewers}]")
	if steps.present() && (steps.value.shape == nothing || steps.value.shape == list && len(steps.value.items) == 0) {
		r.fail(steps.line, "add one, such as `- process: noop`", "the model has no steps")
	}
	m.Steps = r.steps(steps, nil)
	r.generateIDs()
	r.resolveTimeoutRoutes()
	r.resolveJumps()
	r.resolveRecoveries()
	r.refuseEndlessLoops()
}

// modelID reads a model's id, which may be written as its AEM path.
func (r *reader) modelID(e entry) string {
	id := CanonicalID(r.name(e))
	if id != "" && !IsID(id) {
		r.fail(e.line, modelIDAdvice, "%q cannot be a model's id", id)
	}
	return id
}

func (r *reader) variables(e entry) data.Map {
	if e.present() && e.value.shape == nothing || !r.is(e, mapping, "write it like `variables: {urgency: normal}`") {
		return nil
	}
	variables := data.Map{}
	for _, v := range e.value.entries {
		variables[v.key] = v.value.toJSON()
	}
	return variables
}

func (r *reader) serviceUser(e entry) string {
	name := r.principal(e)
	if name == Initiator {
		r.fail(e.line, "name a service user", "steps cannot run as %s", Initiator)
	}
	return name
}
