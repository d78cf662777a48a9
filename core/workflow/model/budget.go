package model

import "errors"

// Costs are in the units of costModel.
const (
	maxInlineCost = 250_000 // of one expression that runs outside a worker process
	costPerStep   = 1000    // enough for a plain condition, so that a large model does not run out
)

// ErrNeedsCall says that a condition or an `until` may be slow, and was not evaluated. The engine has to
// evaluate it outside the commit loop, as a call.
var ErrNeedsCall = errors.New("this has to be evaluated outside the commit loop")

// Budget limits the work that expressions do inside the commit loop for one event, however many
// branches and jumps that event leads through.
type Budget struct{ left float64 }

// NewBudget returns the budget for one event of an instance that has jumped back so many times without waiting.
// It shrinks as a loop goes on, because all the events of a transient model can share one commit.
func (m *Model) NewBudget(jumps int) *Budget {
	const ordinaryJumps = 100
	share := ordinaryJumps / float64(max(jumps, ordinaryJumps))
	return &Budget{left: share*maxInlineCost + costPerStep*float64(len(m.all))}
}

// spend reports whether the budget covers a cost, and if so takes it. A nil budget covers any.
func (b *Budget) spend(cost float64) bool {
	if b == nil {
		return true
	}
	if cost > b.left {
		return false
	}
	b.left -= cost
	return true
}
