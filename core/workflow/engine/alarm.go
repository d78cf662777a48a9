package engine

import (
	"context"
	"time"

	"github.com/wftui/wftui/core/workflow/flow"
)

// alarm fires an instance's timeouts while one of its calls is under way. A lone command runs no
// timers, and would otherwise wait for the call however long it took.
type alarm struct {
	due  time.Time
	stop context.CancelFunc
}

// setAlarm replaces the instance's alarm, or with the zero time removes it. The caller holds Engine.mu.
func (a *activeInstance) setAlarm(due time.Time) {
	if a.alarm != nil {
		if a.alarm.due.Equal(due) {
			return
		}
		a.alarm.stop()
		a.alarm = nil
	}
	if !due.IsZero() {
		ctx, stop := context.WithCancel(context.Background())
		a.alarm = &alarm{due: due, stop: stop}
		go a.ring(ctx, due)
	}
}

func (a *activeInstance) ring(ctx context.Context, due time.Time) {
	e := a.engine
	e.sleep(ctx, due)
	e.mu.Lock()
	if ctx.Err() != nil || e.isClosing() {
		e.mu.Unlock()
		return
	}
	a.setAlarm(time.Time{}) // the dispatch after the tick sets the next
	group := a.works[0].group
	e.mu.Unlock()
	// After an error the instance stays due, and the scheduler reports why.
	_ = e.DoBehind(group, func(c *Change) error {
		_, err := c.Apply(a.id, flow.Tick{})
		return err
	})
}

// sleep returns at a time, when ctx ends, or when the engine closes.
func (e *Engine) sleep(ctx context.Context, until time.Time) {
	timer := e.Clock.NewTimer(e.Clock.Until(until))
	defer timer.Stop()
	if !e.Clock.Now().Before(until) { // the clock may have jumped before the timer was set
		return
	}
	select {
	case <-timer.Chan():
	case <-ctx.Done():
	case <-e.closing:
	}
}
