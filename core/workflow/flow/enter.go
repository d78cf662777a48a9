package flow

import (
	"time"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/model"
)

// moveTo begins a new visit.
func (m *machine) moveTo(token *Token, step *model.Step) {
	m.LastToken++
	*token = Token{ID: m.LastToken, Parent: token.Parent, Step: step.ID}
}

func (m *machine) enter(token *Token) {
	step := m.step(token)
	token.Since = m.now
	if m.holdForReviews(token, step) {
		return
	}
	if err := m.arm(token, step); err != nil {
		m.fail(token, err.Error())
		return
	}
	switch step.Kind {
	case model.Participant:
		m.findAssignee(token)
	case model.Process, model.Chooser:
		token.call()
	case model.External:
		token.Secret = m.env.Secret()
		token.call()
	case model.Or:
		m.chooseBranch(token)
	case model.And:
		m.split(token)
	case model.Goto:
		m.considerJump(token)
	case model.Container:
		token.Wait = ForChild
		m.effects.Children = append(m.effects.Children, token.ID)
	case model.Wait:
		m.startTimer(token)
	}
}

// leave takes a token from the step that it has finished to the next.
func (m *machine) leave(token *Token) {
	step, route := m.step(token), token.Route
	for step.Next == nil && step.Branch != nil && step.Branch.Split.Kind == model.Or {
		step, route = step.Branch.Split, ""
	}
	switch {
	case step.Next != nil:
		m.moveTo(token, step.Next)
		if step.Next.Kind == model.Or {
			token.Route = route
		}
	case step.Branch != nil:
		m.drop(token)
	default:
		m.end(Completed, Entry{Kind: Finished})
	}
}

// complete finishes a token's step.
func (m *machine) complete(token *Token, entry Entry) {
	entry.Kind = StepCompleted
	m.record(token, entry)
	token.Wait, token.Route, token.Task = leaving, entry.Route, nil
}

func (m *machine) end(state State, entry Entry) {
	if m.model != nil && m.model.Transient && !m.Waited {
		m.History = m.History[:1:1]
	}
	m.State, m.Ended, m.Tokens = state, m.now, nil
	m.record(nil, entry)
}

func (m *machine) startTimer(token *Token) {
	step := m.step(token)
	if step.Until == nil {
		m.waitUntil(token, m.now.Add(step.Delay))
		return
	}
	due, err := step.Until.Time(m.scope())
	if m.evaluated(token, err) {
		m.waitUntil(token, due)
	}
}

func (m *machine) waitUntil(token *Token, due time.Time) {
	step := m.step(token)
	if step.Pin && !m.pin(token) {
		return
	}
	if !due.After(m.now) {
		m.endWait(token, due)
		return
	}
	token.Wait, token.Due = ForTimer, due
	m.record(token, Entry{Kind: BeganWaiting, Revision: m.Pinned, Detail: "until " + due.Format(time.RFC3339)})
}

func (m *machine) endWait(token *Token, due time.Time) {
	var entry Entry
	if late := m.now.Sub(due); late >= time.Minute {
		entry.Detail = text.FormatDuration(late.Truncate(time.Minute)) + " late"
	}
	m.complete(token, entry)
}
