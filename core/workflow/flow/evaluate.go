package flow

import (
	"errors"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

// The machine runs inside the commit loop, so it evaluates only the expressions that are certain to be quick.
// A script or a slower expression becomes a call, as a rule is, and the engine answers that with Evaluate.

// Evaluate answers a call for which Callee gives step.KindCode. It may wait for a worker process.
func Evaluate(m *model.Model, token *Token, scope *model.Scope) (result step.Result, err error) {
	s := m.Step(token.Step)
	switch {
	case s.Until != nil:
		result.Until, err = s.Until.Time(scope)
	case s.AssignedBy != nil:
		result.Assignee, err = s.Assign(scope)
	default:
		result.Holds, err = ConditionAt(s, token).Holds(scope)
	}
	if fault.CodeOf(err) == fault.Invalid { // the code's own fault
		err = step.Permanent(err)
	}
	return result, err
}

// ConditionAt returns the condition that a token has reached, or nil.
func ConditionAt(s *model.Step, token *Token) *model.Condition {
	if s.Kind == model.Or {
		return s.Branches[token.Branch].Condition
	}
	return s.Condition
}

// scope is what expressions see while the machine runs. All that one event evaluates shares a budget.
func (m *machine) scope() *model.Scope {
	if m.budget == nil {
		m.budget = m.model.NewBudget(m.Jumps)
	}
	scope := Scope(m.model, m.Instance, m.now, m.env)
	scope.Budget = m.budget
	return scope
}

// evaluated reports whether an evaluation gave a value. If not, it has the token wait for a call, or fails it.
func (m *machine) evaluated(token *Token, err error) bool {
	switch {
	case errors.Is(err, model.ErrNeedsCall):
		token.call()
	case err != nil:
		m.fail(token, err.Error())
	}
	return err == nil
}
