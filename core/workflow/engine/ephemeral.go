package engine

import (
	"context"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// An ephemeral instance is never stored: it exists in a proposal, and in the transaction that commits
// it. Its id follows firstEphemeral, far from those of stored instances, and counts up for its children.
const firstEphemeral = 1 << 62

func isEphemeral(id uint64) bool { return firstEphemeral < id && id < firstEphemeral+1<<32 }

func (c *Change) insertEphemeral(instance *flow.Instance) {
	Instances.Insert(c.Tx, instance)
	c.ephemerals = max(c.ephemerals, instance.ID-firstEphemeral)
	for _, child := range instance.Children { // the ids of those that have ended are not used again
		c.ephemerals = max(c.ephemerals, child-firstEphemeral)
	}
}

// EphemeralRun asks for a model to be run on one payload, without a stored instance.
type EphemeralRun struct {
	Version   *catalog.Version
	Origin    flow.Instance
	Variables data.Map
	Key       string           // tells this run from any other, and stays the same when it is repeated
	From      []*flow.Instance // the Lineage of an earlier run that failed, to go on from its failed step
}

// Propose advances an ephemeral instance until it ends, fails, or would wait for a person, a timer or a
// callback. When ctx ends, the step under way fails with its cause. An error means that the instance
// could not start, or that the engine is closing. Pass the proposal to Change.Commit.
func (e *Engine) Propose(ctx context.Context, run EphemeralRun) (*Proposal, error) {
	p, err := e.propose(ctx, run, callSettings{key: run.Key, binaries: e.Blobs, priority: storage.Background}, e.sleep)
	if err == nil {
		mergeSets(p.moves)
		p.shed()
	}
	return p, err
}

// DryRun is Propose for a proposal that will not be committed. It keeps no binaries, sits out no
// backoff, and does not call the steps that act outside the store, whose ids it returns.
func (e *Engine) DryRun(ctx context.Context, run EphemeralRun) (p *Proposal, skipped []string, err error) {
	scratch := e.Blobs.Scratch()
	defer scratch.Drop()
	p, err = e.propose(ctx, run, callSettings{key: run.Key, binaries: scratch, priority: storage.Background, skipOutside: true}, func(context.Context, time.Time) {})
	if err != nil {
		return nil, nil, err
	}
	for _, m := range p.moves {
		for _, o := range m.outcomes {
			if o.skipped {
				skipped = append(skipped, o.step.ID)
			}
		}
	}
	return p, skipped, nil
}

func (e *Engine) propose(ctx context.Context, run EphemeralRun, calls callSettings, sleep func(context.Context, time.Time)) (*Proposal, error) {
	for {
		p := new(e.newProposal(run.Version, calls))
		r := &ephemeralPolicy{engine: e, ctx: ctx, run: run, sleep: sleep}
		err := e.advance(p, r)
		r.endCall()
		if !p.view.outdated() {
			return p, err
		}
	}
}

// ephemeralPolicy takes an instance and its children as far as they go. With no stored instance to
// fire timers for, it keeps their backoffs and deadlines itself.
type ephemeralPolicy struct {
	engine *Engine
	ctx    context.Context
	run    EphemeralRun
	sleep  func(ctx context.Context, until time.Time)

	seat         *pool
	stopDeadline func()
}

// next implements policy.
func (r *ephemeralPolicy) next(p *Proposal) (call invocation, err error) {
	if p.preview == nil {
		err = r.begin(p)
	}
	for err == nil {
		r.endCall()
		call.instance, call.token, err = p.preview.nextCall()
		if call.token == nil {
			break
		}
		if r.ctx.Err() != nil {
			err = p.preview.applyToAll(flow.Expire{Message: context.Cause(r.ctx).Error()}, r.engine.now())
			continue
		}
		call.version, err = p.preview.change.versionOf(call.instance)
		if err != nil {
			break
		}
		call.ctx = r.until(p.preview.deadline)
		if r.await(call) {
			return call, nil
		}
		if r.engine.isClosing() {
			return invocation{}, ErrStopping
		}
		now := r.engine.now()
		if call.ctx.Err() == nil && call.token.Due.After(now) {
			now = call.token.Due // a dry run has not slept
		}
		err = p.preview.applyToAll(flow.Tick{}, now)
	}
	return invocation{}, err
}

// begin starts the instance on the draft, or retries the one that failed. The proposal begins from there.
func (r *ephemeralPolicy) begin(p *Proposal) (err error) {
	p.preview = r.engine.newPreview(p)
	c, origin := p.preview.change, r.run.Origin
	origin.ID, c.ephemerals = firstEphemeral+1, 1
	for _, instance := range r.run.From {
		c.insertEphemeral(instance.Fork())
	}
	if len(r.run.From) > 0 {
		err = c.RetryLineage(origin.ID, flow.Retry{})
	} else {
		_, err = c.Start(r.run.Version, origin, flow.Start{Variables: r.run.Variables})
	}
	if err != nil {
		return err
	}
	if err := c.reportEnded(c.Now); err != nil {
		return err
	}
	lineage := Lineage(c.Tx, origin.ID)
	p.root, p.others = lineage[0], lineage[1:]
	c.ephemerals = 0 // counted as the commit will count them
	for _, instance := range lineage {
		c.insertEphemeral(instance)
	}
	return nil
}

// until returns the context for a call that a deadline, unless it is zero, cuts short.
func (r *ephemeralPolicy) until(deadline time.Time) context.Context {
	if deadline.IsZero() {
		return r.ctx
	}
	ctx, cancel := context.WithCancel(r.ctx)
	clock := r.engine.Clock
	timer := clock.AfterFunc(clock.Until(deadline), cancel)
	if !clock.Now().Before(deadline) {
		cancel()
	}
	r.stopDeadline = func() {
		timer.Stop()
		cancel()
	}
	return ctx
}

// await waits out a call's backoff and for a seat in its pool, and reports whether it may then be made.
func (r *ephemeralPolicy) await(call invocation) bool {
	e := r.engine
	if !call.token.Due.IsZero() {
		r.sleep(call.ctx, call.token.Due)
	}
	if call.token.Wait != flow.ForCall {
		return false
	}
	key := poolFor(call.version, call.token)
	for call.ctx.Err() == nil && !e.isClosing() {
		r.seat = e.changeSeat(nil, key, storage.Background)
		if !e.isPaused(key) {
			return call.ctx.Err() == nil && !e.isClosing()
		}
		r.leaveSeat()
		e.sitOutPause(call.ctx, key)
	}
	return false
}

// endCall gives back what the last call held.
func (r *ephemeralPolicy) endCall() {
	r.leaveSeat()
	if r.stopDeadline != nil {
		r.stopDeadline()
		r.stopDeadline = nil
	}
}

func (r *ephemeralPolicy) leaveSeat() {
	if r.seat != nil {
		r.engine.leaveSeat(r.seat)
		r.seat = nil
	}
}
