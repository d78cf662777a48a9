package query

import (
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/index"
	"github.com/wftui/wftui/core/site/query/plan"
)

// stage adds one selector's node to a row.
type stage struct {
	selector string
	outer    bool
	match    plan.And // what the node must meet
	keep     plan.And // what the row must meet after an outer join, whether or not it found a node

	pagesOnly bool // the query wants the paths of some pages, and nothing that is in them
}

// stages puts a select's selectors in the order to join them, and tests each condition as early as
// it can. Inner joins may be reordered; with an outer join the order is part of the meaning.
func stages(selected plan.Select) []stage {
	selectors, pending := selected.Selectors, slices.Clone(selected.Where)
	typeOf := func(s plan.Selector) plan.And {
		switch {
		case s.Type == "" || s.Type == baseType:
			return nil
		case len(selected.Selectors) == 1:
			return plan.And{plan.OfType{Type: s.Type}}
		default:
			return plan.And{plan.Of{Selector: s.Name, Condition: plan.OfType{Type: s.Type}}}
		}
	}
	for _, s := range selectors {
		if !s.Outer {
			pending = slices.Concat(typeOf(s), s.On, pending)
		}
	}
	if len(selectors) > 1 && !slices.ContainsFunc(selectors, func(s plan.Selector) bool { return s.Outer }) {
		pending = append(pending, impliedPlaces(pending)...)
		selectors = joinOrder(selectors, pending)
	}
	var all []stage
	var joined []string
	for _, s := range selectors {
		joined = append(joined, s.Name)
		var ready plan.And
		pending = slices.DeleteFunc(pending, func(c plan.Condition) bool {
			if !concernsOnly(c, joined) {
				return false
			}
			ready = append(ready, c)
			return true
		})
		if s.Outer {
			all = append(all, stage{selector: s.Name, outer: true, match: slices.Concat(typeOf(s), s.On), keep: ready})
		} else {
			all = append(all, stage{selector: s.Name, match: ready})
		}
	}
	return all
}

// concernsOnly reports whether a condition names no selectors but these.
func concernsOnly(condition plan.Condition, selectors []string) bool {
	other := func(c plan.Condition) bool { return !concernsOnly(c, selectors) }
	switch c := condition.(type) {
	case plan.And:
		return !slices.ContainsFunc(c, other)
	case plan.Or:
		return !slices.ContainsFunc(c, other)
	case plan.Not:
		return concernsOnly(c.Condition, selectors)
	case plan.Of:
		return slices.Contains(selectors, c.Selector)
	case plan.Related:
		return slices.Contains(selectors, c.Selector) && slices.Contains(selectors, c.To)
	case plan.SameValue:
		return slices.Contains(selectors, c.Left.Selector) && slices.Contains(selectors, c.Right.Selector)
	default:
		return true
	}
}

// needsPage reports whether only a page can meet a condition.
func needsPage(condition plan.Condition) bool {
	switch c := condition.(type) {
	case plan.And:
		return slices.ContainsFunc(c, needsPage)
	case plan.OfType:
		return c.Type == content.PageType
	default:
		return false
	}
}

// looksInside reports whether a condition asks more of a page than where it is.
func looksInside(condition plan.Condition) bool {
	switch c := condition.(type) {
	case plan.And:
		return slices.ContainsFunc(c, looksInside)
	case plan.Or:
		return slices.ContainsFunc(c, looksInside)
	case plan.Not:
		return looksInside(c.Condition)
	case plan.OfType:
		return c.Type != content.PageType
	case plan.Located:
		return false
	default:
		return true
	}
}

func (s stage) candidates(t *tree, r row) index.Cursor {
	return candidates{tree: t, selector: s.selector, row: r}.where(s.match)
}

// join completes a row in every way that the stages allow. It reports whether to go on.
func (t *tree) join(stages []stage, r row, yield func(row) bool) bool {
	if len(stages) == 0 {
		return t.Err() == nil && yield(r) // a condition that was cut short may have seemed to hold
	}
	s := stages[0]
	defer delete(r, s.selector)
	var match, keep plan.Condition = s.match, s.keep
	matched := false
	for n := range t.nodes(s.candidates(t, r), s.pagesOnly) {
		r[s.selector] = n
		if !t.holds(match, r, n) || !t.readable(n.path) {
			continue
		}
		if matched = true; t.holds(keep, r, n) && !t.join(stages[1:], r, yield) {
			return false
		}
	}
	if r[s.selector] = (node{}); s.outer && !matched && t.holds(keep, r, node{}) {
		return t.join(stages[1:], r, yield)
	}
	return t.Err() == nil
}
