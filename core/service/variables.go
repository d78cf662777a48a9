package service

import (
	"maps"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// variablesOf returns those of an instance's variables that the caller may see. Whatever shows,
// searches or sorts by variables takes them from here.
func (in *view) variablesOf(instance *flow.Instance) data.Map {
	if len(instance.Variables) == 0 {
		return data.Map{}
	} else if in.user.Admin {
		return instance.Variables
	}
	visible := maps.Clone(instance.Variables)
	// Containers hand variables down and up again, so the secrets of those models count too.
	outermost := instance
	for outermost.Parent != 0 {
		parent := engine.Get(in.r, outermost.Parent)
		if parent == nil {
			break
		}
		outermost = parent
	}
	for family := []*flow.Instance{outermost}; len(family) > 0; family = family[1:] {
		version := in.versionOf(family[0])
		maps.DeleteFunc(visible, func(name string, value data.Value) bool { return version == nil || version.IsSecret(name, value) })
		for _, id := range family[0].Children {
			if child := engine.Get(in.r, id); child != nil {
				family = append(family, child)
			}
		}
	}
	return visible
}
