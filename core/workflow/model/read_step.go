package model

import (
	"slices"
	"strings"
)

// MaxSteps limits the steps of a model.
const MaxSteps = 5000

// steps reads the steps of a branch, or of the model itself if that is nil.
func (r *reader) steps(e entry, branch *Branch) []*Step {
	if e.present() && e.value.shape == nothing || !r.is(e, list, "start each step with `- `") {
		return nil
	}
	var steps []*Step
	var previous *Step
	for _, item := range e.value.items {
		if len(r.model.all) >= MaxSteps {
			r.fail(1, "move some to a model of their own and call it with `container`", "the model has more than %d steps", MaxSteps)
			break
		}
		s := r.step(item, branch)
		if previous != nil {
			previous.Next = s
		}
		r.offerRoutes(previous, s)
		steps, previous = append(steps, s), s
	}
	return steps
}

// step reads one step. It has no Kind if that could not be told.
func (r *reader) step(n *node, branch *Branch) *Step {
	s := &Step{Line: n.line, Branch: branch, Order: len(r.model.all)}
	r.model.all = append(r.model.all, s)
	if k := r.object(n, "a step", "- process: activate", stepKeys); k != nil {
		r.readID(s, k["id"])
		s.Title = r.text(k["title"])
		s.Stage = r.stage(k["stage"])
		s.Kind = r.kind(n, k)
		if s.Kind != "" {
			r.refuseForeignKeys(s.Kind, k)
			if !k["args"].present() && n.hasMisspelling(k, "args") { // so that they are not reported as missing too
				k["args"] = entry{key: "args", line: n.line, value: &node{shape: broken}}
			}
			s.Kind.Info().read(r, s, k)
		}
		s.OnError = r.recovery(k["on_error"])
		s.Timeouts = r.timeouts(s, k["timeout"])
	}
	s.Last = len(r.model.all) - 1
	return s
}

func (r *reader) kind(n *node, k keys) Kind {
	written := k.among(kindKeys...)
	if len(written) == 0 {
		if !n.hasMisspelling(k, kindKeys...) {
			r.fail(n.line, "add one of "+strings.Join(kindKeys, ", "), "the step does not say what it does")
		}
		return ""
	}
	for _, extra := range written[1:] {
		r.fail(extra.line, "start a new step with `- "+extra.key+":`", "a step cannot be both `%s` and `%s`", written[0].key, extra.key)
	}
	return Kind(written[0].key)
}

func (r *reader) refuseForeignKeys(kind Kind, k keys) {
	for _, e := range k.among(stepKeys...) {
		var owners []string
		for _, owner := range kindKeys {
			if slices.Contains(Kind(owner).Info().Keys, e.key) {
				owners = append(owners, owner)
			}
		}
		if len(owners) == 0 || len(k.among(owners...)) > 0 {
			continue
		}
		advice := "it belongs to `" + strings.Join(owners, "`, `") + "`"
		if slices.Contains(conditionKeys, e.key) {
			advice += " and to the branches of an `or`"
		}
		r.fail(e.line, advice, "`%s` does not take `%s`", kind, e.key)
	}
}

func (r *reader) stage(e entry) string {
	stage, stages := r.text(e), r.model.Stages
	if stage != "" && len(stages) > 0 && !slices.Contains(stages, stage) {
		r.fail(e.line, r.closestOr(stage, stages, "add it there"), "the stage %q is not in `stages`", stage)
	}
	return stage
}
