package model

import (
	"cmp"
	"slices"
)

// The variables in which the steps after an `on_error` find what has happened.
const (
	ErrorVariable      = "error"
	FailedStepVariable = "failedStep"
)

// Recovery is a step's `on_error`: where the flow goes on if the step fails for good. Route or Target is set.
type Recovery struct {
	Route  *Branch
	Target *Step

	// Refuses says that the failure stands like a reviewer's refusal, so that nothing changes in public
	// until the step has been run again, or one of Appeals has approved.
	Refuses bool
	Appeals []*Step

	route, target string // as written
	line          int
}

// String returns text such as "on error: go to repair".
func (rec *Recovery) String() string {
	if rec.Route != nil {
		return "on error: take the route " + rec.Route.Route
	}
	return "on error: go to " + rec.Target.ID
}

// recovery reads a map with `route` or `goto`, or one name that may be either.
func (r *reader) recovery(e entry) *Recovery {
	if !e.present() {
		return nil
	}
	if e.value.shape == scalar {
		name := r.name(e)
		return &Recovery{route: name, target: name, line: e.line}
	}
	k := r.object(e.value, "`on_error`", "on_error: {goto: repair}", []string{"route", "goto"})
	if k != nil && len(k) != 1 && !e.value.hasMisspelling(k, "route", "goto") {
		r.fail(e.line, "write it like `on_error: {goto: repair}`", "`on_error` takes either `route` or `goto`")
	}
	return &Recovery{route: r.name(k["route"]), target: r.name(k["goto"]), line: e.line}
}

func (r *reader) resolveRecoveries() {
	for _, s := range r.model.all {
		rec := s.OnError
		if rec == nil || rec.route+rec.target == "" || r.full() {
			continue
		}
		if rec.Route = s.Task.Route(rec.route); rec.Route != nil {
			continue
		}
		if rec.target == "" {
			r.failUnknownRoute(s, rec.route, rec.line)
			continue
		}
		rec.Target = r.jumpTarget(jump{from: s, target: rec.target, line: rec.line})
		if rec.Target != nil && rec.Target.Order <= s.Order && !rec.Target.Kind.Info().Awaits.Any(AwaitsPerson|AwaitsTime) {
			r.fail(rec.line, "go back to a task or a wait, or set `retry`", "going back to %q would repeat the failure at once", rec.Target.ID)
		}
	}
}

func (rec *Recovery) first() *Step {
	if rec.Route != nil {
		return rec.Route.first()
	}
	return rec.Target
}

// onSuccess returns the steps that can come next if s does not fail.
func (s *Step) onSuccess() (next []*Step) {
	if s.OnError.Route == nil {
		return []*Step{s.after()}
	}
	for _, branch := range s.Next.Branches {
		if branch != s.OnError.Route || branch.Default {
			next = append(next, branch.first())
		}
	}
	return next
}

// mayReview holds for a container too, since its model may change.
func (s *Step) mayReview() bool { return s.Task.Approval || s.Kind == Container }

// reviewsAhead returns the reviews that the flow can reach from some steps without coming back to s.
func (s *Step) reviewsAhead(from []*Step) (reviews []*Step) {
	Search(from, nil, func(next *Step) bool {
		if next.Order > s.Order && next.mayReview() {
			reviews = append(reviews, next)
		}
		return next.Order > s.Order
	})
	return reviews
}

// settleRecovery works out what the step's failure means for publishing. It is harmless only if the step
// checks nothing, comes after an approval, and has no review ahead of it or beside it that could be missed.
func (s *Step) settleRecovery() {
	rec, usual := s.OnError, s.reviewsAhead(s.onSuccess())
	isCheck := s.mayReview() || s.Handler == "require"
	rec.Refuses = isCheck || len(usual) > 0 || s.leavesParallelBranch(rec.first()) || !s.followsApproval()
	rec.Appeals = s.reviewsAhead([]*Step{rec.first()})
	if s.mayReview() { // a later review is no substitute for this one
		rec.Appeals = slices.DeleteFunc(rec.Appeals, func(review *Step) bool { return slices.Contains(usual, review) })
	}
}

func (s *Step) leavesParallelBranch(to *Step) bool {
	for b := s.Branch; b != nil; b = b.Split.Branch {
		if b.Split.Kind == And && (to == nil || !b.Split.holds(to)) {
			return true
		}
	}
	return false
}

// followsApproval reports whether every way to the step leads through an approval task.
func (s *Step) followsApproval() bool {
	reached := false
	Search(s.model.Steps[:1], nil, func(next *Step) bool {
		reached = reached || next == s
		return !next.Task.Approval
	})
	return !reached
}

// checkRecovery reports a failure that would lead to a public change. The gate would stop it anyway.
func (s *Step) checkRecovery(children Children, r *report) {
	rec := s.OnError
	if rec == nil || !rec.Refuses {
		return
	}
	var public *Step
	Search([]*Step{rec.first()}, children, func(next *Step) bool {
		runsAgain := next.model == s.model && next.Order <= s.Order
		if !runsAgain && next.Effects.Has(Publishes|Withdraws) {
			public = cmp.Or(public, next)
		}
		appeal := slices.Contains(rec.Appeals, next) && next.EffectsWith(children).Has(Reviews)
		return !runsAgain && !appeal && !next.turnsOnVariables()
	})
	if public != nil {
		r.fail(rec.line, "lead it to an approval task of its own, or back to this step",
			"if %q fails, `on_error` reaches the step %q, which changes what is public, without an approval in its place", s.ID, public.ID)
	}
}
