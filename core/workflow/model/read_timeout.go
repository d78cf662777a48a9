package model

import (
	"cmp"
	"slices"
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
	slices.SortStableFunc(timeouts, func(a, b Timeout) int { return cmp.Compare(a.After, b.After) })
	return timeouts
}

func (r *reader) timeout(s *Step, n *node) Timeout {
	k := r.object(n, "a timeout", "timeout: {after: 3d, notify: editors}", append([]string{"after"}, timeoutActions...))
	if k == nil {
		return Timeout{}
	}
	t := Timeout{
		After:    r.interval(r.require(n, k, "the timeout", "after", "3d")),
		Reassign: r.principal(k["reassign"]),
		Notify:   r.principal(k["notify"]),
		Route:    r.name(k["route"]),
		Fail:     r.flag(k["fail"]),
	}
	if t.Route != "" {
		r.timeoutRoutes = append(r.timeoutRoutes, timeoutRoute{s, t.Route, k["route"].line})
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

// timeoutRoute is a route that a timeout names. It is checked once the following `or` has been read.
type timeoutRoute struct {
	step *Step
	name string
	line int
}

func (r *reader) resolveTimeoutRoutes() {
	for _, named := range r.timeoutRoutes {
		task := named.step.Task
		if task.Route(named.name) != nil {
			continue
		}
		advice := "follow the step directly with an `or` that has this route"
		if len(task.Routes) > 0 {
			advice = r.oneOf(named.name, task.RouteNames())
		}
		r.fail(named.line, advice, "the step has no route %q", named.name)
	}
	for _, s := range r.model.all {
		for i, t := range s.Timeouts {
			if route := s.Task.Route(t.Route); route != nil {
				s.Timeouts[i].Route = route.Route // in the branch's letter case
			}
		}
	}
}
