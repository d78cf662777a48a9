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

// NewBudget returns the budget for one event of an instance of m, which is nil for a stale instance.
func NewBudget(m *Model) Budget {
	if m == nil {
		return Budget{}
	}
	return Budget{left: maxInlineCost + costPerStep*float64(len(m.all))}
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
