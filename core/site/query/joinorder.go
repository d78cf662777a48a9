package query

import (
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/plan"
)

// How far a condition is likely to narrow a selector down.
const (
	narrowsNot = iota
	narrowsToPlace
	narrowsToValue
	narrowsToNode
	narrowsToNeighbours // of a node that is joined already
)

// joinOrder starts with the selector that is likely to have the fewest nodes, and goes on along the joins.
func joinOrder(selectors []plan.Selector, conditions plan.And) []plan.Selector {
	ordered := slices.Clone(selectors)
	var joined []string
	for i := range ordered {
		best, bestNarrowing := i, narrowsNot
		for j := i; j < len(ordered); j++ {
			if n := narrowing(conditions, ordered[j].Name, joined); n > bestNarrowing {
				best, bestNarrowing = j, n
			}
		}
		ordered[i], ordered[best] = ordered[best], ordered[i]
		joined = append(joined, ordered[i].Name)
	}
	return ordered
}

func narrowing(condition plan.Condition, selector string, joined []string) int {
	switch c := condition.(type) {
	case plan.And:
		most := narrowsNot
		for _, part := range c {
			most = max(most, narrowing(part, selector, joined))
		}
		return most
	case plan.Or:
		least := narrowsToNode
		for _, part := range c {
			least = min(least, narrowing(part, selector, joined))
		}
		return least
	case plan.Of:
		if c.Selector == selector {
			return narrowing(c.Condition, selector, joined)
		}
	case plan.Related, plan.SameValue:
		if !concernsOnly(c, joined) && concernsOnly(c, append(slices.Clip(joined), selector)) {
			return narrowsToNeighbours
		}
	case plan.Located:
		if c.Relation == plan.Same {
			return narrowsToNode
		}
		return narrowsToPlace
	case plan.Contains:
		return narrowsToValue
	case plan.Compare:
		switch {
		case c.Operator != plan.Equal || c.Literal.Text == content.ContentName:
		case c.Operand.Is(plan.Path):
			return narrowsToNode
		case c.Operand.Is(plan.Property) || c.Operand.Is(plan.Name):
			return narrowsToValue
		}
	}
	return narrowsNot
}

// impliedPlaces says where selectors must lie because they are below one whose place is given, so
// that a join which starts with them does not search the whole site.
func impliedPlaces(conditions plan.And) plan.And {
	places := map[string]string{}
	for _, condition := range conditions {
		of, _ := condition.(plan.Of)
		if located, ok := of.Condition.(plan.Located); ok {
			places[of.Selector] = located.Path
		}
	}
	var implied plan.And
	for grown := true; grown; {
		grown = false
		for _, condition := range conditions {
			if c, ok := condition.(plan.Related); ok && c.Relation != plan.Same && places[c.To] != "" && places[c.Selector] == "" {
				places[c.Selector], grown = places[c.To], true
				implied = append(implied, plan.Of{Selector: c.Selector, Condition: plan.Located{Relation: plan.Descendant, Path: places[c.To]}})
			}
		}
	}
	return implied
}
