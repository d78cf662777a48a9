package engine

import (
	"context"
	"slices"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/blob"
)

// work is a call that an instance awaits, from when that is on disk until its answer is.
type work struct {
	flow.Call
	version *catalog.Version
	group   *WorkGroup
	ctx     context.Context
	cancel  context.CancelFunc

	// Guarded by Engine.mu.
	latest   *flow.Instance
	progress Progress

	run      run
	passTurn func() // set once it has been repeated
	// performance is set on work that stands for a Performance's call, and no stored instance's.
	performance *Performance
	seated      chan bool     // whether its turn in a full pool has come, or never will
	scratch     *blob.Scratch // takes the binaries of a call that will not be committed
}

// Progress is what a running step last reported.
type Progress struct {
	Done    float64
	Message string
}

// ErrStopping is why work was left undone by an engine that is closing.
var ErrStopping = fault.Unavailable.New("wftui is stopping; the work is stored, and goes on when it next runs")

// align makes the work in memory match an instance that has just been stored.
func (e *Engine) align(version *catalog.Version, instance *flow.Instance, group *WorkGroup) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if group == e.Unattended && e.awaited[instance.ID] != nil {
		group = e.awaited[instance.ID]
	}
	elsewhere := false
	current := slices.DeleteFunc(e.work[instance.ID], func(w *work) bool {
		w.latest = instance
		unwanted := !e.isAwaited(instance, w.Call)
		if unwanted {
			w.cancel()
		}
		return unwanted
	})
	for t := range instance.Tokens {
		token := &instance.Tokens[t]
		call := flow.Call{Token: token.ID, Turn: token.Turn}
		switch {
		case token.Wait != flow.ForCall || instance.State != flow.Running:
		case slices.ContainsFunc(current, func(w *work) bool { return w.Call == call }):
		case e.paused[poolFor(version, token).name]:
		case !e.holds(token):
			elsewhere = elsewhere || holderOf(token) != Nobody
		case len(current) > 0 && inMemory(version, instance): // one run takes all its branches in turn
		case e.isClosing():
			group.Interrupt(ErrStopping)
		default:
			current = append(current, e.begin(&work{Call: call, version: version, group: group, latest: instance}, token))
		}
	}
	e.setWork(instance.ID, current)
	e.awaitOthers(instance, group, elsewhere)
}

// isAwaited reports whether an instance waits for this process's answer to a call.
func (e *Engine) isAwaited(instance *flow.Instance, call flow.Call) bool {
	return instance.Awaits(call) && e.holds(instance.Token(call.Token))
}

func (e *Engine) setWork(id uint64, current []*work) {
	if len(current) == 0 {
		delete(e.work, id)
	} else {
		e.work[id] = current
	}
}

// inMemory reports whether an instance's steps run on without being stored. A deadline fires only if it is.
func inMemory(version *catalog.Version, instance *flow.Instance) bool {
	return version.Transient && !instance.Waited && !slices.ContainsFunc(version.All(), hasTimeout)
}

func hasTimeout(s *model.Step) bool { return len(s.Timeouts) > 0 }

func priorityOf(instance *flow.Instance) storage.Priority {
	if instance.Background {
		return storage.Background
	}
	return storage.Urgent
}

// begin queues work, once its backoff has passed. The caller holds e.mu.
func (e *Engine) begin(w *work, token *flow.Token) *work {
	w.ctx, w.cancel = context.WithCancel(context.Background())
	w.group.Hold()
	e.active.Add(1)
	if due := w.latest.Due(); !due.IsZero() {
		go e.keepTime(w, w.group, w.latest.ID, due)
	}
	key := poolFor(w.version, token)
	if token.Due.IsZero() || !token.Due.After(e.Clock.Now()) {
		e.enqueue(key, w)
		return w
	}
	go func() {
		e.pause(w, token.Due)
		e.mu.Lock()
		defer e.mu.Unlock()
		e.enqueue(key, w)
	}()
	return w
}

// keepTime fires an instance's timeouts while one of its calls is under way, since a lone command
// runs no timers, and would otherwise wait for the call however long it took.
func (e *Engine) keepTime(w *work, group *WorkGroup, id uint64, due time.Time) {
	for !due.IsZero() {
		if e.pause(w, due); w.ctx.Err() != nil || e.isClosing() {
			return
		}
		err := e.DoBehind(group, func(c *Change) error {
			after, err := c.Apply(id, flow.Tick{})
			if err == nil {
				due = after.Due()
			}
			return err
		})
		if err != nil {
			return // it stays due, and the scheduler reports why
		}
	}
}

func (e *Engine) pause(w *work, until time.Time) {
	timer := e.Clock.NewTimer(e.Clock.Until(until))
	defer timer.Stop()
	if !e.Clock.Now().Before(until) { // the clock may have jumped before the timer was set
		return
	}
	select {
	case <-timer.Chan():
	case <-w.ctx.Done():
	case <-e.closing:
	}
}

// forget takes work off the books, so that align makes its call anew if it is still awaited.
// The caller holds e.mu.
func (e *Engine) forget(w *work) {
	id := w.latest.ID
	e.setWork(id, slices.DeleteFunc(e.work[id], func(other *work) bool { return other == w }))
}

func (e *Engine) end(w *work) {
	w.cancel()
	if w.passTurn != nil {
		w.passTurn()
	}
	w.group.Release()
	e.active.Done()
}

// Progress returns what the step at a token last reported.
func (e *Engine) Progress(instance uint64, token int) Progress {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, w := range e.work[instance] {
		if w.Token == token {
			return w.progress
		}
	}
	return Progress{}
}

// Busy returns the number of instances that have a call queued or under way.
func (e *Engine) Busy() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return len(e.work)
}
