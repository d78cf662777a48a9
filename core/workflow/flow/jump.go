package flow

import (
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/workflow/model"
)

// An instance that waits for nothing in between may jump back MaxJumps times, and take MaxLoopSteps
// steps in all those rounds. The second bounds the history that a wide or a long loop writes.
const (
	MaxJumps     = 10_000
	MaxLoopSteps = 250_000
)

// loopLimit names the limit that rules out another jump back, or is "".
func (m *machine) loopLimit() string {
	switch {
	case m.Jumps == MaxJumps:
		return fmt.Sprint(MaxJumps, " rounds")
	case m.Jumps > 0 && m.LastToken-m.LoopToken >= MaxLoopSteps:
		return fmt.Sprint(MaxLoopSteps, " steps")
	default:
		return ""
	}
}

func (m *machine) countJump() {
	if m.Jumps == 0 {
		m.LoopToken = m.LastToken
	}
	m.Jumps++
}

func (m *machine) considerJump(token *Token) {
	condition := m.step(token).Condition
	if condition == nil {
		m.followGoto(token, true)
		return
	}
	holds, err := condition.Holds(m.scope())
	if m.evaluated(token, err) {
		m.followGoto(token, holds)
	}
}

func (m *machine) followGoto(token *Token, holds bool) {
	step := m.step(token)
	switch {
	case !holds:
		m.noteChoice(step, jumpSkipped)
		m.complete(token, Entry{Detail: "no jump"})
	case step.Target.Order > step.Order:
		m.noteChoice(step, jumpTaken)
		m.record(token, Entry{Kind: Jumped, Detail: "to " + step.Target.ID})
		m.jump(token, step.Target)
	case m.loopLimit() != "":
		m.fail(token, fmt.Sprintf("the loop back to %q reached the limit of %s without waiting for anything", step.Target.ID, m.loopLimit()))
	default:
		m.countJump()
		m.Voided = ""
		m.record(token, Entry{Kind: Jumped, Detail: "back to " + step.Target.ID})
		m.jumpBack(token, step.Target)
	}
}

// jump leaves every `and` that does not hold the target, cancelling its other branches.
func (m *machine) jump(token *Token, target *model.Step) {
	m.abandon(token)
	for token.Parent != 0 && !inside(target, m.step(m.Token(token.Parent))) {
		parent := m.Token(token.Parent)
		m.drop(token)
		m.abandon(parent)
		token = parent
	}
	m.moveTo(token, target)
}

// jumpBack also forgets the approvals, the choices and the pin that it jumps over. A step in an `and` branch other than the
// token's own cannot be redone alone, so the jump then goes to that split.
func (m *machine) jumpBack(token *Token, target *model.Step) {
	from := m.step(token)
	for branch := target.Branch; branch != nil; branch = branch.Split.Branch {
		if branch.Split.Kind == model.And && !onBranch(from, branch) {
			target = branch.Split
		}
	}
	jumpedOver := func(id string) bool {
		step := m.model.Step(id)
		return step != nil && step.Order >= target.Order && !beside(step, target)
	}
	m.Approvals = slices.DeleteFunc(m.Approvals, func(a Approval) bool { return jumpedOver(a.Step) })
	m.Choices = slices.DeleteFunc(m.Choices, func(c Choice) bool { return jumpedOver(c.Step) })
	m.Carried = nil
	if jumpedOver(m.PinnedAt) {
		m.Pinned = ""
	}
	m.jump(token, target)
}

func inside(step, split *model.Step) bool {
	return split.Order < step.Order && step.Order <= split.Last
}

func onBranch(step *model.Step, branch *model.Branch) bool {
	steps := branch.Steps
	return len(steps) > 0 && steps[0].Order <= step.Order && step.Order <= steps[len(steps)-1].Last
}

// beside reports whether two steps are in different branches of one `and`.
func beside(a, b *model.Step) bool {
	for branch := b.Branch; branch != nil; branch = branch.Split.Branch {
		if branch.Split.Kind == model.And && inside(a, branch.Split) && !onBranch(a, branch) {
			return true
		}
	}
	return false
}
