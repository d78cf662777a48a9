package model

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/data"
)

// ChoosesByContent reports whether the payload can decide at a step which way the flow goes: through a
// condition, a plugin that picks a route, or a variable that the step copies from it for a condition.
func (m *Model) ChoosesByContent(s *Step) bool {
	picksRoute := s.Kind == Process && s.Effects.Has(MayPublish) && len(s.Task.Routes) > 0
	return s.ReadsContent() || picksRoute || slices.ContainsFunc(s.variablesFromContent(), m.branchesOn)
}

// variablesFromContent names what a set-variables step sets, if it reads the payload.
func (s *Step) variablesFromContent() (names []string) {
	if s.Handler != "set-variables" || !slices.ContainsFunc(s.Args.interpolations, interpolation.readsContent) {
		return nil
	}
	var set data.Map
	_ = json.Unmarshal(s.Args.Written, &set) // arguments with ${…} are always a map
	for name := range set {
		names = append(names, name)
	}
	return names
}

func (m *Model) branchesOn(variable string) bool {
	reads := func(c *Condition) bool {
		switch {
		case c == nil:
			return false
		case c.When != nil:
			return c.When.vars.reads(variable)
		default:
			return c.Script == nil || strings.Contains(c.Script.Source, variable) // a rule may read any
		}
	}
	return slices.ContainsFunc(m.all, func(s *Step) bool {
		return reads(s.Requirement) || reads(s.Condition) || slices.ContainsFunc(s.Branches, func(b *Branch) bool { return reads(b.Condition) })
	})
}

// UsesInputs reports whether a built-in step's arguments can hold values that the starter has given.
func (m *Model) UsesInputs(s *Step) bool {
	return !s.Effects.Has(MayPublish) && slices.ContainsFunc(m.Inputs, s.Args.Reads)
}

// Reads reports whether the arguments can hold a variable's value.
func (a Args) Reads(variable string) bool {
	return slices.ContainsFunc(a.interpolations, func(text interpolation) bool {
		return slices.ContainsFunc(text.parts, func(p part) bool { return p.expression != nil && p.expression.vars.reads(variable) })
	})
}

func (u usage) reads(key string) bool {
	return u.mentions > len(u.keys) || slices.Contains(u.keys, key)
}
