package model

import (
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
)

// inputs is the data that code runs on, in a form that can be sent to a worker process.
type inputs struct {
	Vars      data.Map
	Props     content.Properties
	Payload   string
	Initiator string
	Now       time.Time
}

func (e *Expression) inputs(scope *Scope) inputs {
	in := inputs{Vars: scope.Variables, Payload: scope.Payload, Initiator: scope.Initiator, Now: scope.Now}
	if e.props.mentions > 0 {
		in.Props = scope.props()
	}
	return in
}

// inputSize is roughly how many bytes of the inputs the expression reads.
func (e *Expression) inputSize(in inputs) int {
	const perValue = 8
	size := len(in.Payload) + len(in.Initiator)
	for name, value := range used(e.vars, in.Vars) {
		size += perValue + len(name) + len(value)
	}
	for name, value := range used(e.props, in.Props) {
		size += perValue + len(name)
		for _, item := range value.Items {
			size += perValue + len(item)
		}
	}
	return size
}

// usage says what an expression reads of `vars` or of `props`. The rest is never decoded, so a huge
// value costs nothing to the expressions that do not name it.
type usage struct {
	mentions int      // of the map
	keys     []string // one for each mention that names a key, as vars.amount does
}

// note counts what one node of an expression does with the map of that name.
func (u *usage) note(node ast.Node, name string) {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if n.Value == name || n.Value == "$env" {
			u.mentions++
		}
	case *ast.MemberNode:
		owner, isName := n.Node.(*ast.IdentifierNode)
		key, isFixed := n.Property.(*ast.StringNode)
		if isName && isFixed && owner.Value == name {
			u.keys = append(u.keys, key.Value)
		}
	}
}

// used visits the entries that may be read, each once.
func used[V any](u usage, all map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		if u.mentions > len(u.keys) {
			maps.All(all)(yield)
			return
		}
		for i, key := range u.keys {
			if value, set := all[key]; set && !slices.Contains(u.keys[:i], key) && !yield(key, value) {
				return
			}
		}
	}
}

func pick[V any](u usage, all map[string]V) map[string]V { return maps.Collect(used(u, all)) }

func decode[V interface{ Native() any }](u usage, all map[string]V) map[string]any {
	if u.mentions == 0 {
		return nil
	}
	decoded := map[string]any{}
	for key, value := range used(u, all) {
		decoded[key] = value.Native()
	}
	return decoded
}
