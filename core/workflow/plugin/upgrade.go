package plugin

import (
	"context"
	"fmt"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

// Use is one place where a model version that can still run calls a handler.
type Use struct {
	model.Call
	Version int
	Running int // instances of that version which have not ended
}

// Problem is a Use that a candidate cannot serve.
type Problem struct {
	Use
	Cause string
	// Breaks says that the installed version does serve it. Otherwise the model is no worse off than before.
	Breaks bool
}

// Concerning returns the uses of a plugin's parts, in its installed version or in the candidate.
// A step that runs other steps counts as a use of those.
func Concerning(uses []Use, installed step.Registry, candidate Candidate) (concerning []Use) {
	name := candidate.Status().Name
	for _, use := range uses {
		before, had := installed.Lookup(use.Kind, use.Name)
		after, has := candidate.Lookup(use.Kind, use.Name)
		if had && before.Info().Plugin == name || has && after.Info().Plugin == name {
			concerning = append(concerning, use)
		}
		caller, callsOthers := before.(step.Caller)
		if !callsOthers {
			continue
		}
		var inner []Use
		for _, call := range caller.Calls(use.Args.Written) {
			use.Name, use.Args = call.Name, model.Args{Written: call.Args}
			inner = append(inner, use)
		}
		concerning = append(concerning, Concerning(inner, installed, candidate)...)
	}
	return concerning
}

// Problems holds a candidate against uses that are Concerning it.
func Problems(ctx context.Context, uses []Use, installed step.Registry, candidate Candidate) (problems []Problem) {
	for _, use := range uses {
		after, has := candidate.Lookup(use.Kind, use.Name)
		if !has {
			cause := fmt.Sprintf("the %s %s is gone%s", use.Kind, use.Name, text.DidYouMean(use.Name, namesOf(candidate, use.Kind)))
			problems = append(problems, Problem{Use: use, Cause: cause, Breaks: true})
			continue
		}
		refusal := after.CheckArgs(ctx, use.Args.Written)
		if refusal == nil {
			continue
		}
		before, had := installed.Lookup(use.Kind, use.Name)
		problems = append(problems, Problem{
			Use: use, Cause: fmt.Sprintf("the %s %s refuses its arguments: %s", use.Kind, use.Name, text.Clauses(refusal.Error())),
			Breaks: had && fmt.Sprint(before.CheckArgs(ctx, use.Args.Written)) != refusal.Error(),
		})
	}
	return problems
}

func namesOf(candidate Candidate, kind step.Kind) (names []string) {
	for _, part := range candidate.Status().Parts {
		if part.Kind == kind {
			names = append(names, part.Name)
		}
	}
	return names
}
