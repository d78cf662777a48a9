package flow

import (
	"fmt"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/data"
)

// ChildStarted tells a container step which instance it waits for, or why none could start.
type ChildStarted struct {
	Token   int
	Child   uint64
	Failure string
}

func (e ChildStarted) apply(m *machine) error {
	token := m.index.Token(m.Instance, e.Token)
	switch {
	case token == nil || token.Wait != ForChild:
		return errNotAwaited
	case e.Failure != "":
		m.fail(token, e.Failure)
	default:
		token.Child, m.Children = e.Child, append(slices.Clip(m.Children), e.Child)
		m.record(token, Entry{Kind: BeganWaiting, Detail: fmt.Sprint("for instance ", e.Child)})
	}
	return nil
}

// WaitsFor reports whether one of the instance's container steps waits for child.
func (i *Instance) WaitsFor(child *Instance) bool { return TokenIndex(nil).WaitingFor(i, child) != nil }

// ChildEnded hands a child's variables, approvals, choices and pin up to its container step.
type ChildEnded struct{ Child *Instance }

func (e ChildEnded) apply(m *machine) error {
	token := m.index.WaitingFor(m.Instance, e.Child)
	if token == nil {
		return errNotAwaited
	}
	token.Child = 0
	if e.Child.State != Completed {
		m.fail(token, fmt.Sprintf("its child, instance %d, was terminated: %s", e.Child.ID, e.Child.Reason))
		return nil
	}
	if err := m.takeVariablesOf(e.Child); err != nil {
		m.fail(token, err.Error())
		return nil
	}
	for _, approval := range e.Child.Approvals {
		approval.Step = token.Step
		m.approve(approval)
	}
	if e.Child.Pinned != "" {
		m.Pinned, m.PinnedAt = e.Child.Pinned, token.Step
	}
	for _, choice := range e.Child.Choices {
		m.Choices = append(m.Choices, Choice{Step: token.Step, Subject: choice.Subject})
	}
	m.complete(token, Entry{Detail: fmt.Sprint("instance ", e.Child.ID)})
	return nil
}

// takeVariablesOf leaves alone what another branch has changed, and the child has only inherited.
func (m *machine) takeVariablesOf(child *Instance) error {
	changes := data.Map{}
	for _, name := range slices.Sorted(maps.Keys(child.Variables)) {
		if !slices.Contains(child.Inherited, name) {
			changes[name] = child.Variables[name]
			m.setTyped(name, slices.DeleteFunc(slices.Clone(child.Typed), func(typed Typed) bool { return typed.Variable != name })...)
		}
	}
	return m.setVariables(changes)
}
