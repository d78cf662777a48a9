package model

import "strings"

// Route returns the route of that name, in any letter case, or nil.
func (t Task) Route(name string) *Branch {
	name = strings.TrimSpace(name)
	for _, route := range t.Routes {
		if strings.EqualFold(route.Route, name) {
			return route
		}
	}
	return nil
}

// RouteNames lists the routes as written.
func (t Task) RouteNames() []string {
	names := make([]string, len(t.Routes))
	for i, route := range t.Routes {
		names[i] = route.Route
	}
	return names
}

// isRoute reports whether the branch is picked by name. Beside a condition, a name is only a label.
func (b *Branch) isRoute() bool { return b.Route != "" && b.Condition == nil }

// offerRoutes gives the routes of s to the step before it, which is nil at the start of a list.
func (r *reader) offerRoutes(previous, s *Step) {
	for _, b := range s.Branches {
		switch {
		case !b.isRoute():
		case previous != nil && previous.picksRoute():
			previous.Task.Routes = append(previous.Task.Routes, b)
		case !b.Default:
			r.fail(b.line, "put a task, process or external step directly before the `or`, or give the branch a `when`",
				"nobody can pick the route %q", b.Route)
		}
	}
}

// picksRoute is true for a step without a Kind, so that its one mistake is not reported twice.
func (s *Step) picksRoute() bool {
	return s.Kind == "" || s.Kind.Info().PicksRoute
}
