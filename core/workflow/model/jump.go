package model

import (
	"fmt"
	"strings"
)

// jump is a goto whose target may not have been read yet.
type jump struct {
	from   *Step
	target string
	line   int
}

func (r *reader) resolveJumps() {
	for _, j := range r.jumps {
		j.from.Target = r.jumpTarget(j)
	}
}

// jumpTarget is nil for a jump that has been reported.
func (r *reader) jumpTarget(j jump) *Step {
	target := r.model.byID[j.target]
	switch {
	case j.target == "" || r.full():
	case target == nil:
		r.fail(j.line, r.suggestTarget(j.target), "no step has the id %q", j.target)
	case entersParallelBranch(j.from, target):
		r.fail(j.line, "give the `and` step an id and jump to that",
			"the step %q is in a branch of an `and`, which cannot be entered from outside", j.target)
	default:
		return target
	}
	return nil
}

func (r *reader) suggestTarget(written string) string {
	ids := make([]string, len(r.model.all))
	for i, s := range r.model.all {
		if strings.EqualFold(s.Title, written) {
			return fmt.Sprintf("the step with that title has the id %q", s.ID)
		}
		ids[i] = s.ID
	}
	return r.closestOr(written, ids, "add `id: "+written+"` to the step to jump to")
}

// entersParallelBranch reports whether the jump would start one branch of an `and` without the
// others, so that their join could never complete.
func entersParallelBranch(from, to *Step) bool {
	for b := to.Branch; b != nil; b = b.Split.Branch {
		inside := b.Steps[0].Order <= from.Order && from.Order <= b.Steps[len(b.Steps)-1].Last
		if b.Split.Kind == And && !inside {
			return true
		}
	}
	return false
}

// refuseEndlessLoops finds the loops that neither wait nor decide. The engine stops the others if
// they spin.
func (r *reader) refuseEndlessLoops() {
	reachedBy := make([]*Step, len(r.model.all))
	for _, j := range r.jumps {
		s := j.from
		for s != nil && reachedBy[s.Order] == nil {
			reachedBy[s.Order] = j.from
			s = s.immediateNext()
		}
		if s == nil || reachedBy[s.Order] != j.from {
			continue
		}
		for s.Kind != Goto {
			s = s.immediateNext()
		}
		r.fail(s.Line, "give the `goto` a `when`, or put a task or a `wait` in the loop",
			"the jump to %q loops for ever without waiting", s.Target.ID)
	}
}

// immediateNext returns the step that follows s at once in every case, or nil if there is none.
func (s *Step) immediateNext() *Step {
	switch {
	case s.Kind == Goto && s.Condition == nil:
		return s.Target
	case s.Kind != Process:
		return nil
	}
	for s.Next == nil && s.Branch != nil && s.Branch.Split.Kind == Or {
		s = s.Branch.Split
	}
	return s.Next
}
