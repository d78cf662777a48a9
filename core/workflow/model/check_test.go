package model_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

// activateOnly is a registry with one step, which takes no arguments.
type activateOnly struct{ step.Handler }

func (activateOnly) Info() step.Info    { return step.Info{Kind: step.KindStep, Name: "activate"} }
func (a activateOnly) All() []step.Info { return []step.Info{a.Info()} }

func (a activateOnly) Lookup(kind step.Kind, name string) (step.Handler, bool) {
	return a, kind == a.Info().Kind && name == a.Info().Name
}

func (activateOnly) CheckArgs(_ context.Context, args data.Value) error {
	if !args.IsNull() {
		return errors.New("it takes none")
	}
	return nil
}

func TestCheckAgainstAWorkspace(t *testing.T) {
	source := withSteps(`- participant: editors
  timeout: {after: 1d, notify: leads}
- participant: $initiator
- process: activat
- chooser: activate
- or: [{rule: ready}, {rule: ready}]
- container: other
- process: activate
  args: now
`)
	m, problems := model.Examine(t.Context(), []byte(source), model.Catalog{
		Handlers:     activateOnly{},
		HasPrincipal: func(name string) bool { return name == "editors" },
		HasModel:     func(string) bool { return false },
	})
	warnings := slices.DeleteFunc(slices.Clone(problems), func(p model.Problem) bool { return !p.Warning })
	var lines []string
	for _, p := range warnings {
		lines = append(lines, p.String())
	}
	expect(t, "warnings", lines, []string{
		"line 4: there is no user or group \"leads\"; add it with `wftui user add` or `wftui group add`",
		`line 6: the step "activat" is not installed; did you mean "activate"?`,
		"line 7: \"activate\" is a step, not a chooser; write `process: activate`",
		"line 8: the rule \"ready\" is not installed; add its plugin with `wftui plugin install`",
		"line 9: there is no model \"other\"; add it with `wftui model sync`",
	})
	expect(t, "warnings are no error", warnings.Err(), nil)
	expectError(t, "arguments", problems.Err(), `line 11: the step "activate" refuses its arguments: it takes none`)
	expect(t, "missing", m.Missing(func(kind step.Kind, name string) bool { return kind == step.KindStep && name == "activate" }), []string{"activat", "activate", "ready"})
}

func TestArgumentsAreCheckedBesideOtherMistakes(t *testing.T) {
	m, problems := model.Examine(t.Context(), []byte(withSteps(`- participant: $initator
- {process: activate, args: now}
- {process: activate, args: [now]}
- process:
`)), model.Catalog{Handlers: activateOnly{}})
	var lines []int
	for _, p := range problems {
		lines = append(lines, p.Line)
	}
	expect(t, "one problem for each mistake", lines, []int{3, 4, 5, 6})
	expect(t, "no model", m == nil, true)
}

func TestACapitalMIsRefused(t *testing.T) {
	source := withSteps("- wait: 3M\n")
	_, problems := model.Examine(t.Context(), []byte(source), model.Catalog{})
	expectError(t, "a wait", problems.Err(), "minutes or months")
}
