package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/step"
)

// Catalog says what exists in a workspace. What a nil field covers is not checked.
type Catalog struct {
	Handlers     step.Registry
	HasHandler   func(kind step.Kind, name string) bool // here or on another server, whose arguments go unchecked
	HasPrincipal func(name string) bool
	HasModel     func(name string) bool
	HasSecret    func(name string) bool
	Models       Children
}

// referenceKind is the sort of thing that a model names outside itself.
type referenceKind string

const (
	toRule                    = referenceKind(step.KindRule)
	toPrincipal referenceKind = "user or group"
	toModel     referenceKind = "model"
	toSecret    referenceKind = "secret"
)

// reference is one place where a model names something outside itself.
type reference struct {
	to         referenceKind
	name       string
	line       int
	step       *Step // for a step or a chooser
	args       Args  // for a handler
	argsLine   int
	unreadable bool // the args could not be read, which has been reported
}

func (ref reference) isHandler() bool {
	return ref.to != toPrincipal && ref.to != toModel && ref.to != toSecret
}

func (r *reader) refer(to referenceKind, name string, line int) {
	r.model.references = append(r.model.references, reference{to: to, name: name, line: line})
}

// Examine is Parse for a new text, which it also compares with a workspace, whatever other mistakes
// it has. What does not exist yet is a warning, since it can be added before it is needed. Arguments
// that an installed handler refuses are an error, but leave the model readable.
func Examine(ctx context.Context, source []byte, catalog Catalog) (*Model, Problems) {
	var r reader
	parsed := r.read(source)
	for _, ref := range r.model.references {
		switch {
		case ref.name == "" || r.failed && r.full():
		case ref.isHandler() && catalog.Handlers != nil:
			checkHandler(ctx, ref, catalog, &r.report)
		case ref.to == toPrincipal && catalog.HasPrincipal != nil && !catalog.HasPrincipal(ref.name):
			r.warn(ref.line, "add it with `wftui user add` or `wftui group add`", "there is no user or group %q", ref.name)
		case ref.to == toModel && catalog.HasModel != nil && !catalog.HasModel(ref.name):
			r.warn(ref.line, "add it with `wftui model sync`", "there is no model %q", ref.name)
		case ref.to == toSecret && catalog.HasSecret != nil && !catalog.HasSecret(ref.name):
			r.warn(ref.line, "add it under `secrets` in wftui.yaml", "there is no secret %q", ref.name)
		}
	}
	if parsed != nil {
		parsed.checkRefusals(catalog.Models, &r.report)
		parsed.checkTimeoutsAgainstChecks(&r.report)
	}
	return parsed, r.sorted()
}

// handlerKeys says how a model names each kind of handler.
var handlerKeys = []struct {
	kind       step.Kind
	key, where string
}{
	{step.KindStep, "process", ""},
	{step.KindChooser, "chooser", ""},
	{step.KindRule, "rule", " in a branch of an `or`, or beside a `goto`"},
}

func checkHandler(ctx context.Context, ref reference, catalog Catalog, r *report) {
	kind := step.Kind(ref.to)
	handler, installed := catalog.Handlers.Lookup(kind, ref.name)
	if installed {
		if ref.unreadable {
			return
		}
		if err := handler.CheckArgs(ctx, ref.args.Written); err != nil {
			r.fail(cmp.Or(ref.argsLine, ref.line), "", "the %s %q refuses its arguments: %s", kind, ref.name, text.Clauses(err.Error()))
		}
		return
	}
	if catalog.HasHandler != nil && catalog.HasHandler(kind, ref.name) {
		return
	}
	for _, other := range handlerKeys {
		if _, installed := catalog.Handlers.Lookup(other.kind, ref.name); installed {
			r.warn(ref.line, fmt.Sprintf("write `%s: %s`%s", other.key, ref.name, other.where), "%q is a %s, not a %s", ref.name, other.kind, kind)
			return
		}
	}
	var names []string
	for _, info := range catalog.Handlers.All() {
		if info.Kind == kind {
			names = append(names, info.Name)
		}
	}
	r.warn(ref.line, r.closestOr(ref.name, names, "add its plugin with `wftui plugin install`"),
		"the %s %q is not installed", kind, ref.name)
}

// Missing returns the sorted names of the steps, choosers and rules that are not installed.
func (m *Model) Missing(installed func(kind step.Kind, name string) bool) []string {
	var missing []string
	for _, ref := range m.references {
		if ref.isHandler() && !installed(step.Kind(ref.to), ref.name) {
			missing = append(missing, ref.name)
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}
