package engine

import (
	"cmp"

	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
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

// pool limits the calls of one handler, so that a slow step holds up only its own kind. A goroutine
// needs one of its seats to make a call.
//
// It has workers only while it has work. Each starts the next as it begins a call, so quick steps
// get by with a few, and steps that block get as many as the limit allows. Engine.mu guards all pools.
type pool struct {
	key      poolKey
	queues   [2][]queued // by storage.Priority
	seated   int
	starting bool // a worker has been recruited, and is about to look at the queues
}

// queued is either work for the pool's workers, or a goroutine that waits for a seat of its own.
type queued struct {
	work   *work
	seated chan struct{}
}

func (e *Engine) pool(key poolKey) *pool {
	p := e.pools[key]
	if p == nil {
		p = &pool{key: key}
		e.pools[key] = p
	}
	return p
}

// enqueue has a worker make a stored instance's call. The caller holds e.mu.
func (e *Engine) enqueue(w *work) {
	p, priority := e.pool(w.key), priorityOf(w.owner.latest)
	p.queues[priority] = append(p.queues[priority], queued{work: w})
	e.recruit(p)
}

// recruit adds one worker, if anything is queued and a seat is free. The caller holds e.mu.
func (e *Engine) recruit(p *pool) {
	if !p.starting && len(p.queues[0])+len(p.queues[1]) > 0 && e.hasRoom(p) {
		p.seated, p.starting = p.seated+1, true
		e.idle.employ(p, e.serve)
	}
}

func (e *Engine) hasRoom(p *pool) bool {
	return p.seated < e.concurrency(p.key)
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

// serve is a worker's time at one pool. A transient instance may take it along to other pools; it serves the one it ends up in.
func (e *Engine) serve(p *pool) {
	for w := e.dequeue(p, true); w != nil; w = e.dequeue(p, false) {
		p = e.runStored(w, p)
	}
}

// dequeue takes the work that is due first, people's ahead of the rest, and drops what is no longer
// wanted. When it returns nil, the worker's seat has been freed or handed on.
func (e *Engine) dequeue(p *pool, justStarted bool) *work {
	e.mu.Lock()
	defer e.mu.Unlock()
	if justStarted {
		p.starting = false
	}
	for priority := range p.queues {
		for queue := &p.queues[priority]; len(*queue) > 0; {
			first := (*queue)[0]
			(*queue)[0], *queue = queued{}, (*queue)[1:]
			if first.work == nil {
				close(first.seated)
				e.recruit(p)
				return nil
			}
			if e.prepare(first.work) {
				e.recruit(p)
				return first.work
			}
		}
	}
	p.seated--
	return nil
}

// prepare begins a proposal for work that is still wanted, and otherwise ends the work.
func (e *Engine) prepare(w *work) (wanted bool) {
	instance, closing := w.owner.latest, e.isClosing()
	if w.ctx.Err() == nil && instance.State == flow.Running && !e.paused[w.key.name] && !closing {
		w.proposal = e.newProposal(w.version, callSettings{binaries: e.Blobs, priority: priorityOf(instance), progress: &w.progress})
		w.proposal.root, w.token = instance, w.owner.index.Token(instance, w.Token)
		w.inMemory = inMemory(w.version, instance)
		if w.repeat != nil {
			w.repeat.gather(w)
		}
		return true
	}
	if closing {
		w.group.Interrupt(ErrStopping)
	}
	e.forget(w)
	e.end(w)
	return false
}

// changeSeat leaves a seat, unless that is nil, and waits for one in the pool of a handler.
func (e *Engine) changeSeat(present *pool, key poolKey, priority storage.Priority) *pool {
	e.mu.Lock()
	p := e.pool(key)
	if p == present && e.hasRoom(p) {
		e.mu.Unlock()
		return p
	}
	if present != nil {
		present.seated--
		e.recruit(present)
	}
	if e.hasRoom(p) {
		p.seated++
		e.mu.Unlock()
		return p
	}
	seated := make(chan struct{})
	p.queues[priority] = append(p.queues[priority], queued{seated: seated})
	e.mu.Unlock()
	<-seated
	return p
}

func (e *Engine) leaveSeat(p *pool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	p.seated--
	e.recruit(p)
}
