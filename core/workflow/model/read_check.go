package model

import "slices"

// BuiltinChecks names the checks that every task shows.
var BuiltinChecks = []string{"links", "assets", "alt-text", "title"}

// Check is a built-in check or a plugin's rule, whose result a task shows beside its decision.
type Check struct {
	Name     string
	Required bool // only a route that turns the request down can be taken while it fails
}

// IsRule reports whether a plugin makes the check.
func (c Check) IsRule() bool { return !slices.Contains(BuiltinChecks, c.Name) }

// RequiresChecks reports whether any check can hold the task up.
func (t Task) RequiresChecks() bool {
	return slices.ContainsFunc(t.Checks, func(c Check) bool { return c.Required })
}

func (r *reader) checks(e entry) (checks []Check) {
	if !e.present() {
		return nil
	}
	for _, item := range e.value.asList() {
		check := r.taskCheck(item)
		if check.Name == "" {
			continue
		}
		if slices.ContainsFunc(checks, func(earlier Check) bool { return earlier.Name == check.Name }) {
			r.fail(item.line, "remove one", "%q is in `checks` twice", check.Name)
		} else if check.IsRule() {
			r.refer(toRule, check.Name, item.line)
		}
		checks = append(checks, check)
	}
	return checks
}

func (r *reader) taskCheck(n *node) Check {
	if n.shape == scalar {
		return Check{Name: r.name(entry{"checks", n.line, n})}
	}
	k := r.object(n, "a check", "- {name: links, required: true}", []string{"name", "required"})
	if k == nil {
		return Check{}
	}
	return Check{Name: r.name(r.require(n, k, "the check", "name", "links")), Required: r.flag(k["required"])}
}

// checkTimeoutsAgainstChecks refuses a timeout that would pass a required check without making it.
func (m *Model) checkTimeoutsAgainstChecks(r *report) {
	for _, s := range m.all {
		for _, timeout := range s.Timeouts {
			if route := s.Task.Route(timeout.Route); route != nil && !route.Refuses && s.Task.RequiresChecks() {
				r.fail(s.Line, "have the timeout `notify`, `reassign` or take a route that turns the request down",
					"the timeout would take the route %q past the task's required checks", route.Route)
			}
		}
	}
}
