package plugin

import (
	"context"
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

// Pair is one call, as the installed version and a candidate would serve it.
type Pair struct {
	model.Call
	Old, New step.Handler
}

// Pairs returns what a dry run of an upgrade compares: each part that both versions have, with each of
// the arguments that models give it, or else with none. It also says what cannot be compared, and why.
func Pairs(ctx context.Context, uses []Use, installed step.Registry, candidate Candidate) (pairs []Pair, omitted []string) {
	for _, part := range candidate.Status().Parts {
		before, had := installed.Lookup(part.Kind, part.Name)
		after, _ := candidate.Lookup(part.Kind, part.Name)
		calls := distinctCalls(uses, after, candidate)
		var reason string
		switch {
		case !had:
			reason = "it is new"
		case part.Outside || before.Info().Outside || slices.ContainsFunc(calls, func(call model.Call) bool { return call.External }):
			reason = "it acts on other systems"
		case calls == nil && before.CheckArgs(ctx, nil) != nil:
			reason = "it needs arguments, and no model gives it any"
		case calls == nil:
			calls = []model.Call{{Kind: part.Kind, Name: part.Name}}
		}
		if reason != "" {
			omitted = append(omitted, fmt.Sprintf("the %s %s was not compared, since %s", part.Kind, part.Name, reason))
			continue
		}
		for _, call := range calls {
			pairs = append(pairs, Pair{Call: call, Old: before, New: after})
		}
	}
	return pairs, omitted
}

func distinctCalls(uses []Use, handler step.Handler, candidate Candidate) (calls []model.Call) {
	for _, use := range uses {
		used, _ := candidate.Lookup(use.Kind, use.Name) // which may be an alias
		isSame := func(call model.Call) bool {
			return slices.Equal(call.Args.Written, use.Args.Written) && call.RunAs == use.RunAs && call.External == use.External
		}
		if used == handler && !slices.ContainsFunc(calls, isSame) {
			calls = append(calls, use.Call)
		}
	}
	return calls
}
