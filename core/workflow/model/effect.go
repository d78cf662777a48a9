package model

import (
	"regexp"
	"slices"
)

// Effects is a set of the things that steps do, as far as publishing is concerned.
type Effects uint8

// The effects.
const (
	Publishes Effects = 1 << iota
	TakesReferences
	Withdraws
	Deletes
	Reviews    // it is an approval task
	Waits      // for a time
	MayPublish // a plugin's step, of which the model cannot tell
)

// Has reports whether any of some effects is in the set.
func (e Effects) Has(some Effects) bool { return e&some != 0 }

// builtinEffects lists the built-in steps. Any other may publish.
var builtinEffects = map[string]Effects{
	"activate": Publishes, "deactivate": Withdraws, "delete": Deletes,
	"noop": 0, "set": 0, "set-variables": 0, "require": 0, "version": 0, "language-copy": 0, "http": 0, "email": 0, "replace": 0, "move": 0,
}

var wordPattern = regexp.MustCompile(`[\w-]+`)

// ownEffects leaves out what a container's model does.
func (s *Step) ownEffects() Effects {
	switch {
	case s.Task.Approval:
		return Reviews
	case s.Kind == Wait:
		return Waits
	case s.Kind != Process && s.Kind != External:
		return 0
	case s.Assets:
		return Publishes | TakesReferences
	}
	effects, builtin := builtinEffects[s.Handler]
	if builtin {
		return effects
	}
	if s.Handler == "call-steps" {
		words := wordPattern.FindAllString(string(s.Args.Written), -1)
		for _, word := range words {
			effects |= builtinEffects[word]
		}
		if effects.Has(Publishes) && slices.Contains(words, "assets") {
			effects |= TakesReferences
		}
	}
	return effects | MayPublish
}

// Children finds the model that a container step runs. It returns nil if there is none.
type Children func(id string) *Model

// Effects returns all that the model and those which it contains can do.
func (m *Model) Effects(children Children) Effects {
	if m.contains == nil || children == nil {
		return m.effects
	}
	all, seen := m.effects, map[string]bool{}
	for ids := slices.Clone(m.contains); len(ids) > 0; ids = ids[1:] {
		if seen[ids[0]] {
			continue
		}
		seen[ids[0]] = true
		if child := children(ids[0]); child != nil {
			all, ids = all|child.effects, append(ids, child.contains...)
		}
	}
	return all
}

// Search visits each step that the flow can reach from some steps, those included, and goes on past
// one if visit says so. It enters containers. A nil step stands for the model's end, and Search
// reports whether that can be reached.
func Search(from []*Step, children Children, visit func(*Step) (goOn bool)) (ends bool) {
	return (&search{children: children, visit: visit, ends: map[string]bool{}}).from(from)
}

type search struct {
	children Children
	visit    func(*Step) bool
	ends     map[string]bool // of the contained models that have been entered
}

func (s *search) from(steps []*Step) (ends bool) {
	seen := map[*Step]bool{}
	for queue := slices.Clone(steps); len(queue) > 0; queue = queue[1:] {
		step := queue[0]
		if step == nil {
			ends = true
		} else if !seen[step] {
			seen[step] = true
			if s.visit(step) && s.passes(step) {
				queue = append(queue, step.Successors()...)
			}
		}
	}
	return ends
}

// passes reports whether the flow can come out of a container. It can out of any other step.
func (s *search) passes(step *Step) bool {
	if step.Kind != Container || s.children == nil {
		return true
	}
	if _, entered := s.ends[step.Child]; !entered {
		s.ends[step.Child] = true
		if child := s.children(step.Child); child != nil {
			s.ends[step.Child] = s.from(child.Steps[:1])
		}
	}
	return s.ends[step.Child]
}

// Successors returns the steps that can come next. Nil among them is the model's end.
func (s *Step) Successors() []*Step {
	switch {
	case s.Kind == Goto && s.Condition == nil:
		return []*Step{s.Target}
	case s.Kind == Goto:
		return []*Step{s.Target, s.after()}
	case s.OnError != nil && s.OnError.Target != nil:
		return []*Step{s.after(), s.OnError.Target}
	case len(s.Branches) == 0:
		return []*Step{s.after()}
	}
	var first []*Step
	for _, branch := range s.Branches {
		first = append(first, branch.first())
	}
	return first
}

// after returns the step that follows s and all inside it, or nil at the model's end.
func (s *Step) after() *Step {
	for s.Next == nil && s.Branch != nil {
		s = s.Branch.Split
	}
	return s.Next
}

func (b *Branch) first() *Step {
	if len(b.Steps) == 0 {
		return b.Split.after()
	}
	return b.Steps[0]
}

func (s *Step) holds(inner *Step) bool { return s.Order < inner.Order && inner.Order <= s.Last }

// MayPublish reports whether the model publishes, or has a plugin's step or a container, which might.
func (m *Model) MayPublish() bool { return m.contains != nil || m.effects.Has(Publishes|MayPublish) }

// MayConcernOthers reports whether an instance can hold a page in review, or have a schedule for it.
func (m *Model) MayConcernOthers() bool {
	return m.contains != nil || m.effects.Has(Publishes|Withdraws) && m.effects.Has(Reviews|Waits)
}

// ReadsContent reports whether one of the step's conditions can depend on the payload's content or path.
func (s *Step) ReadsContent() bool {
	opaqueCheck := s.Handler == "require" && (s.OnError != nil || s.Requirement == nil)
	return opaqueCheck || s.Requirement.ReadsContent() || s.Condition.ReadsContent() || slices.ContainsFunc(s.Branches, func(b *Branch) bool { return b.Condition.ReadsContent() })
}
