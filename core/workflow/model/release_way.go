package model

import "slices"

// Mixed says which way a release takes at a condition that holds for only some of its members. No member may get
// the others past a check, or have them edited as it is. So a way is taken only if it adds checks to the other, or
// has another reviewer in the place of the default one.
type Mixed int

// The answers.
const (
	NoWay Mixed = iota // the step fails
	AsIfItHolds
	AsIfItFails
)

// IfMixed answers for a goto, or for one of a split's branches by its index. Outer has the models that contain the step's.
func (s *Step) IfMixed(branch int, outer []*Model, children Children) Mixed {
	if s.followsRefusal() {
		return NoWay // a review there is an appeal, which not every member may have
	}
	if s.Kind == Goto && (s.Target.Order <= s.Order || s.Target.Branch != s.Branch) {
		return NoWay // only a jump ahead in the same list meets the other way again
	}
	if s.Kind != Goto && slices.ContainsFunc(s.Branches[branch+1:], func(b *Branch) bool { return !b.Default }) {
		return NoWay // the others may go several ways
	}
	holding, failing, end := s.ways(branch)
	isLast := len(outer) == 0 && isEmptyWay(s.model.all[end+1:])
	adds := func(way, other []*Step) bool {
		return s.onlyChecks(way, isLast && beginsWithReview(way) && publishesOn(other), append(slices.Clip(outer), s.model), children)
	}
	swapsReviewer := len(s.Branches) == 2 && s.Branches[1].Default && beginsWithReview(holding) && beginsWithReview(failing) &&
		isEmptyWay(failing[1:])
	switch {
	case isEmptyWay(failing) && adds(holding, failing), swapsReviewer && adds(holding, failing):
		return AsIfItHolds
	case isEmptyWay(holding) && adds(failing, holding):
		return AsIfItFails
	default:
		return NoWay
	}
}

// ways returns the steps, at any depth, that come only if a condition holds and only if it fails, and the Order of the
// last of them.
func (s *Step) ways(branch int) (holding, failing []*Step, end int) {
	if s.Kind == Goto {
		return nil, s.model.all[s.Order+1 : s.Target.Order], s.Target.Order - 1
	}
	for i, b := range s.Branches {
		if len(b.Steps) == 0 {
			continue
		}
		steps := s.model.all[b.Steps[0].Order : b.Steps[len(b.Steps)-1].Last+1]
		if i == branch {
			holding = steps
		} else if b.Default {
			failing = steps
		}
	}
	return holding, failing, s.Last
}

func beginsWithReview(way []*Step) bool {
	return len(way) > 0 && way[0].Task.Approval && !way[0].Task.OwnChange
}

// isEmptyWay reports whether a page that is approved misses no check and no edit if some steps are left out.
func isEmptyWay(way []*Step) bool {
	return !slices.ContainsFunc(way, func(inner *Step) bool {
		followsRoutes := inner.Kind == Or && !slices.ContainsFunc(inner.Branches, func(b *Branch) bool { return b.Condition != nil })
		isHarmless := inner.Kind == Process && slices.Contains([]string{"noop", "email", "activate"}, inner.Handler)
		return !inner.followsRefusal() && !followsRoutes && !isHarmless
	})
}

func publishesOn(way []*Step) bool {
	return slices.ContainsFunc(way, func(inner *Step) bool { return inner.Effects.Has(Publishes) && !inner.followsRefusal() })
}

// onlyChecks reports whether a way edits no page, sets nothing that later steps go by, and is left only at its end or by a refusal that goes back.
func (s *Step) onlyChecks(way []*Step, mayPublish bool, models []*Model, children Children) bool {
	steers := func(f Field) bool { return f.ToPayload || ActsOn(f.Name, models, children) }
	isCheck := func(inner *Step) bool {
		isRefused := inner.followsRefusal()
		switch {
		case inner.OnError != nil || slices.ContainsFunc(inner.Task.Form, steers):
			return false
		case inner.Kind == Goto:
			return inner.model != s.model || slices.Contains(way, inner.Target) || isRefused && inner.Target.Order <= s.Order
		case inner.Kind == Process || inner.Kind == External:
			return slices.Contains([]string{"noop", "email", "require", "version"}, inner.Handler) || inner.Handler == "activate" && mayPublish && !isRefused
		default: // an appeal would lift the refusal
			return !isRefused || !inner.Task.Approval && inner.Kind != Container
		}
	}
	steps := slices.Clone(way)
	for _, inner := range way {
		if inner.Kind != Container {
			continue
		}
		child := children(inner.Child)
		if child == nil {
			return false
		}
		for _, contained := range withContained([]*Model{child}, children) {
			steps = append(steps, contained.all...)
		}
	}
	return !slices.ContainsFunc(steps, func(inner *Step) bool { return !isCheck(inner) })
}

// followsRefusal reports whether a step lies on a route that turns the request down.
func (s *Step) followsRefusal() bool {
	return s.Branch != nil && (s.Branch.Refuses || s.Branch.Split.followsRefusal())
}
