package model

import (
	"regexp"
	"slices"
	"strings"
)

// Outcome is what a route says about the request.
type Outcome string

// The outcomes that a route may declare.
const (
	Approve Outcome = "approve"
	Refuse  Outcome = "refuse"
)

// The usual names settle only what a model's shape leaves open, or plainly gets wrong. They match whole words.
const hesitations = `no|return|revise|rework|cancel|request[ _-]changes|send[ _-]back`

var (
	refusalName = regexp.MustCompile(`(?i)^((reject|rejected|deny|denied|decline|declined|refuse|refused|disapprove|` +
		`ablehnen|abgelehnt|refuser|rejeter|rechazar|rejeitar|rifiuta|afwijzen)([^\pL]|$)|(` + hesitations + `)$)`)
	hesitantName = regexp.MustCompile(`(?i)^(` + hesitations + `)[^\pL]`)
	consentName  = regexp.MustCompile(`(?i)^(approve|approved|accept|accepted|publish)([^\pL]|$)`)
)

const changesPublic = Publishes | Withdraws | Deletes

func (r *reader) outcome(e entry, b *Branch) Outcome {
	written, outcomes := r.text(e), []string{string(Approve), string(Refuse)}
	switch {
	case written == "":
	case !slices.Contains(outcomes, written):
		r.fail(e.line, r.oneOf(written, outcomes), "%q is not an outcome", written)
	case !b.isRoute():
		r.fail(e.line, "give the branch a `route` and no condition", "only a route that someone picks has an `outcome`")
	}
	return Outcome(written)
}

// settleOutcomes works out which of a task's routes turn the request down.
func (s *Step) settleOutcomes() {
	routes := s.Task.Routes
	ahead := make([]Effects, len(routes))
	contains := make([]bool, len(routes))
	for i, route := range routes {
		s.searchFrom(route, nil, func(next *Step) bool {
			ahead[i] |= next.Effects
			contains[i] = contains[i] || next.Kind == Container
			return true
		})
	}
	anyPublic := slices.ContainsFunc(ahead, func(e Effects) bool { return e.Has(changesPublic) })
	for i, route := range routes {
		switch {
		case route.Outcome != "":
			route.Refuses = route.Outcome == Refuse
		case refusalName.MatchString(route.Route):
			route.Refuses = true
		case consentName.MatchString(route.Route):
			route.Refuses = false
		case ahead[i].Has(changesPublic):
			route.Refuses = route.leadsBack() && !route.changesPublic()
		default:
			route.Refuses = anyPublic && !contains[i] || route.leadsBack() || hesitantName.MatchString(route.Route)
		}
	}
	s.findAppeals()
}

// searchFrom is Search from one of the task's routes, up to where the task is asked again.
func (s *Step) searchFrom(route *Branch, children Children, visit func(*Step) bool) (ends bool) {
	return Search([]*Step{route.first()}, children, func(next *Step) bool {
		askedAgain := next == s || next.Kind == And && next.holds(s) && next.model == s.model
		return !askedAgain && visit(next)
	})
}

// leadsBack reports whether the branch ends in an unconditional jump back.
func (b *Branch) leadsBack() bool {
	if len(b.Steps) == 0 {
		return false
	}
	last := b.Steps[len(b.Steps)-1]
	return last.Target != nil && last.Condition == nil && last.Target.Order < b.Split.Order
}

// changesPublic reports whether one of the branch's own steps does.
func (b *Branch) changesPublic() bool {
	return slices.ContainsFunc(b.Steps, func(s *Step) bool {
		return s.Effects.Has(changesPublic) || slices.ContainsFunc(s.Branches, (*Branch).changesPublic)
	})
}

// findAppeals notes the reviews that only a refusal leads to.
func (s *Step) findAppeals() {
	usual := map[*Step]bool{}
	for _, route := range s.Task.Routes {
		if !route.Refuses {
			s.searchFrom(route, nil, func(next *Step) bool {
				usual[next] = true
				return true
			})
		}
	}
	for _, route := range s.Task.Routes {
		if !route.Refuses {
			continue
		}
		s.searchFrom(route, nil, func(next *Step) bool {
			if !usual[next] && (next.Task.Approval || next.Kind == Container) {
				s.Task.Appeals = append(s.Task.Appeals, next)
			}
			return true
		})
	}
}

// followRefusal returns the step that would publish after a route has refused, and whether the
// model can end with the refusal standing. A jump back to before the task takes the refusal back.
func (s *Step) followRefusal(route *Branch, children Children) (publishing *Step, ends bool) {
	ends = s.searchFrom(route, children, func(next *Step) bool {
		if publishing == nil && next.Effects.Has(Publishes) {
			publishing = next
		}
		own := next.model == s.model
		appeal := slices.Contains(s.Task.Appeals, next) && next.EffectsWith(children).Has(Reviews)
		return !appeal && !next.turnsOnVariables() && (!own || next.Order > s.Order)
	})
	return publishing, ends
}

// turnsOnVariables reports whether the step has a condition that could tell a refusal from an
// approval, by a variable that the route has set. What follows it is left to the gate.
func (s *Step) turnsOnVariables() bool {
	reads := func(c *Condition) bool { return c != nil && (c.When == nil || strings.Contains(c.When.Source, "vars")) }
	return reads(s.Condition) || slices.ContainsFunc(s.Branches, func(b *Branch) bool { return reads(b.Condition) })
}

// EffectsWith returns the step's effects, or of a container, those of its model.
func (s *Step) EffectsWith(children Children) Effects {
	if s.Kind == Container && children != nil {
		if child := children(s.Child); child != nil {
			return child.Effects(children)
		}
	}
	return s.Effects
}

// endsRefused returns a refusing route after which the model can end, or nil.
func (m *Model) endsRefused(children Children) *Branch {
	for _, s := range m.all {
		for _, route := range s.Task.Routes {
			if _, ends := s.followRefusal(route, children); ends && route.Refuses && s.Task.Approval {
				return route
			}
		}
	}
	return nil
}

// checkRefusals reports the refusals that can reach `activate`. A model that is stored already stays
// readable, and the gate publishes nothing after its refusals.
func (m *Model) checkRefusals(children Children, r *report) {
	for _, s := range m.all {
		s.checkRecovery(children, r)
		if s.Task.Approval {
			s.checkRoutes(children, r)
		}
		if s.Kind != Container || children == nil || children(s.Child) == nil {
			continue
		}
		refusal := children(s.Child).endsRefused(children)
		if refusal == nil {
			continue
		}
		Search(s.Successors(), children, func(next *Step) bool {
			if next.Effects.Has(Publishes) {
				r.fail(s.Line, "publish in the approving route of "+s.Child+", or have its refusal lead back to the review",
					"the route %q of the model %q refuses, and the step %q would then publish", refusal.Route, s.Child, next.ID)
			}
			return !next.Effects.Has(Publishes) && !next.turnsOnVariables()
		})
	}
}

func (s *Step) checkRoutes(children Children, r *report) {
	var alike *Branch
	for _, route := range s.Task.Routes {
		publishing, _ := s.followRefusal(route, children)
		switch {
		case publishing == nil:
		case route.Refuses:
			r.fail(route.line, "move that step into the approving route, or write `outcome: approve` if this is one",
				"the route %q refuses, and can still reach the step %q, which publishes", route.Route, publishing.ID)
		case len(route.Steps) > 0 || route.Outcome != "":
		case alike != nil:
			r.warn(route.line, "give each an `outcome`", "the routes %q and %q both approve, and both publish", alike.Route, route.Route)
		default:
			alike = route
		}
	}
}
