package flow

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/workflow/model"
)

// carryToken has a visit go on at a step of the new version.
func (g *migration) carryToken(token *Token, step *model.Step) {
	former := g.former(token.Step)
	if token.Wait != ForBranches {
		g.plan.Moves = append(g.plan.Moves, StepMove{token.Step, step.ID})
	}
	g.carryRoute(token, step)
	switch {
	case token.Moving():
	case token.Wait == ForRepair:
		g.note("%q stays failed until it is retried", step.ID)
	case token.Wait == ForReviews:
		token.Wait = entering
	case step.Kind.Info().Instant, step.Kind == model.Wait && token.Wait != ForTimer, step.Kind == model.Participant && token.Task == nil: // its code may be different now
		*token = Token{ID: token.ID, Parent: token.Parent, Turn: token.Turn, Route: token.Route}
	default:
		g.carryWait(token, former, step)
		g.carryTimeouts(token, former, step)
	}
	token.Step = step.ID
}

// carryRoute keeps a route that has been picked and not yet taken.
func (g *migration) carryRoute(token *Token, step *model.Step) {
	if token.Route == "" {
		return
	}
	offered := step.Task
	if step.Kind == model.Or {
		offered.Routes = step.Branches
	}
	if route := offered.Route(token.Route); route != nil {
		token.Route = route.Route
	} else {
		g.block(token.Step, "the route %q was picked at %q, and %q does not have it", token.Route, token.Step, step.ID)
	}
}

func (g *migration) carryWait(token *Token, former, step *model.Step) {
	switch token.Wait {
	case ForCall:
		token.call() // an answer on its way was asked for by the other version
	case ForCallback:
		if step.Poll == 0 {
			token.Due = time.Time{}
		} else if token.Due.IsZero() {
			token.Due = g.now.Add(step.Poll)
		}
	case ForTask:
		g.carryVotes(token, former, step)
		g.carryAssignee(token, former, step)
		g.carryDue(token, former, step)
	default:
	}
}

func (g *migration) carryVotes(token *Token, former, step *model.Step) {
	task, agreeing := token.Task, map[string]int{}
	task.Strict = isStrict(step)
	for v := range task.Votes {
		vote := &task.Votes[v]
		route := step.Task.Route(vote.Route)
		vote.Step = step.ID
		if route != nil {
			vote.Route = route.Route
		}
		switch agreeing[vote.Route]++; {
		case route == nil && (vote.Route != "" || len(step.Task.Routes) > 0):
			g.block(token.Step, "%q is partly approved, and %q has other routes", token.Step, step.ID)
		case agreeing[vote.Route] >= step.Task.Approvals:
			g.block(token.Step, "%q already has all the approvals that %q asks for, so nobody might be left to complete it", token.Step, step.ID)
		case step.Task.FourEyes && former != nil && !former.Task.FourEyes:
			g.block(token.Step, "%q is partly approved, without the four eyes that %q asks for", token.Step, step.ID)
		}
	}
}

// carryAssignee hands a task to the new version's assignee, unless someone has taken it on.
func (g *migration) carryAssignee(token *Token, former, step *model.Step) {
	task, assignee := token.Task, g.principal(step.Assignee)
	if assignee == "" || assignee == task.Pool || former != nil && former.Assignee == step.Assignee {
		return
	}
	if former == nil || task.Pool != g.principal(former.Assignee) || task.Assignee != task.Pool || task.ClaimedBy != "" {
		g.note("the task %q stays with whoever has it, though the model names %s", step.ID, step.Assignee)
		return
	}
	g.note("the task %q goes from %s to %s", step.ID, former.Assignee, step.Assignee)
	token.Step, task.Pool = step.ID, assignee
	g.assign(token, assignee)
}

// carryDue keeps a task's due time unless the new version says something else.
func (g *migration) carryDue(token *Token, former, step *model.Step) {
	due := token.Task.Due
	g.brief(token, step)
	if former != nil && former.Task.Due.String() == step.Task.Due.String() {
		token.Task.Due = due
	}
}

// carryTimeouts passes over the timeouts that have fired. The next keeps its deadline if it still does the same.
func (g *migration) carryTimeouts(token *Token, former, step *model.Step) {
	deadline, passed := token.Deadline, min(token.Timeouts, len(step.Timeouts))
	var next *model.Timeout
	if former != nil {
		var fired []model.Timeout
		fired, next = token.progress(former)
		passed = spent(fired, step.Timeouts)
	}
	if err := g.arm(token, step); err != nil {
		g.block(token.Step, "a timeout of %q has no time: %v", step.ID, err)
		return
	}
	deadlines := token.Deadlines
	clear(deadlines[:passed])
	for i := passed; i < len(deadlines); i++ {
		if next != nil && sameAction(*next, step.Timeouts[i]) {
			deadlines[i], next = deadline, nil
		} else if !deadlines[i].IsZero() && !deadlines[i].After(g.now) {
			g.note("a timeout of %q is overdue, and fires at once (%s)", step.ID, step.Timeouts[i])
		}
	}
	token.Timeouts = passed
	token.setDeadlines(deadlines)
	if passed == len(deadlines) && !deadline.IsZero() {
		g.note("%q no longer times out", step.ID)
	}
}

// progress returns the timeouts of a token's step that will not fire again, and the one that is next, or nil.
func (t *Token) progress(step *model.Step) (fired []model.Timeout, next *model.Timeout) {
	for i, deadline := range t.deadlines(step) {
		if deadline.IsZero() {
			fired = append(fired, step.Timeouts[i])
		} else if next == nil && deadline.Equal(t.Deadline) {
			next = &step.Timeouts[i]
		}
	}
	return fired, next
}

// spent counts the first timeouts of a step that repeat one that has fired, or whose time came before it.
func spent(fired, timeouts []model.Timeout) int {
	unmatched := slices.Clone(fired)
	for n, timeout := range timeouts {
		if i := slices.IndexFunc(unmatched, func(t model.Timeout) bool { return sameAction(t, timeout) }); i >= 0 {
			unmatched = slices.Delete(unmatched, i, i+1)
		} else if len(fired) == 0 || !comesBy(timeout, fired[len(fired)-1]) {
			return n
		}
	}
	return len(timeouts)
}

// comesBy reports whether a timeout is certain to be over by the time that another fires.
func comesBy(timeout, other model.Timeout) bool {
	span := timeout.After.Span
	return !span.IsZero() && timeout.Every.IsZero() && span.AtLeast() <= other.After.Span.AtLeast()
}

func sameAction(a, b model.Timeout) bool {
	a.After = b.After
	return a == b
}
