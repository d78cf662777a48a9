package aem

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// routeVariable carries a route out of the split in which its step raced a timeout handler.
const routeVariable = "lastRoute"

// limit converts a step's timeout. Despite its name, timeoutMillis holds seconds.
func (c *converter) limit(s *step, e *element) {
	written, handler := e.get("timeoutMillis"), e.get("timeoutHandler")
	after := seconds(written)
	switch {
	case written == "" || strings.EqualFold(written, "off") || handler == "" || waitsForAbsoluteTime(e):
	case !isAdobes(handler, "AutoAdvancer"):
		after = cmp.Or(after, "1s") // such a handler works out its own time
		s.onTimeout = []*step{{Title: "Time limit", Wait: after}, {Title: "Timeout handler", Process: handler}}
		c.note(s.Title, "calls its timeout handler after %s, as a step that runs beside it and cannot complete it", after)
	case after == "":
		c.note(s.Title, "never times out, since its timeout %q is not a number of seconds", written)
	case s.Process == "": // a process step has a time limit of its own
		s.Timeout = &timeout{After: after, advances: true}
		c.note(s.Title, "completes itself after %s", after)
	}
}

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
		racing := routeTimeouts(slices.Concat([]*step{new(*s)}, carryRoutes(next), []*step{leave}))
		*s = step{Title: s.Title + " with its timeout", And: []*branch{{Steps: racing}, {Steps: s.onTimeout}}} // jumps now lead here
	}
	return steps
}

// carryRoutes returns a split that offers the routes of next, and has next follow what was picked there.
func carryRoutes(next *step) []*step {
	choice := &step{}
	var picked, ruled []*branch
	for _, b := range next.Or {
		if b.Route == "" || b.Condition != (condition{}) {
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

// routeTimeouts gives each timeout that advances its task a route to take: the default one, else the
// first, else one that it adds.
func routeTimeouts(steps []*step) (routed []*step) {
	for i, s := range steps {
		if routed = append(routed, s); s.Timeout == nil || !s.Timeout.advances {
			continue
		}
		if i+1 < len(steps) {
			for _, b := range steps[i+1].Or {
				if b.Route != "" && b.Condition == (condition{}) && (s.Timeout.Route == "" || b.Default) {
					s.Timeout.Route = b.Route
				}
			}
		}
		if s.Timeout.Route == "" {
			s.Timeout.Route = "Continue"
			routed = append(routed, &step{Or: []*branch{{Route: s.Timeout.Route}}})
		}
	}
	return routed
}
