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
	ours, isStock := counterpartOf(e)
	switch {
	case e.calls == projectTaskHandler:
		return c.projectTask(s, e)
	case isAdobes(e.calls, "GotoProcess"):
		s.Condition, _ = c.condition(s.Title, cmp.Or(e.get("script"), e.get("scriptPath"), e.get("expression"), e.get("rule")))
		c.jumps = append(c.jumps, jump{s, e.target})
		return []*step{s}
	case isAdobes(e.calls, absoluteAdvancer):
		s.Participant, s.delay = administrators, c.absoluteTime(e.get("timeoutMillis"))
		return []*step{s}
	case isAdobes(e.calls, autoAdvancer):
		s.Process = noop
	case e.calls == "":
		c.unfinished(s, "handler")
	case e.calls == setVariableHandler:
		return append(c.setVariables(s, e), c.hold(s, e, false)...)
	case ours.needless != "":
		c.idle(s, ours.needless)
	case ours.step == "activate" || ours.step == "deactivate":
		return append(c.replicate(s, e, ours.step), c.hold(s, e, false)...)
	case isStock:
		c.runAs(s, e, ours.step)
	case e.kind == externalProcess:
		s.External, s.Args, s.Poll = e.calls, arguments(e), seconds(e.get("period"))
		if after := seconds(e.get("timeout")); after != "" {
			s.Timeout = &timeout{After: after, advances: flag(e.meta, "advanceOnTimeout"), Fail: !flag(e.meta, "advanceOnTimeout")}
		}
		return c.hold(s, e, true)
	default:
		s.Process, s.Args = e.calls, arguments(e)
		return c.hold(s, e, true)
	}
	return c.hold(s, e, false)
}

func (c *converter) runAs(s *step, e *element, ours string) {
	s.Process = ours
	c.versioned = c.versioned || ours == "version"
	if arguments(e) != nil && ours != noop {
		c.note(s.Title, "runs as %s, without its arguments", ours)
	}
}

// agent is where AEM's activation sends a page, which the variable agentId decides.
type agent uint8

const (
	liveAgent agent = iota
	previewAgent
	unknownAgent // it depends on the way that an instance takes
)

const agentVariable = "agentId"

// replicate converts an activation or a deactivation, and returns the steps that must come before it.
func (c *converter) replicate(s *step, e *element, ours string) (before []*step) {
	if c.agent == previewAgent || strings.Contains(strings.ToLower(e.get(argumentsKey)), "preview") {
		c.idle(s, "acts on AEM's preview tier, and here it would reach the live site")
		return nil
	}
	c.runAs(s, e, ours)
	if c.agent == liveAgent {
		return nil
	}
	c.shortfall(s.Title, "fails whenever %s is preview, since here it would reach the live site", agentVariable)
	return []*step{{Title: "Not for the preview tier", Process: "require", Args: variable(agentVariable) + ` != "preview"`}}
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
