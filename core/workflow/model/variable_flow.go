package model

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/data"
)

// ChoosesByContent reports whether the payload can decide at a step which way the flow goes: through a
// condition, a plugin that picks a route, or a variable that the step copies from it for a later choice.
func (m *Model) ChoosesByContent(s *Step) bool {
	picksRoute := s.Kind == Process && s.Effects.Has(MayPublish) && len(s.Task.Routes) > 0
	return s.ReadsContent() || picksRoute || slices.ContainsFunc(m.variablesFromContent(s), m.branchesOn)
}

// variablesFromContent names what a step sets if it reads the payload, and what other steps make from that.
func (m *Model) variablesFromContent(s *Step) []string {
	if !slices.ContainsFunc(s.Args.interpolations, interpolation.readsContent) {
		return nil
	}
	names, followed := s.variablesSet(), map[*Step]bool{s: true}
	for i := 0; i < len(names); i++ { // the loop adds names
		for _, other := range m.all {
			if !followed[other] && other.Args.Reads(names[i]) {
				names, followed[other] = append(names, other.variablesSet()...), true
			}
		}
	}
	return names
}

// variablesSet names what a set-variables step sets, if its arguments hold a ${…}.
func (s *Step) variablesSet() []string {
	if s.Handler != "set-variables" {
		return nil
	}
	var set data.Map
	_ = json.Unmarshal(s.Args.Written, &set) // arguments with ${…} are always a map
	return slices.Collect(maps.Keys(set))
}

// branchesOn reports whether a variable has a say in a condition, or in who reviews.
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
		picksReviewer := s.Task.Approval && s.AssignedBy.reads(variable)
		return picksReviewer || reads(s.Requirement) || reads(s.Condition) || slices.ContainsFunc(s.Branches, func(b *Branch) bool { return reads(b.Condition) })
	})
}

// UsesInputs reports whether a built-in step's arguments can hold values that the starter has given.
func (m *Model) UsesInputs(s *Step) bool {
	return !s.Effects.Has(MayPublish) && slices.ContainsFunc(m.Inputs, s.Args.Reads)
}

// Reads reports whether the arguments can hold a variable's value.
func (a Args) Reads(variable string) bool {
	return slices.ContainsFunc(a.interpolations, func(text interpolation) bool { return text.reads(variable) })
}

func (t *Template) reads(variable string) bool {
	return t != nil && slices.ContainsFunc(t.parts, func(p part) bool { return p.expression != nil && p.expression.vars.reads(variable) })
}

func (u usage) reads(key string) bool {
	return u.mentions > len(u.keys) || slices.Contains(u.keys, key)
}
