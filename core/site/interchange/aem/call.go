package aem

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/text"
)

const argumentsKey = "PROCESS_ARGS"

// engineKeys are the metadata that AEM's engine reads. The rest is for the handler.
var engineKeys = []string{
	string(process), string(externalProcess), string(participant), string(dynamicParticipant), string(container),
	"PROCESS_AUTO_ADVANCE", "PROCESS_PERSIST_ANONYMOUS_WORKITEM", "DO_NOTIFY", "DIALOG_PATH",
	"timeoutHandler", "timeoutMillis", "workflowStage", "period", "timeout", "advanceOnTimeout",
}

// call converts a process step.
func (c *converter) call(s *step, e *element) []*step {
	ours, isStock := stock[stockName(e)]
	switch {
	case e.calls == projectTaskHandler:
		return c.projectTask(s, e)
	case isAdobes(e.calls, "GotoProcess"):
		s.Condition = c.condition(s.Title, cmp.Or(e.get("script"), e.get("scriptPath"), e.get("expression"), e.get("rule")))
		c.jumps = append(c.jumps, jump{s, e.target})
		return []*step{s}
	case isAdobes(e.calls, absoluteAdvancer):
		c.awaitAbsoluteTime(s)
		return []*step{s}
	case e.calls == "":
		c.unfinished(s, "handler")
	case e.calls == setVariableHandler:
		c.setVariables(s, e)
	case ours.needless != "":
		c.idle(s, ours.needless)
	case c.previewing && (ours.step == "activate" || ours.step == "deactivate"):
		c.idle(s, "acts on AEM's preview tier, and here it would reach the live site")
	case isStock:
		if s.Process = ours.step; arguments(e) != nil && ours.step != noop {
			c.note(s.Title, "runs as %s, without its arguments", ours.step)
		}
	case e.kind == externalProcess:
		s.External, s.Args, s.Poll = e.calls, arguments(e), seconds(e.get("period"))
		if after := seconds(e.get("timeout")); after != "" {
			s.Timeout = &timeout{After: after, advances: flag(e.meta, "advanceOnTimeout"), Fail: !flag(e.meta, "advanceOnTimeout")}
		}
	default:
		s.Process, s.Args = e.calls, arguments(e)
	}
	if waitsForAbsoluteTime(e) && !flag(e.meta, "PROCESS_AUTO_ADVANCE") {
		waiting := &step{}
		c.awaitAbsoluteTime(waiting)
		return []*step{s, waiting}
	}
	c.limit(s, e)
	return []*step{s}
}

// arguments returns AEM's one string, or a map if the step has further settings, or nil.
func arguments(e *element) any {
	if e.meta == nil {
		return nil
	}
	settings := map[string]any{}
	for name, value := range e.meta.Props {
		items := values(e.meta, name)
		if len(items) == 0 || strings.Contains(name, ":") || slices.Contains(engineKeys, name) {
			continue
		}
		for i := range items {
			items[i] = literal(items[i])
		}
		if settings[name] = items; !value.List {
			settings[name] = items[0]
		}
	}
	switch {
	case len(settings) == 0:
		return nil
	case len(settings) == 1 && settings[argumentsKey] != nil:
		return e.get(argumentsKey)
	}
	return settings
}

// literal keeps a string in a map of arguments from being evaluated.
func literal(s string) string { return strings.ReplaceAll(s, "${", "$${") }

// seconds writes a number of seconds as a duration of at least one. It is "" for anything else.
func seconds(number string) string {
	n, err := strconv.ParseUint(number, 10, 32)
	if err != nil {
		return ""
	}
	return text.FormatDuration(time.Duration(max(n, 1)) * time.Second)
}
