package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/workflow/model"
)

// dueTime returns when the task of a visit is due, or the zero time.
func (m *machine) dueTime(token *Token, step *model.Step) (time.Time, error) {
	return m.resolve(step.Task.Due, token)
}

// resolve works a deadline out for a visit. A span does not count the time for which its instance was suspended.
func (m *machine) resolve(deadline model.Deadline, token *Token) (time.Time, error) {
	if deadline == (model.Deadline{}) {
		return time.Time{}, nil
	}
	at, err := deadline.From(token.Since.Add(token.Paused), m.env.Calendar(), m.scope)
	return fromMillis(toMillis(at)), err // as it will be stored
}

// arm works out when each of a step's timeouts fires.
func (m *machine) arm(token *Token, step *model.Step) error {
	var deadlines []time.Time
	for _, timeout := range step.Timeouts {
		after := timeout.After
		if after.AtDue {
			after = step.Task.Due
		}
		deadline, err := m.resolve(after, token)
		if err != nil {
			return err
		}
		deadlines = append(deadlines, deadline)
	}
	token.setDeadlines(deadlines)
	return nil
}

// setDeadlines takes a slice that no other copy of the instance has.
func (t *Token) setDeadlines(deadlines []time.Time) {
	t.Deadlines, t.Deadline = deadlines, time.Time{}
	for _, deadline := range deadlines {
		t.Deadline = earlier(t.Deadline, deadline)
	}
}

// deadlines returns a copy of Deadlines. A token of format 1 has only counted the timeouts that have fired, which
// were all durations.
func (t *Token) deadlines(step *model.Step) []time.Time {
	if len(t.Deadlines) == len(step.Timeouts) {
		return slices.Clone(t.Deadlines)
	}
	deadlines := make([]time.Time, len(step.Timeouts))
	for i := t.Timeouts; i < len(deadlines); i++ {
		deadlines[i] = t.Since.Add(t.Paused + step.Timeouts[i].After.Span.Clock)
	}
	if t.Timeouts < len(deadlines) {
		deadlines[t.Timeouts] = t.Deadline
	}
	return deadlines
}

// takeTimeout returns the timeout that is due. One that repeats is set again, and fires only once for all that it missed.
func (m *machine) takeTimeout(token *Token, step *model.Step) model.Timeout {
	deadlines := token.deadlines(step)
	i := slices.IndexFunc(deadlines, token.Deadline.Equal)
	timeout := step.Timeouts[i]
	deadlines[i] = time.Time{}
	if !timeout.Every.IsZero() {
		deadlines[i] = timeout.Every.From(token.Deadline, m.env.Calendar())
		if !deadlines[i].After(m.now) {
			deadlines[i] = timeout.Every.From(m.now, m.env.Calendar())
		}
	}
	token.Timeouts++
	token.setDeadlines(deadlines)
	return timeout
}

// putOff moves a token's deadlines and its task's due time on. Those that an expression gave may be dates, and stay.
func (t *Token) putOff(step *model.Step, by time.Duration) {
	dueMoves := step.Task.Due.Computed == nil
	deadlines := t.deadlines(step)
	for i, timeout := range step.Timeouts {
		if !deadlines[i].IsZero() && timeout.After.Computed == nil && (dueMoves || !timeout.After.AtDue) {
			deadlines[i] = deadlines[i].Add(by)
		}
	}
	t.setDeadlines(deadlines)
	if t.Task != nil && !t.Task.Due.IsZero() && dueMoves {
		t.Task.Due = t.Task.Due.Add(by)
	}
}

// brief gives a task that opens its due time and its instructions. A mistake in either must not keep the task from
// its assignee, so it is only returned for the history.
func (m *machine) brief(token *Token, step *model.Step) (mistake string) {
	const longestInstructions = 10_000 // characters
	due, err := m.dueTime(token, step)
	token.Task.Due = due
	if instructions := step.Task.Instructions; instructions != nil && !instructions.Fixed() {
		filled, fillErr := instructions.Fill(m.scope())
		token.Task.Instructions, err = fmt.Sprintf("%.*s", longestInstructions, filled.String()), cmp.Or(err, fillErr)
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

// InstructionsOf returns what a task's assignee is asked to do, or "".
func InstructionsOf(step *model.Step, task *Task) string {
	if instructions := step.Task.Instructions; instructions != nil && instructions.Fixed() {
		text, _ := instructions.Fill(nil) // which evaluates nothing
		return strings.TrimSpace(text.String())
	}
	return strings.TrimSpace(task.Instructions)
}
