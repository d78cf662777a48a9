package model

import (
	"cmp"
	"slices"
	"time"

	"github.com/wftui/wftui/core/workflow/workdays"
)

var timeoutActions = []string{"reassign", "notify", "route", "fail"}

func (r *reader) timeouts(s *Step, e entry) []Timeout {
	if !e.present() {
		return nil
	}
	if s.Kind.Info().Instant {
		r.fail(e.line, "move it to the step that waits", "`%s` never waits, so it cannot time out", s.Kind)
		return nil
	}
	var timeouts []Timeout
	for _, item := range e.value.asList() {
		timeouts = append(timeouts, r.timeout(s, item))
	}
	slices.SortStableFunc(timeouts, func(a, b Timeout) int { return cmp.Compare(a.After.Span.AtLeast(), b.After.Span.AtLeast()) })
	return timeouts
}

func (r *reader) timeout(s *Step, n *node) Timeout {
	k := r.object(n, "a timeout", "timeout: {after: 3d, notify: editors}", append([]string{"after", "every"}, timeoutActions...))
	if k == nil {
		return Timeout{}
	}
	t := Timeout{
		Every:    r.span(k["every"]),
		Reassign: r.principal(k["reassign"]),
		Notify:   r.principal(k["notify"]),
		Route:    r.name(k["route"]),
		Fail:     r.flag(k["fail"]),
	}
	t.After = r.firstDeadline(s, n, k, t.Every)
	if t.Route != "" {
		r.timeoutRoutes = append(r.timeoutRoutes, timeoutRoute{s, t.Route, k["route"].line, t.After})
	}
	if !t.Every.IsZero() && t.Every.AtLeast() < time.Second {
		r.fail(k["every"].line, spanAdvice, "a timeout cannot repeat more than once a second")
	}
	if !t.Every.IsZero() && (t.Route != "" || t.Fail) {
		r.fail(k["every"].line, "repeat a `notify` or a `reassign`", "a timeout that ends its step cannot repeat")
	}
	actions := slices.DeleteFunc(k.among(timeoutActions...), func(e entry) bool { return e.key == "fail" && !t.Fail })
	switch {
	case len(actions) > 1:
		r.fail(actions[1].line, "write a list of timeouts with one action each",
			"a timeout cannot both `%s` and `%s`", actions[0].key, actions[1].key)
	case len(actions) == 0 && !n.hasMisspelling(k, timeoutActions...):
		r.fail(n.line, "add one of `reassign`, `notify`, `route` or `fail: true`", "the timeout does nothing")
	}
	if t.Reassign != "" && s.Kind != "" && !s.IsTask() {
		r.fail(k["reassign"].line, "use `notify` or `fail: true`", "only a task can be reassigned")
	}
	return t
}

// firstDeadline reads `after`, which a timeout that repeats may leave out.
func (r *reader) firstDeadline(s *Step, n *node, k keys, every workdays.Span) Deadline {
	after := k["after"]
	switch {
	case !after.present() && k["every"].present():
		return Deadline{Span: every}
	case after.present() && after.value.text == dueKey:
		if s.Task.Due == (Deadline{}) {
			r.fail(after.line, "give a task `due: 3d`, or write a duration here", "the step has no due time")
		}
		return Deadline{AtDue: true}
	default:
		return r.deadline(r.require(n, k, "the timeout", "after", "3d"))
	}
}

// timeoutRoute is a route that a timeout names. It is checked once the following `or` has been read.
type timeoutRoute struct {
	step  *Step
	name  string
	line  int
	after Deadline
}

func (r *reader) resolveTimeoutRoutes() {
	for _, named := range r.timeoutRoutes {
		if named.step.Task.Route(named.name) == nil {
			r.failUnknownRoute(named.step, named.name, named.line)
		}
	}
	for _, s := range r.model.all {
		for i, t := range s.Timeouts {
			if route := s.Task.Route(t.Route); route != nil {
				s.Timeouts[i].Route = route.Route // in the branch's letter case
			}
		}
	}
}

func (r *reader) failUnknownRoute(s *Step, name string, line int) {
	advice := "follow the step directly with an `or` that has this route"
	if len(s.Task.Routes) > 0 {
		advice = r.oneOf(name, s.Task.RouteNames())
	}
	r.fail(line, advice, "the step has no route %q", name)
}

// refuseComputedApprovals keeps whoever sets a variable or a property from choosing when a timeout waves
// their change through. It holds for any model, since another may contain it and then publish.
func (r *reader) refuseComputedApprovals() {
	for _, named := range r.timeoutRoutes {
		s := named.step
		computed := named.after.Computed != nil || named.after.AtDue && s.Task.Due.Computed != nil
		if computed && s.Task.Approval && !s.Task.Route(named.name).Refuses {
			r.fail(named.line, "write a fixed time, or take a route that refuses",
				"a timeout whose time is computed cannot take the route %q, since an author could set that time and so skip the review", named.name)
		}
	}
}
