package engine

import (
	"cmp"

	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

// defaultConcurrency is high because calls to a plugin share a stream, and are cheaper in crowds.
const defaultConcurrency = 512

type poolKey struct {
	kind step.Kind
	name string
}

func poolFor(version *catalog.Version, token *flow.Token) poolKey {
	kind, name := flow.Callee(version.Model, token)
	return poolKey{kind, name}
}

// pool is the work for one handler, so that a slow step holds up only its own kind. Its goroutines
// exist only while it has work. Each starts the next as it begins a call, so quick steps get by with
// a few, and steps that block get as many as the limit allows.
type pool struct {
	key      poolKey
	queues   [2][]*work // by storage.Priority
	workers  int
	starting bool // a worker is about to look at the queues
}

// pool returns a handler's pool. The caller holds e.mu, as for enqueue and recruit.
func (e *Engine) pool(key poolKey) *pool {
	p := e.pools[key]
	if p == nil {
		p = &pool{key: key}
		e.pools[key] = p
	}
	return p
}

func (e *Engine) enqueue(key poolKey, w *work) {
	p, priority := e.pool(key), priorityOf(w.latest)
	p.queues[priority] = append(p.queues[priority], w)
	e.recruit(p)
}

func (e *Engine) recruit(p *pool) {
	if !p.starting && len(p.queues[0])+len(p.queues[1]) > 0 && p.workers < e.concurrency(p.key) {
		p.workers, p.starting = p.workers+1, true
		go e.serve(p)
	}
}

func (e *Engine) concurrency(key poolKey) int {
	if key.kind == step.KindCode {
		return model.Workers()
	}
	if handler, ok := e.Handlers.Lookup(key.kind, key.name); ok {
		return cmp.Or(handler.Info().Concurrency, defaultConcurrency)
	}
	return defaultConcurrency
}

func (e *Engine) serve(p *pool) {
	for w, instance := e.next(p, true); w != nil; w, instance = e.next(p, false) {
		if w.performance != nil {
			w.seated <- true // it makes the call itself, in this worker's place
			return
		}
		e.perform(p.key, w, instance)
	}
}

// next takes the work that is due first, people's ahead of the rest, and drops what is no longer wanted.
func (e *Engine) next(p *pool, first bool) (*work, *flow.Instance) {
	e.mu.Lock()
	defer e.mu.Unlock()
	p.starting = p.starting && !first
	for priority := range p.queues {
		for queue := &p.queues[priority]; len(*queue) > 0; {
			w := (*queue)[0]
			(*queue)[0], *queue = nil, (*queue)[1:]
			if len(w.run.answers) > 0 || e.wanted(p, w) {
				e.recruit(p)
				return w, w.latest
			}
			if w.performance != nil {
				w.seated <- false
				continue
			}
			if e.isClosing() {
				w.group.Interrupt(ErrStopping)
			}
			e.forget(w)
			e.end(w)
		}
	}
	p.workers--
	return nil, nil
}

func (e *Engine) wanted(p *pool, w *work) bool {
	return w.ctx.Err() == nil && w.latest.State == flow.Running && !e.paused[p.key.name] && !e.isClosing()
}

// callInTurn makes a Performance's call on the caller's goroutine, as one of the pool's workers.
// It returns nil if the call is no longer wanted.
func (e *Engine) callInTurn(key poolKey, w *work) *answer {
	e.mu.Lock()
	p := e.pool(key)
	if p.workers < e.concurrency(key) && e.wanted(p, w) {
		p.workers++
	} else {
		w.seated = make(chan bool, 1)
		e.enqueue(key, w)
	}
	e.mu.Unlock()
	if w.seated != nil && !<-w.seated {
		e.sitOutPause(key, w)
		return nil
	}
	defer func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		p.workers--
		e.recruit(p)
	}()
	return e.call(w.ctx, key, w, &w.performance.reading, w.latest, w.Call)
}
