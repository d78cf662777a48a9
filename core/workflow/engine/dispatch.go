package engine

import (
	"context"
	"slices"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
)

// activeInstance is a stored instance for which this process has calls to make.
type activeInstance struct {
	engine *Engine
	id     uint64

	// Guarded by Engine.mu.
	latest *flow.Instance
	index  flow.TokenIndex // of latest
	works  []*work
	alarm  *alarm
}

// work is a call that a stored instance awaits, from when that is on disk until its outcome is.
type work struct {
	flow.Call
	owner   *activeInstance
	version *catalog.Version
	key     poolKey
	group   *WorkGroup // changed only under Engine.mu
	ctx     context.Context
	cancel  context.CancelFunc

	progress Progress // guarded by Engine.mu

	// Set when it leaves its pool's queue.
	proposal Proposal
	token    *flow.Token // of proposal.root
	seat     *pool
	inMemory bool

	repeat     *repetition // set once a proposal of its has been outdated
	waitingFor string      // the document whose lock it waits for; guarded by Engine.mu
}

// Progress is what a running step last reported.
type Progress struct {
	Done    float64
	Message string
}

// ErrStopping is why work was left undone by an engine that is closing.
var ErrStopping = fault.Unavailable.New("wftui is stopping; the work is stored, and goes on when it next runs")

// dispatch makes the work in memory match an instance that has just been stored: it cancels the calls
// that are no longer awaited, and queues the new ones. Version is nil if it has been deleted.
func (e *Engine) dispatch(version *catalog.Version, instance *flow.Instance, group *WorkGroup) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if group == e.Unattended && e.awaited[instance.ID] != nil {
		group = e.awaited[instance.ID]
	}
	active := e.instances[instance.ID]
	if active == nil {
		active = &activeInstance{engine: e, id: instance.ID}
		e.instances[instance.ID] = active
	}
	underWay := active.update(instance)
	elsewhere := false
	oneForAll := version != nil && len(instance.Tokens) > 1 && inMemory(version, instance)
	for t := range instance.Tokens {
		token := &instance.Tokens[t]
		if token.Wait != flow.ForCall || instance.State != flow.Running || version == nil || underWay[token.ID] {
			continue
		}
		switch key := poolFor(version, token); {
		case e.paused[key.name]:
		case !e.holds(token):
			elsewhere = elsewhere || holderOf(token) != Nobody
		case oneForAll && len(active.works) > 0: // one proposal takes all its branches in turn
		case e.isClosing():
			group.Interrupt(ErrStopping)
		default:
			w := &work{Call: flow.Call{Token: token.ID, Turn: token.Turn}, owner: active, version: version, key: key, group: group}
			active.works = append(active.works, w)
			e.begin(w, token.Due)
		}
	}
	e.settle(active)
	e.awaitPeers(instance, group, elsewhere)
}

// update cancels the calls that an instance no longer awaits, and returns the tokens of the others.
func (a *activeInstance) update(instance *flow.Instance) (underWay map[int]bool) {
	a.latest, a.index = instance, flow.IndexTokens(instance)
	a.works = slices.DeleteFunc(a.works, func(w *work) bool {
		if !a.engine.isAwaited(instance, a.index, w.Call) {
			w.cancel()
			return true
		}
		if underWay == nil {
			underWay = make(map[int]bool, len(a.works))
		}
		underWay[w.Token] = true
		return false
	})
	return underWay
}

// isAwaited reports whether an instance waits for this process's answer to a call.
func (e *Engine) isAwaited(instance *flow.Instance, index flow.TokenIndex, call flow.Call) bool {
	token := index.Awaiting(instance, call)
	return token != nil && e.holds(token)
}

// settle keeps time for an instance while it has work, and drops it once it has none. The caller holds e.mu.
func (e *Engine) settle(active *activeInstance) {
	if len(active.works) > 0 {
		active.setAlarm(active.latest.Due())
		return
	}
	active.setAlarm(time.Time{})
	if e.instances[active.id] == active {
		delete(e.instances, active.id)
	}
	if len(e.instances) == 0 {
		e.idle.dismiss()
	}
}

// begin queues work, once its backoff has passed. The caller holds e.mu.
func (e *Engine) begin(w *work, due time.Time) {
	w.ctx, w.cancel = context.WithCancel(context.Background())
	w.group.Hold()
	e.running.Add(1)
	if due.IsZero() || !due.After(e.Clock.Now()) {
		e.enqueue(w)
		return
	}
	go func() {
		e.sleep(w.ctx, due)
		e.mu.Lock()
		defer e.mu.Unlock()
		e.enqueue(w)
	}()
}

// forget takes work off the books, so that dispatch makes its call anew if it is still awaited.
// The caller holds e.mu.
func (e *Engine) forget(w *work) {
	if w.ctx.Err() != nil {
		return // update has done so
	}
	active := w.owner
	active.works = slices.DeleteFunc(active.works, func(other *work) bool { return other == w })
	if len(active.works) == 0 {
		e.settle(active)
	}
}

func (e *Engine) end(w *work) {
	w.cancel()
	if w.repeat != nil {
		w.repeat.unlock()
	}
	w.group.Release()
	e.running.Done()
}

// Progress returns what the step at a token last reported.
func (e *Engine) Progress(instance uint64, token int) Progress {
	e.mu.Lock()
	defer e.mu.Unlock()
	if active := e.instances[instance]; active != nil {
		for _, w := range active.works {
			if w.Token == token {
				return w.progress
			}
		}
	}
	return Progress{}
}

// Busy returns the number of instances that have a call queued or under way.
func (e *Engine) Busy() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return len(e.instances)
}
