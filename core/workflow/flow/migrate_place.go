package flow

import (
	"slices"

	"github.com/wftui/wftui/core/workflow/model"
)

// places are the steps of the new version at which tokens go on, by the tokens' ids.
type places map[int]*model.Step

// place finds each token's step. The token at an `and` follows those in its branches, so the
// split's own id does not matter.
func (g *migration) place() places {
	if len(g.Tokens) == 0 {
		g.block("", "it has no step under way; restart it instead")
	}
	found, occupied := places{}, map[*model.Branch]bool{}
	for _, token := range slices.Backward(g.Tokens) { // branches before their split
		step := found[token.ID]
		if token.Wait != ForBranches {
			step = g.fitting(&token)
		} else if g.firstChild(token.ID) == nil {
			g.block("", "%q waits for branches that are lost; restart it instead", token.Step)
		}
		if step == nil {
			continue
		}
		switch branch := parallelBranch(step); {
		case branch == nil && token.Parent != 0:
			g.block(token.Step, "%q runs in a branch of an `and`, and its counterpart %q does not", token.Step, step.ID)
		case branch == nil:
		case token.Parent == 0:
			g.block(token.Step, "%q would land in a branch of the `and` %q, whose other branches have not begun", token.Step, branch.Split.ID)
		case occupied[branch] || found[token.Parent] != nil && found[token.Parent] != branch.Split:
			g.block(token.Step, "%q and the steps that run beside it are no longer in separate branches of one `and`", token.Step)
		default:
			occupied[branch], found[token.Parent] = true, branch.Split
		}
		found[token.ID] = step
	}
	return found
}

// awaitsByWait says what a step must be able to wait for, if a token is to be at it. That is all that is known of
// a version that is gone.
var awaitsByWait = map[Wait]model.Awaits{
	ForCall:     model.AwaitsCall,
	ForRetry:    model.AwaitsCall,
	ForTask:     model.AwaitsPerson,
	ForTimer:    model.AwaitsTime,
	ForCallback: model.AwaitsCallback,
	ForChild:    model.AwaitsChild,
}

// fitting returns the counterpart of a token's step, or nil after saying why there is none.
func (g *migration) fitting(token *Token) *model.Step {
	step, former := g.counterpart(token.Step), g.former(token.Step)
	awaits, limited := awaitsByWait[token.Wait]
	switch {
	case step == nil:
		g.block(token.Step, "the step %q has no counterpart", token.Step)
	case former != nil && former.Kind != step.Kind && (token.Wait != ForTask || !step.IsTask()):
		g.block(token.Step, "the step %q is a `%s`, and its counterpart %q a `%s`", token.Step, former.Kind, step.ID, step.Kind)
	case limited && (!step.Kind.Info().Awaits.Any(awaits) || (token.Secret != "") != (step.Kind == model.External)):
		g.block(token.Step, "what is under way at %q does not fit the `%s` step %q", token.Step, step.Kind, step.ID)
	case former != nil && token.JobStarted && token.Wait != ForRepair && former.Handler != step.Handler:
		g.block(token.Step, "the job of %q was begun by %s, and %q calls %s", token.Step, former.Handler, step.ID, step.Handler)
	default:
		return step
	}
	return nil
}

// parallelBranch returns the innermost branch of an `and` that holds a step, or nil.
func parallelBranch(step *model.Step) *model.Branch {
	branch := step.Branch
	for branch != nil && branch.Split.Kind != model.And {
		branch = branch.Split.Branch
	}
	return branch
}

// checkBranches refuses a branch that would count as finished though it never ran.
func (g *migration) checkBranches(places places) {
	for _, token := range g.Tokens {
		if token.Wait != ForBranches {
			continue
		}
		split := places[token.ID]
		for b, branch := range split.Branches {
			if len(branch.Steps) > 0 && !places.on(branch) && !g.hasRun(branch, g.former(token.Step)) {
				g.block("", "%s of the `and` %q has not run, and would be skipped", BranchName(split, b), split.ID)
			}
		}
	}
}

// hasRun reports whether a branch without a token stands for one of the former split's.
func (g *migration) hasRun(branch *model.Branch, former *model.Step) bool {
	if former == nil {
		steps := g.model.All()[branch.Steps[0].Order : branch.Steps[len(branch.Steps)-1].Last+1]
		return !slices.ContainsFunc(steps, (*model.Step).IsTask) || slices.ContainsFunc(steps, g.decided)
	}
	return slices.ContainsFunc(g.event.From.All()[former.Order+1:former.Last+1], func(step *model.Step) bool {
		counterpart := g.counterpart(step.ID)
		return counterpart != nil && onBranch(counterpart, branch)
	})
}

func (p places) on(branch *model.Branch) bool {
	for _, step := range p {
		if onBranch(step, branch) {
			return true
		}
	}
	return false
}

// past reports whether no token has a step still ahead of it.
func (p places) past(step *model.Step) bool {
	for _, place := range p {
		if step.Order > place.Last && !beside(step, place) {
			return false
		}
	}
	return true
}

// skip reports whether a step lies on the straight way to a token.
func (p places) skip(step *model.Step) bool {
	for _, place := range p {
		if step.Order < place.Order && (step.Branch == nil || onBranch(place, step.Branch)) {
			return true
		}
	}
	return false
}

func (g *migration) firstChild(parent int) *Token {
	for t := range g.Tokens {
		if g.Tokens[t].Parent == parent {
			return &g.Tokens[t]
		}
	}
	return nil
}
