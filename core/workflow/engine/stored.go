package engine

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// pauseAfterStoreError is how long work waits after its commit has failed, say on a full disk.
const pauseAfterStoreError = 5 * time.Second

// runStored advances a stored instance from the call that w stands for, and submits the proposal.
// The caller has a seat in that call's pool. It returns the pool whose seat it has afterwards.
func (e *Engine) runStored(w *work, seat *pool) *pool {
	w.seat = seat
	// After an error, what has been done so far is still submitted: the commit finds it outdated, or
	// meets the same error and fails the step.
	_ = e.advance(&w.proposal, w)
	seat = w.seat
	e.submit(w)
	return seat
}

// next implements runner. A stored instance commits after each call. A transient one goes on until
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

// submission is the proposals for branches of one instance that wait for the commit loop together.
type submission struct {
	owner *activeInstance
	group *WorkGroup
	works []*work // guarded by owner.submitting until seal has been called
}

// submit has a proposal committed, with those for other branches that are still waiting for the loop.
func (e *Engine) submit(w *work) {
	owner := w.owner
	owner.submitting.Lock()
	if s := owner.submission; s != nil && s.group == w.group {
		s.works = append(s.works, w)
		owner.submitting.Unlock()
		return
	}
	s := &submission{owner: owner, group: w.group, works: []*work{w}}
	owner.submission = s
	owner.submitting.Unlock()
	priority := priorityOf(w.proposal.root)
	e.DB.Submit(priority, func(tx *storage.Tx) error { return e.execute(tx, priority, s.group, s.commit) }, s.done)
}

// seal keeps further proposals from joining.
func (s *submission) seal() {
	s.owner.submitting.Lock()
	defer s.owner.submitting.Unlock()
	if s.owner.submission == s {
		s.owner.submission = nil
	}
}

func (s *submission) commit(c *Change) error {
	s.seal()
	e, instance := c.engine, Get(c.Tx, s.owner.id)
	var index flow.TokenIndex
	if instance != nil && len(s.works) > 1 {
		index = flow.IndexTokens(instance)
	}
	proposals := make([]*Proposal, 0, 1)
	for _, w := range s.works {
		if instance != nil && e.isAwaited(instance, index, w.Call) {
			proposals = append(proposals, &w.proposal)
			continue
		}
		w.proposal.outdated = false
		c.Tx.After(func() { // another process may have the call, and may hand it back
			e.mu.Lock()
			defer e.mu.Unlock()
			e.forget(w)
		})
	}
	if len(proposals) == 0 {
		return nil
	}
	return c.Commit(proposals...)
}

func (s *submission) done(err error) {
	s.seal()
	e := s.owner.engine
	if err != nil {
		e.Logger.Error("a step's result could not be stored", "instance", s.owner.id, "error", err)
	}
	for _, w := range s.works {
		switch {
		case err != nil:
			go e.submitLater(w, err)
		case w.proposal.outdated:
			go e.repeat(w)
		default:
			e.end(w)
		}
	}
}

// submitLater lets whoever waits go with the error, and keeps the proposal until it can be committed.
func (e *Engine) submitLater(w *work, err error) {
	waiting, nobody := w.group, new(WorkGroup)
	nobody.Hold()
	e.mu.Lock()
	w.group = nobody
	e.mu.Unlock()
	waiting.Interrupt(err)
	waiting.Release()
	e.sleep(w.ctx, e.Clock.Now().Add(pauseAfterStoreError))
	if e.isClosing() || w.ctx.Err() != nil {
		e.end(w)
	} else {
		e.submit(w)
	}
}

func priorityOf(instance *flow.Instance) storage.Priority {
	if instance.Background {
		return storage.Background
	}
	return storage.Urgent
}
