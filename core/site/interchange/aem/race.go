package aem

import (
	"slices"
	"strconv"
)

// routeVariable carries a route out of the split in which its step raced a timeout handler.
const routeVariable = "lastRoute"

// raceTimeouts puts each step with a team's timeout handler into one branch of a split, and the handler
// into the other. The step then jumps out of the split, which calls off a handler that is still waiting.
func (c *converter) raceTimeouts(steps []*step) []*step {
	for i := 0; i < len(steps); i++ {
		s := steps[i]
		if s.onTimeout == nil {
			continue
		}
		if i+1 == len(steps) {
			steps = append(steps, &step{Title: "Go on", Process: noop})
		}
		next, leave, key := steps[i+1], &step{}, "\x00after "+strconv.Itoa(len(c.jumps))
		c.byKey[key], c.jumps = next, append(c.jumps, jump{leave, key})
		racing := placeSaves(c.settleTimeouts(slices.Concat([]*step{new(*s)}, carryRoutes(next), []*step{leave})))
		*s = step{Title: s.Title + " with its timeout", And: []*branch{{Steps: racing}, {Steps: s.onTimeout}}} // jumps now lead here
	}
	return steps
}

// carryRoutes returns a split that offers the routes of next, and has next follow what was picked there.
func carryRoutes(next *step) []*step {
	choice := &step{}
	var picked, ruled []*branch
	for _, b := range next.Or {
		if !b.isRoute() {
			ruled = append(ruled, b)
			continue
		}
		record := &step{Process: "set-variables", Args: map[string]any{routeVariable: literal(b.Route)}}
		choice.Or = append(choice.Or, &branch{Route: b.Route, Default: b.Default, Steps: []*step{record}})
		picked = append(picked, &branch{Title: b.Route, Condition: condition{When: variable(routeVariable) + " == " + strconv.Quote(b.Route)}, Steps: b.Steps})
	}
	if picked == nil {
		return nil
	}
	next.Or = slices.Concat(picked, ruled)
	return []*step{choice}
}
