package model

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/data"
)

// ChoosesByContent reports whether the payload can decide at a step which way the flow goes: through a
// condition, or a plugin that picks a route.
func (s *Step) ChoosesByContent() bool { return s.ReadsContent() || s.pluginPicksRoute() }

// CopiesContent reports whether the variables that a step sets can come from the payload.
func (s *Step) CopiesContent() bool {
	return s.Kind == Process && s.isPlugin() || slices.ContainsFunc(s.Args.interpolations, interpolation.readsContent)
}

func (s *Step) isPlugin() bool { return s.Effects.Has(MayPublish) }

func (s *Step) pluginPicksRoute() bool {
	return s.Kind == Process && s.isPlugin() && len(s.Task.Routes) > 0
}

// Reads reports whether a step can read a variable. A plugin is sent them all.
func (s *Step) Reads(variable string) bool { return s.isPlugin() || s.Args.Reads(variable) }

// BranchOn reports whether any of some variables, or one that is made from them, has a say in a condition or in who
// reviews. Containers share their variables, so it looks at some models and at all that those contain.
func BranchOn(variables []string, models []*Model, children Children) bool {
	var steps []*Step
	for _, m := range withContained(models, children) {
		steps = append(steps, m.all...)
	}
	variables, followed := slices.Clone(variables), map[*Step]bool{}
	for i := 0; i < len(variables); i++ { // the loop adds variables
		for _, s := range steps {
			if s.branchesOn(variables[i]) {
				return true
			}
			if !followed[s] && s.Args.Reads(variables[i]) {
				variables, followed[s] = append(variables, s.variablesSet()...), true
			}
		}
	}
	return false
}

func withContained(models []*Model, children Children) []*Model {
	models = slices.Clone(models)
	for i := 0; i < len(models) && children != nil; i++ { // the loop adds models
		for _, id := range models[i].contains {
			child := children(id)
			if child != nil && !slices.ContainsFunc(models, func(m *Model) bool { return m.ID == id }) {
				models = append(models, child)
			}
		}
	}
	return models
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

// DependsOnVariables reports whether any variable can decide at a step which way the flow goes, who reviews,
// or how long it waits.
func (s *Step) DependsOnVariables() bool {
	reads := func(c *Condition) bool { return c != nil && (c.When == nil || c.When.readsVariables()) }
	picksReviewer := s.Task.Approval && s.ComputesAssignee()
	return picksReviewer || s.pluginPicksRoute() || s.Handler == "require" || s.Until.readsVariables() || reads(s.Condition) ||
		slices.ContainsFunc(s.Branches, func(b *Branch) bool { return reads(b.Condition) })
}

func (e *Expression) readsVariables() bool { return e != nil && e.vars.mentions > 0 }

func (s *Step) branchesOn(variable string) bool {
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
	picksReviewer := s.Task.Approval && s.AssignedBy.reads(variable)
	return picksReviewer || s.pluginPicksRoute() || reads(s.Requirement) || reads(s.Condition) ||
		slices.ContainsFunc(s.Branches, func(b *Branch) bool { return reads(b.Condition) })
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
