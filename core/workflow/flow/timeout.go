package flow

import (
	"slices"
	"time"
)

// skipSuspension moves each deadline and delay on by the time for which the instance was suspended.
// A wait for a set time keeps it.
func (m *machine) skipSuspension() {
	for t := range m.Tokens {
		token := &m.Tokens[t]
		if m.SuspendedAt.IsZero() || token.Moving() {
			continue
		}
		paused := m.now.Sub(m.SuspendedAt)
		token.Paused += paused
		token.putOff(m.step(token), paused)
		if token.Wait == ForTimer && m.step(token).Until == nil {
			token.Due = token.Due.Add(paused)
		}
	}
	m.SuspendedAt = time.Time{}
}

// Tick fires every timer and timeout that is due, in the order in which they fell due.
type Tick struct{}

func (Tick) apply(m *machine) error {
	for {
		var due []*Token
		for t := range m.Tokens {
			if m.isDue(&m.Tokens[t]) {
				due = append(due, &m.Tokens[t])
			}
		}
		if len(due) == 0 {
			return nil
		}
		slices.SortStableFunc(due, func(a, b *Token) int { return a.Alarm().Compare(b.Alarm()) })
		var again time.Time // the first alarm that ringing has set: tokens due after it wait for the next round
		for _, token := range due {
			if m.isDue(token) && (again.IsZero() || !token.Alarm().After(again)) {
				m.ring(token, token.Alarm())
				again = earlier(again, token.Alarm())
			}
		}
	}
}

func (m *machine) isDue(token *Token) bool {
	alarm := token.Alarm()
	return m.State == Running && !alarm.IsZero() && !alarm.After(m.now)
}

// Expire fails every step under way, so that a Retry goes on from there.
type Expire struct{ Message string }

func (e Expire) apply(m *machine) error {
	for t := range m.Tokens {
		if token := &m.Tokens[t]; !token.Moving() && token.Wait != ForBranches && token.Wait != ForChild && token.Wait != ForRepair {
			m.park(token, e.Message)
		}
	}
	return nil
}

func (m *machine) ring(token *Token, due time.Time) {
	switch {
	case due.Equal(token.Deadline):
		m.timeOut(token)
	case token.Wait == ForTimer:
		m.Jumps = 0
		m.endWait(token, due)
	default: // a retry or a poll
		token.call()
	}
}

func (m *machine) timeOut(token *Token) {
	step := m.step(token)
	timeout := m.takeTimeout(token, step)
	m.record(token, Entry{Kind: TimedOut, To: m.principal(timeout.Reassign), Detail: timeout.String()})
	switch {
	case timeout.Notify != "":
		m.effects.Notices = append(m.effects.Notices, Notice{To: m.principal(timeout.Notify), Token: token.ID, Step: step.ID, Overdue: true})
	case timeout.Reassign != "" && token.Task == nil: // its assignee is not known yet
		m.openTask(token, timeout.Reassign)
	case timeout.Reassign != "":
		m.assign(token, m.principal(timeout.Reassign))
		token.Task.Pool = token.Task.Assignee
	case timeout.Route != "" && token.Task != nil:
		// It stands for the revision that the task opened with, so a later edit still voids it.
		m.finishTask(token, []Approval{newVote(step, step.Task.Route(timeout.Route), Person{}, token.Task, token.Task.Opened)}, "")
	case timeout.Route != "" && !step.IsTask():
		m.abandon(token)
		m.complete(token, Entry{Route: timeout.Route})
	default:
		m.fail(token, "timed out after "+timeout.After.String())
	}
}
