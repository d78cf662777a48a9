package engine

import (
	"context"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// A policy decides how far an instance advances before its proposal is committed. That is all in which
// stored, transient and ephemeral instances and tries differ: see work, ephemeralPolicy and trialPolicy.
type policy interface {
	// next waits until the proposal's next call may be made. It returns no token to end the proposal.
	next(p *Proposal) (invocation, error)
}

// invocation is a call that may be made now.
type invocation struct {
	ctx      context.Context
	version  *catalog.Version
	instance *flow.Instance
	token    *flow.Token
}

// advance is the one way in which a model runs. It makes the calls that a policy allows, over the
// proposal's view, and adds their outcomes to the proposal. It stores nothing; Change.Commit does.
func (e *Engine) advance(p *Proposal, r policy) (err error) {
	defer p.view.close()
	defer fault.Recover(e.Logger, "a workflow", &err)
	for {
		next, err := r.next(p)
		if p.view.outdated() {
			return storage.ErrOutdated
		} else if err != nil || next.token == nil {
			return err
		}
		outcome := e.call(p, next)
		if p.view.outdated() {
			return storage.ErrOutdated
		}
		if cancelled := outcome.err != nil && next.ctx.Err() != nil; !cancelled {
			p.add(next.instance.ID, outcome)
		}
	}
}
