package model

import (
	"maps"
	"regexp"
	"slices"

	"github.com/wftui/wftui/core/workflow/step"
)

// Variables says which variables make a difference to a model.
type Variables struct {
	Names []string // that it declares or reads, sorted
	Open  bool     // it may read others, as a plugin's step can
}

// Takes reports whether setting a variable can have any effect.
func (v Variables) Takes(name string) bool { return v.Open || slices.Contains(v.Names, name) }

// inboxVariables are read by the inbox and by reminders, whatever the model.
var inboxVariables = []string{"priority", "urgency", "requestReference"}

// codeWord finds what could name a variable in a script: a quoted text, or a member.
var codeWord = regexp.MustCompile(`"([^"\n]+)"|'([^'\n]+)'|\.([\pL_][\pL\pN_]*)`)

// variableUses collects the variables that a model's code reads, as it is parsed.
type variableUses struct {
	names []string
	open  bool
}

func (u *variableUses) noteExpression(e *Expression) {
	u.names = append(u.names, e.vars.keys...)
	u.open = u.open || e.vars.mentions > len(e.vars.keys)
}

func (u *variableUses) noteScript(source string) {
	for _, word := range codeWord.FindAllStringSubmatch(source, -1) {
		u.names = append(u.names, word[1]+word[2]+word[3])
	}
}

// UsedVariables returns those of the model, and of the models that it contains. readsAny says whether a
// handler may read variables that its arguments do not name.
func (m *Model) UsedVariables(children Children, readsAny func(kind step.Kind, handler string) bool) Variables {
	used := Variables{Names: slices.Clone(inboxVariables)}
	for family, i := []*Model{m}, 0; i < len(family); i++ {
		member := family[i]
		used.Names = slices.Concat(used.Names, member.Inputs, slices.Collect(maps.Keys(member.Variables)), member.uses.names)
		used.Open = used.Open || member.uses.open || slices.ContainsFunc(member.references, func(ref reference) bool {
			return ref.isHandler() && readsAny(step.Kind(ref.to), ref.name)
		})
		for _, s := range member.all {
			used.Names = append(used.Names, s.ownVariables()...)
			if s.Kind != Container {
				continue
			}
			if child := children(s.Child); child != nil && !slices.Contains(family, child) {
				family = append(family, child)
			}
		}
	}
	slices.Sort(used.Names)
	used.Names = slices.Compact(used.Names)
	return used
}

// ownVariables returns those that a step's form shows, or that the expression in its arguments names.
func (s *Step) ownVariables() (names []string) {
	for _, field := range s.Task.Form {
		names = append(names, field.Name)
	}
	if s.Handler == "require" {
		for _, use := range variableUse.FindAllSubmatch(s.Args.Written, -1) {
			names = append(names, string(use[1]))
		}
	}
	return names
}
