package aem

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Adobe's timeout handlers. Its Workflow Process Reference says that both advance the workflow to the next
// step; where there are several, along the default route; and without a default route, not at all.
const (
	autoAdvancer     = "AutoAdvancer"
	absoluteAdvancer = "AbsoluteTimeAutoAdvancer"
)

// limit converts a step's timeout. Despite its name, timeoutMillis holds seconds.
func (c *converter) limit(s *step, e *element) {
	written, handler := e.get("timeoutMillis"), e.get("timeoutHandler")
	after := seconds(written)
	switch {
	case waitsForAbsoluteTime(e):
		s.delay = c.absoluteTime(written)
	case !hasTimeout(e):
	case !isAdobes(handler, autoAdvancer):
		after = cmp.Or(after, "1s") // such a handler works out its own time
		s.onTimeout = []*step{{Title: "Time limit", Wait: after}, {Title: "Timeout handler", Process: handler}}
		c.note(s.Title, "calls its timeout handler after %s, as a step that runs beside it and cannot complete it", after)
	case after == "":
		c.note(s.Title, "never times out, since its timeout %q is not a number of seconds", written)
	default:
		s.Timeout = &timeout{After: after, advances: true}
	}
}

func hasTimeout(e *element) bool {
	written := e.get("timeoutMillis")
	return e.get("timeoutHandler") != "" && written != "" && !strings.EqualFold(written, "off")
}

func waitsForAbsoluteTime(e *element) bool {
	return isAdobes(e.get("timeoutHandler"), absoluteAdvancer) && !strings.EqualFold(e.get("timeoutMillis"), "off")
}

// absoluteTime returns the wait for the time that a starter gives. Besides AEM's input it takes `at`,
// as the built-in models do that Adobe's own replace.
func (c *converter) absoluteTime(timeoutMillis string) wait {
	c.file.Inputs = []any{field{Name: "at", Type: "time", Label: "Time"}, "absoluteTime"}
	otherwise := "now()"
	if after := seconds(timeoutMillis); after != "" && timeoutMillis != "0" {
		otherwise = fromNow(after)
	}
	return wait{Until: "vars.at ?? vars.absoluteTime ?? (" + otherwise + ")", Pin: c.versioned}
}

func fromNow(duration string) string { return fmt.Sprintf("now() + duration(%q)", duration) }

// hold returns what keeps the flow at a process or container step whose Handler Advance is off. In AEM it
// stays there until the handler itself, a timeout or an administrator advances it.
func (c *converter) hold(s *step, e *element, mayAdvanceItself bool) []*step {
	const key = "PROCESS_AUTO_ADVANCE"
	timed := hasTimeout(e) || waitsForAbsoluteTime(e)
	byAdobe := waitsForAbsoluteTime(e) || timed && isAdobes(e.get("timeoutHandler"), autoAdvancer)
	if flag(e.meta, key) || !byAdobe && (mayAdvanceItself || !timed && e.get(key) == "") {
		if !byAdobe {
			c.limit(s, e)
		}
		return []*step{s}
	}
	held := &step{Title: strings.TrimSpace("Continue after " + s.Title), Participant: administrators}
	c.limit(held, e)
	switch {
	case held.Timeout != nil && c.versioned:
		held.delay = wait{Until: fromNow(held.Timeout.After), Pin: true}
	case held.Timeout != nil:
		held.delay = held.Timeout.After
	case held.delay == nil:
		c.note(s.Title, "does not advance by itself, so a task for %s follows it", administrators)
	}
	return []*step{s, held}
}

// settleTimeouts decides what each advancing timeout does, now that the step after it is known.
func (c *converter) settleTimeouts(steps []*step) (settled []*step) {
	for i, s := range steps {
		settled = append(settled, s)
		var ways []*branch
		if i+1 < len(steps) {
			ways = steps[i+1].Or
		}
		switch {
		case s.delay == nil && (s.Timeout == nil || !s.Timeout.advances):
		case len(ways) > 1:
			c.advanceAmong(s, ways)
		case s.delay != nil:
			*s = step{Title: s.Title, Stage: s.Stage, Wait: s.delay}
			for _, only := range ways {
				only.Title, only.Route = cmp.Or(only.Title, only.Route), "" // nobody is left to pick it
			}
		case len(ways) == 1 && ways[0].isRoute():
			c.advanceAlong(s, ways[0].Route)
		default:
			c.advanceAlong(s, "Continue")
			settled = append(settled, &step{Or: []*branch{{Route: s.Timeout.Route}}})
		}
	}
	return settled
}

func (c *converter) advanceAlong(s *step, route string) {
	s.Timeout.Route = route
	c.note(s.Title, "takes the route %q by itself after %s", route, s.Timeout.After)
}

func (c *converter) advanceAmong(s *step, ways []*branch) {
	flagged := slices.IndexFunc(ways, func(b *branch) bool { return b.flagged })
	switch {
	case flagged < 0:
		s.Timeout = nil
		c.note(s.Title, "stays open after its timeout, as in AEM, since the split after it has no default route")
	case s.Timeout == nil || !ways[flagged].isRoute():
		s.Timeout = nil
		c.shortfall(s.Title, "stays open after its timeout, where AEM would take the default route")
	default:
		c.advanceAlong(s, ways[flagged].Route)
	}
}
