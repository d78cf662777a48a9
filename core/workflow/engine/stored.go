package engine

import (
	"slices"

	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// runStored advances a stored instance from the call that w stands for, and submits the proposal.
// The caller has a seat in that call's pool. It returns the pool whose seat it has afterwards.
func (e *Engine) runStored(w *work, seat *pool) *pool {
	w.seat = seat
	// After an error, what has been done so far is still submitted: the commit finds it outdated, or
	// meets the same error and fails the step.
	_ = e.advance(&w.proposal, w)
	w.proposal.shed()
	seat = w.seat
	e.submit(w)
	return seat
}

// next implements policy. A stored instance commits after each call. A transient one goes on until
// it ends or has to wait.
func (w *work) next(p *Proposal) (invocation, error) {
	e := w.owner.engine
	switch {
	case w.ctx.Err() != nil:
		return invocation{}, nil
	case len(p.moves) == 0:
		return invocation{w.ctx, w.version, p.root, w.token}, nil
	case e.isClosing():
		return invocation{}, nil
	case w.repeat != nil && len(w.repeat.siblings) > 0:
		return w.nextSibling(p), nil
	case !w.inMemory:
		return invocation{}, nil
	}
	w.startPreview(p)
	instance, token, err := p.preview.nextCall()
	if token == nil || instance.ID != p.root.ID || instance.Waited {
		return invocation{}, err
	}
	key := poolFor(w.version, token)
	// A callback's secret must be stored before it is handed out.
	if w.version.Step(token.Step).Kind == model.External || !e.canCall(key) {
		return invocation{}, nil
	}
	w.seat = e.changeSeat(w.seat, key, priorityOf(instance))
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.paused[key.name] || w.owner.latest.Waited { // as it has if it was suspended meanwhile
		return invocation{}, nil
	}
	return invocation{w.ctx, w.version, instance, token}, nil
}

func (w *work) startPreview(p *Proposal) {
	if p.preview == nil {
		p.preview = w.owner.engine.newPreview(p)
		Instances.Insert(p.view.tx(), p.root.Fork())
	}
}

// inMemory reports whether an instance's steps run on without being stored. Timeouts rule that out,
// since only a stored deadline fires.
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
