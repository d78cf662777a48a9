package aem

import (
	"cmp"
	"slices"
)

// alternatives converts an OR split. By Adobe's Workflow Step Reference, branches are tried from the top, and the
// first whose rule holds is taken. Several without a rule are routes, of which the assignee before them picks one.
func (c *converter) alternatives(e *element, previous *step) []*step {
	split := &step{Title: e.title}
	var open []*branch
	for i, steps := range c.branches(e.arms) {
		a := e.arms[i]
		b := &branch{Route: cmp.Or(a.name, a.firstTitle(), "Continue"), Steps: steps}
		b.flagged = a.isDefault && !slices.ContainsFunc(split.Or, isFlagged)
		b.Condition, b.always = c.condition(b.Route, a.rule)
		if b.isRoute() {
			open = append(open, b)
		} else if a.name == "" {
			b.Route = ""
		}
		b.Default = b.flagged
		split.Or = append(split.Or, b)
	}
	routes := names{}
	for _, b := range open {
		b.Route = routes.claim(b.Route, " ")
	}
	switch {
	case len(open) == 0, len(open) > 1 && previous.isTask():
	case len(open) > 1 && previous.mayEndInTask():
		choose := &step{Title: "Choose a route", Participant: administrators}
		c.shortfall(choose.Title, "is added, since in AEM the assignee in the split before it also picks among the routes after it")
		return []*step{choose, split}
	default:
		c.takeWithoutAsking(split.Or, open, previous)
	}
	return []*step{split}
}

func isFlagged(b *branch) bool { return b.flagged }

// takeWithoutAsking settles a split at which nobody picks. Open are its branches without a rule that could fail.
func (c *converter) takeWithoutAsking(all, open []*branch, previous *step) {
	taken := open[0]
	if i := slices.IndexFunc(open, isFlagged); i >= 0 && (!taken.always || open[i].always) {
		taken = open[i]
	}
	hasRuleBelow := slices.ContainsFunc(all[slices.Index(all, taken):], func(b *branch) bool { return !slices.Contains(open, b) })
	for _, b := range all {
		b.Default = b == taken
	}
	for _, b := range open {
		switch {
		case b == taken:
		case previous.picksRoute():
			c.note(previous.Title, "must pick the route %q, which has no rule, or %q is taken", b.Route, taken.Route)
		default:
			b.Condition.When = "false"
			c.note(b.Route, "is never reached: its branch has no rule, and nobody is asked to pick it")
		}
	}
	if hasRuleBelow && (taken.always || !taken.flagged) { // a default would be tried last
		taken.Condition.When = "true"
		c.note(taken.Route, "is always taken before the branches below it, since its rule cannot fail")
	}
	if len(open) == 1 { // as a task's only route, it would be taken whatever the rules say
		taken.Title, taken.Route = taken.Route, ""
	}
}

func (a *arm) firstTitle() string {
	if len(a.elements) == 0 {
		return ""
	}
	return a.elements[0].title
}
