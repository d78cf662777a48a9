package aem

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/model"
)

// converter writes one definition as a file.
type converter struct {
	library
	file       file
	notes      []string
	empty      []string
	shortfalls []string
	agent      agent             // that the steps so far have chosen
	versioned  bool              // one of them has made a version, which is what AEM then publishes
	types      map[string]string // the Java type of each variable
	byKey      map[string]*step
	jumps      []jump
}

// jump is a goto whose target may not have been converted yet.
type jump struct {
	from   *step
	target string
}

func newConverter(id string, d definition, from library) *converter {
	c := &converter{library: from, byKey: map[string]*step{}, file: file{
		ID: id, Title: d.title, Transient: flag(d.settings, "transient"),
		Stages: slices.Concat(list(d.settings, "workflowStages"), list(d.settings, "cq:workflowStages"), list(d.settings, "stages")),
	}}
	if d.description != "No Description" {
		c.file.Description = d.description
	}
	c.declare(d.variables)
	c.file.Steps = c.steps(d.elements)
	if id == UpdateAsset {
		c.completeAssetProcessing()
	}
	if len(c.file.Steps) == 0 || slices.ContainsFunc(c.jumps, func(j jump) bool { return j.target == endKey }) {
		c.byKey[endKey] = &step{Title: "End", Process: noop}
		c.file.Steps = append(c.file.Steps, c.byKey[endKey])
	}
	c.resolveJumps()
	return c
}

// note says how a step will not do what it did in AEM.
func (c *converter) note(title, format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf("the step %q ", title)+fmt.Sprintf(format, args...))
}

// shortfall is a note on a step whose meaning is lost, so that it fails or waits instead.
func (c *converter) shortfall(title, format string, args ...any) {
	c.note(title, format, args...)
	c.shortfalls = append(c.shortfalls, c.notes[len(c.notes)-1])
}

// branches converts the arms of a split. After it, the replication agent is known only if none has changed it.
func (c *converter) branches(arms []*arm) (converted [][]*step) {
	before, after := c.agent, c.agent
	for _, a := range arms {
		c.agent = before
		converted = append(converted, c.steps(a.elements))
		if c.agent != before {
			after = unknownAgent
		}
	}
	c.agent = after
	return converted
}

func (c *converter) steps(elements []*element) (steps []*step) {
	var previous *step
	for _, e := range elements {
		made := c.element(e, previous)
		c.byKey[e.key] = made[0]
		if e.get("workflowStage") != "" {
			made[0].Stage = c.stage(e.get("workflowStage"))
		}
		steps, previous = append(steps, made...), made[len(made)-1]
	}
	return placeSaves(c.settleTimeouts(c.raceTimeouts(steps)))
}

// element returns at least one step.
func (c *converter) element(e *element, previous *step) []*step {
	s := &step{Title: e.title}
	switch e.kind {
	case orSplit:
		return c.alternatives(e, previous)
	case andSplit:
		for i, steps := range c.branches(e.arms) {
			s.And = append(s.And, &branch{Title: e.arms[i].name, Steps: steps})
		}
	case edge:
		c.jumps = append(c.jumps, jump{s, e.target})
	case participant, dynamicParticipant:
		c.task(s, e)
	case container:
		s.Container = modelID(e.calls)
		if s.Container == "" {
			c.unfinished(s, "model")
		}
		return c.hold(s, e, true)
	case process, externalProcess:
		return c.call(s, e)
	default:
		s.Process, s.Args = cmp.Or(string(e.kind), "UNTYPED"), arguments(e)
		c.note(s.Title, "is of an unknown type, so it calls a handler named %s", s.Process)
	}
	return []*step{s}
}

// idle keeps a step that has nothing to do, so that it still shows in the history.
func (c *converter) idle(s *step, reason string) {
	s.Process = noop
	c.note(s.Title, "does nothing: it %s", reason)
}

// unfinished keeps a step that was never set up, and so did nothing in AEM either. Its title says so,
// or the history would tell of work that was not done.
func (c *converter) unfinished(s *step, lacks string) {
	c.idle(s, "names no "+lacks)
	s.Title = strings.TrimSpace(s.Title + " (no " + lacks + ")")
	c.empty = append(c.empty, s.Title)
}

func (c *converter) stage(name string) string {
	if len(c.file.Stages) > 0 && !slices.Contains(c.file.Stages, name) {
		c.file.Stages = append(c.file.Stages, name)
	}
	return name
}

func (c *converter) resolveJumps() {
	ids := names{}
	for _, j := range c.jumps {
		target := c.byKey[j.target]
		if target == nil || j.target == "" {
			*j.from = step{ID: j.from.ID, Title: j.from.Title, Process: gotoHandler}
			c.note(j.from.Title, "jumps to %q, which is not in the model; write it as a goto", j.target)
			continue
		}
		if target.ID == "" {
			target.ID = ids.claim(cmp.Or(model.Slug(target.Title), "step"), "-")
		}
		j.from.Goto = target.ID
	}
}

// model writes the file, with the notes on top, and checks it like any other.
func (c *converter) model() (*Model, error) {
	body, err := yaml.Dump(c.file, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	if err != nil {
		return nil, err
	}
	var written strings.Builder
	written.WriteString("# Converted from AEM. Only administrators can start it until it lists `starters`.\n")
	for _, note := range c.notes {
		fmt.Fprintf(&written, "# Note: %s.\n", text.Line(note))
	}
	written.Write(body)
	parsed, problems := model.Parse([]byte(written.String()))
	if parsed == nil { // its lines are those of a file that nobody has seen
		first := problems[slices.IndexFunc(problems, func(p model.Problem) bool { return !p.Warning })]
		return nil, errors.New(first.Message)
	}
	return &Model{Model: parsed, YAML: written.String(), Notes: c.notes, EmptySteps: c.empty, Shortfalls: c.shortfalls}, nil
}

// Renamed returns the same model under another id.
func (m *Model) Renamed(id string) (*Model, error) {
	renamed := *m
	renamed.YAML = strings.Replace(m.YAML, "\nid: "+m.ID+"\n", "\nid: "+id+"\n", 1)
	var err error
	renamed.Model, err = model.Load([]byte(renamed.YAML))
	return &renamed, err
}

// names hands out names that differ in more than letter case.
type names map[string]int

func (n names) claim(base, separator string) string {
	name := base
	for key := strings.ToLower(base); n[strings.ToLower(name)] > 0; {
		n[key]++
		name = fmt.Sprint(base, separator, n[key])
	}
	n[strings.ToLower(name)]++
	return name
}
