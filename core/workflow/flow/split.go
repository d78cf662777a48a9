package flow

import (
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/workflow/model"
)

// chooseBranch takes the route that the step before has picked, else the first branch whose condition
// holds, else the default. It stops at a condition that needs a call, and goes on after the answer.
func (m *machine) chooseBranch(token *Token) {
	branches := m.step(token).Branches
	if token.Route != "" {
		m.takeIf(token, func(b *model.Branch) bool { return b.Route == token.Route })
		return
	}
	for ; token.Branch < len(branches); token.Branch++ {
		condition := branches[token.Branch].Condition
		if condition == nil {
			continue
		}
		holds, err := condition.Holds(m.scope())
		if !m.evaluated(token, err) {
			return
		}
		if holds {
			m.take(token, token.Branch)
			return
		}
	}
	m.takeIf(token, func(b *model.Branch) bool { return b.Default })
}

func (m *machine) takeIf(token *Token, wanted func(*model.Branch) bool) {
	if i := slices.IndexFunc(m.step(token).Branches, wanted); i >= 0 {
		m.take(token, i)
	} else {
		m.fail(token, "no branch's condition holds, and none is the default")
	}
}

// BranchName is how the history names the i-th branch of a split.
func BranchName(split *model.Step, i int) string {
	switch branch := split.Branches[i]; {
	case branch.Route != "":
		return branch.Route
	case branch.Title != "":
		return branch.Title
	case branch.Condition != nil:
		return branch.Condition.String()
	case branch.Default:
		return "otherwise"
	default:
		return fmt.Sprint("branch ", i+1)
	}
}

func (m *machine) take(token *Token, i int) {
	split := m.step(token)
	if token.Route == "" {
		m.noteChoice(split, i)
	}
	m.record(token, Entry{Kind: Routed, Route: BranchName(split, i)})
	if steps := split.Branches[i].Steps; len(steps) > 0 {
		m.moveTo(token, steps[0])
	} else {
		token.Wait, token.Route = leaving, ""
	}
}

// split sends a token down each branch. The one at the split waits until they are all gone, so a
// join takes exactly one arrival from each branch, each round.
func (m *machine) split(token *Token) {
	m.record(token, Entry{Kind: Split})
	token.Wait = ForBranches
	parent := token.ID
	for _, branch := range m.step(token).Branches {
		if len(branch.Steps) > 0 {
			child := Token{Parent: parent}
			m.moveTo(&child, branch.Steps[0])
			m.Tokens = append(m.Tokens, child)
		}
	}
}

// joinFinished lets each `and` go on whose branches have all ended.
func (m *machine) joinFinished() {
	if m.First(ForBranches) == nil {
		return
	}
	hasBranches := map[int]bool{}
	for t := range m.Tokens {
		hasBranches[m.Tokens[t].Parent] = true
	}
	for t := range m.Tokens {
		if token := &m.Tokens[t]; token.Wait == ForBranches && !hasBranches[token.ID] {
			m.record(token, Entry{Kind: Joined})
			token.Wait = leaving
		}
	}
}

// drop marks a token as gone. It keeps its place until advance ends its pass, so that pointers to
// other tokens stay valid.
func (m *machine) drop(token *Token) { *token = Token{ID: -1, Parent: -1, Wait: dropped} }

// abandon stops waiting for what a token has started: its branches or its child.
func (m *machine) abandon(token *Token) {
	if token.Wait == ForChild && token.Child != 0 {
		m.effects.Orphans = append(m.effects.Orphans, token.Child)
	}
	if token.Wait == ForBranches {
		m.cancelBelow(token.ID)
	}
}

// cancelBelow cancels the branches of the `and` at a token, or with 0, every token.
func (m *machine) cancelBelow(parent int) {
	for t := range m.Tokens {
		token := &m.Tokens[t]
		if token.Parent != parent {
			continue
		}
		m.abandon(token)
		if !token.Moving() {
			m.record(token, Entry{Kind: StepCancelled})
		}
		m.drop(token)
	}
}
