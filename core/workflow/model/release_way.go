package model

import "slices"

// Mixed says which way a release takes at a condition that holds for only some of its members. No member may
// get the others past a review or a wait, so one way is taken only if it adds to the other, or has another reviewer.
type Mixed int

// The answers.
const (
	NoWay Mixed = iota // the step fails
	AsIfItHolds
	AsIfItFails
)

// IfMixed answers for a goto, or for one of a split's branches by its index.
func (s *Step) IfMixed(branch int, children Children) Mixed {
	if s.Kind == Goto && s.Target.Order <= s.Order {
		return AsIfItHolds // all that lies ahead still comes
	}
	var holding, failing []*Step
	end := s.Last
	if s.Kind == Goto {
		failing, end = s.model.all[s.Order+1:s.Target.Order], s.Target.Order-1
	} else {
		holding = s.Branches[branch].allSteps()
		for i, other := range s.Branches {
			if i > branch || other.Default {
				failing = append(failing, other.allSteps()...)
			}
		}
	}
	switch {
	case isPlain(holding) && !isPlain(failing) && s.onlyAdds(failing, end, children):
		return AsIfItFails
	case (isPlain(failing) || hasReview(holding) && isOneReview(failing)) && s.onlyAdds(holding, end, children):
		return AsIfItHolds
	default:
		return NoWay
	}
}

// allSteps returns a branch's steps at any depth.
func (b *Branch) allSteps() []*Step {
	if len(b.Steps) == 0 {
		return nil
	}
	return b.Split.model.all[b.Steps[0].Order : b.Steps[len(b.Steps)-1].Last+1]
}

// isPlain reports whether nothing that could hold a page back is lost by leaving some steps out.
func isPlain(steps []*Step) bool {
	return !slices.ContainsFunc(steps, func(s *Step) bool {
		return s.Kind != Process || s.isPlugin() || s.Handler == "require" || s.Handler == "set-variables"
	})
}

func hasReview(steps []*Step) bool {
	return slices.ContainsFunc(steps, func(s *Step) bool { return s.Task.Approval })
}

// isOneReview reports whether some steps are the usual review, in whose place a condition may put another.
func isOneReview(steps []*Step) bool {
	others := slices.DeleteFunc(slices.Clone(steps), func(s *Step) bool {
		return s.followsRefusal() || s.Kind == Or && !s.ReadsContent() || isPlain([]*Step{s})
	})
	return len(others) == 1 && hasReview(others)
}

// onlyAdds reports whether a way, which ends with the step at some position, gets a page past nothing that comes after it,
// and changes nothing in public without a review.
func (s *Step) onlyAdds(way []*Step, end int, children Children) bool {
	var effects Effects
	for _, inner := range way {
		if inner.followsRefusal() {
			continue
		}
		if inner.Kind == Goto && inner.Target.Order > end+1 || BranchOn(inner.variablesSet(), []*Model{s.model}, children) {
			return false
		}
		effects |= inner.Effects
		if inner.Kind == Container {
			if child := children(inner.Child); child != nil {
				effects |= child.Effects(children)
			}
		}
	}
	isLast := isPlain(s.model.all[end+1:])
	return !effects.Has(Publishes|Withdraws|MayPublish) || isLast && (effects.Has(Reviews) || !effects.Has(Publishes|Withdraws))
}

// followsRefusal reports whether a step lies on a route that turns the request down, after which nothing is published.
func (s *Step) followsRefusal() bool {
	return s.Branch != nil && (s.Branch.Refuses || s.Branch.Split.followsRefusal())
}
