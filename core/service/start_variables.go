package service

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

// usedVariables returns the variables that make a difference to a model.
func (in *view) usedVariables(version *catalog.Version) model.Variables {
	return version.UsedVariables(in.engine.Models.Children(in.r), func(kind step.Kind, name string) bool {
		handler, here := in.Handlers.Lookup(kind, name)
		return !here || handler.Info().ReadsVariables()
	})
}

// variableCheck returns a function that says why the caller cannot start a model with some variables. One that has
// no effect is refused, since whoever gives a time or a reviewer counts on it.
func (in *view) variableCheck(version *catalog.Version) func(data.Map) error {
	used := sync.OnceValue(func() model.Variables { return in.usedVariables(version) })
	return func(variables data.Map) error {
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			switch {
			case slices.Contains(version.Inputs, name):
			case !in.user.Admin:
				return fault.Denied.New("%q is not an input of the model %s, so only administrators may set it; its inputs are %v", name, version.ID, version.Inputs)
			case !used().Takes(name):
				return fault.Invalid.New("the model %s neither declares nor reads the variable %.100q%s", version.ID, name, suggestVariable(name, version, used()))
			}
		}
		parsed, err := version.ParseInputs(variables)
		if err != nil {
			return err
		}
		return model.CheckTimes(parsed, in.now, []*model.Model{version.Model}, in.engine.Models.Children(in.r))
	}
}

func suggestVariable(name string, version *catalog.Version, used model.Variables) string {
	if suggestion := text.DidYouMean(name, used.Names); suggestion != "" {
		return suggestion
	}
	if len(version.Inputs) == 0 {
		return "; list it under the model's `inputs` to keep it with the instance"
	}
	return "; its inputs are " + strings.Join(version.Inputs, ", ")
}
