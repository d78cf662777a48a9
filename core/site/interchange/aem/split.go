package aem

import (
	"cmp"
	"slices"
)

// alternatives converts the branches of an OR split. Those without a rule become the routes of a task
// before it. Elsewhere one of them is the default, since AEM takes the first that it can.
func (c *converter) alternatives(split *element, previous *step) (branches []*branch) {
	var open []*branch
	var flagged *branch
	for _, a := range split.arms {
		b := &branch{Route: cmp.Or(a.name, a.firstTitle(), "Continue"), Steps: c.steps(a.elements)}
		if b.Condition = c.condition(b.Route, a.rule); b.Condition == (condition{}) {
			open = append(open, b)
		} else if a.name == "" {
			b.Route = ""
		}
		if a.isDefault && flagged == nil {
			flagged = b
		}
		branches = append(branches, b)
	}
	personPicks := previous.isTask() && len(open) > 1
	if !personPicks && len(open) > 0 && !slices.Contains(open, flagged) {
		flagged = open[0]
	}
	routes := names{}
	for _, b := range open {
		b.Route = routes.claim(b.Route, " ")
		switch {
		case personPicks:
		case len(open) == 1: // as a task's only route, it would be taken whatever the rules say
			b.Title, b.Route = b.Route, ""
		case b == flagged:
		case previous.picksRoute():
			c.note(previous.Title, "must pick the route %q, which has no rule, or %q is taken", b.Route, flagged.Route)
		default:
			b.Condition.When = "false"
			c.note(b.Route, "is never reached: its branch has no rule, and nobody is asked to pick it")
		}
	}
	if flagged != nil {
		flagged.Default = true
	}
	return branches
}

func (a *arm) firstTitle() string {
	if len(a.elements) == 0 {
		return ""
	}
	return a.elements[0].title
}
