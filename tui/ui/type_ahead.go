package ui

import tea "charm.land/bubbletea/v2"

// TypeAhead keeps what is typed while a screen fetches the view that those keys are meant for.
// The zero value holds nothing.
type TypeAhead struct {
	holding bool
	held    []tea.Msg
}

// Changer is a Screen that changes views, and with them what keys mean, once a job has answered.
type Changer interface{ TypeAhead() *TypeAhead }

// Change is Do for a job that leads to another view. If it fails, what was typed meanwhile is dropped.
func Change[T any](s *Session, t *TypeAhead, job Job[T], done func(T)) {
	t.holding = true
	Go(s, job, func(result T, err error) {
		if t.holding = false; err != nil {
			t.held = nil
			s.Fail(err)
			return
		}
		done(result)
		s.Refresh()
	})
}

// HoldWhile is for a screen that knows by itself whether its view has arrived.
func (t *TypeAhead) HoldWhile(waiting bool) { t.holding = waiting }

// Hold keeps some input for later, and reports whether it did.
func (t *TypeAhead) Hold(input tea.Msg) bool {
	if t.holding {
		t.held = append(t.held, input)
	}
	return t.holding
}

// Release hands over what was held, once its view is there.
func (t *TypeAhead) Release() (held []tea.Msg) {
	if !t.holding {
		held, t.held = t.held, nil
	}
	return held
}
