package flow

import (
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/model"
)

// fail ends a step that has failed for good. The flow follows its `on_error`, or else waits for an administrator.
func (m *machine) fail(token *Token, message string) {
	m.park(token, message)
	step := m.step(token)
	if step.OnError == nil || m.loopLimit() != "" {
		return
	}
	// These are short, so they may pass the limit on variables, which can be what the step has failed for.
	cause := data.Map{model.ErrorVariable: data.Text(message), model.FailedStepVariable: data.Text(step.ID)}
	m.assignVariables(cause)
	m.passTypedOn(step, data.Map{model.ErrorVariable: cause[model.ErrorVariable]}) // a message can quote what was read
	m.Waited = true                                                                // so that a transient model's history keeps the failure
	if step.OnError.Refuses {
		m.Approvals = append(m.Approvals, Approval{Step: step.ID, Refuses: true, Failed: true})
	}
	if route := step.OnError.Route; route != nil {
		token.Wait, token.Route, token.Error = leaving, route.Route, ""
		return
	}
	target := step.OnError.Target
	m.record(token, Entry{Kind: Jumped, Detail: "to " + target.ID + ", after the failure"})
	if target.Order > step.Order {
		m.jump(token, target)
	} else {
		m.countJump()
		m.jumpBack(token, target)
	}
}

// park leaves a token where it is until an administrator retries it.
func (m *machine) park(token *Token, message string) {
	m.abandon(token)
	token.Wait, token.Error, token.Task, token.Child = ForRepair, message, nil, 0
	m.record(token, Entry{Kind: StepFailed, Detail: message})
}

// appeals returns the reviews whose approval answers a refusal, or a failure that stands like one.
func (m *machine) appeals(refusal Approval) []*model.Step {
	step := m.model.Step(refusal.Step)
	if refusal.Failed && step.OnError != nil {
		return step.OnError.Appeals
	}
	return step.Task.Appeals
}
