package engine

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/blob"
)

// firstPerformed is where the ids of a Performance's instances begin, beyond any that is stored.
const firstPerformed = 1 << 62

// Performance is a model run on one payload without a stored instance: the same state machine and
// handlers, on a draft. Nothing happens to the store until Change.Commit.
type Performance struct {
	Version   *catalog.Version
	Origin    flow.Instance
	Variables data.Map
	Key       string               // tells this performance from any other, and stays the same when it is repeated
	From      []*flow.Instance     // the Lineage of an earlier one that failed, to go on from its failed step
	Document  *repository.Document // the payload's, if the caller has read it already
	DryRun    bool                 // steps that act outside the store are not called

	Lineage []*flow.Instance // as it ended, failed or came to wait
	Skipped []string         // the steps that a dry run did not call

	reading
	lastID  uint64
	effects []performed
	scratch *blob.Scratch // of a dry run
}

type performed struct {
	instance *flow.Instance
	*answer
}

// Draft returns the content as the performance has left it.
func (p *Performance) Draft() *storage.Tx { return p.tx() }

func (w *work) dryRun() bool { return w.performance != nil && w.performance.DryRun }

// Perform runs until the instance ends, fails, or would wait for a person, a timer or a callback. When
// ctx ends, the step under way fails with its cause. An error means that it could not start, or that
// the engine is closing.
func (e *Engine) Perform(ctx context.Context, p *Performance) error {
	p.reading, p.lastID, p.effects, p.Skipped = reading{db: e.DB}, firstPerformed, nil, nil
	if p.DryRun {
		p.scratch = e.Blobs.Scratch()
		defer p.scratch.Drop()
	}
	if p.Document != nil {
		repository.Documents.Assume(p.tx(), p.Document)
	}
	c := e.newChange(p.tx(), nil)
	c.draft, c.version, c.lastID = true, p.Version, &p.lastID
	root, err := p.begin(c)
	for err == nil {
		p.Lineage = Lineage(c.Tx, root)
		instance, token := nextCall(p.Lineage)
		if token == nil {
			return c.Tx.Err()
		}
		if ctx.Err() != nil {
			err = c.ExpireLineage(root, flow.Expire{Message: context.Cause(ctx).Error()})
		} else {
			err = e.performCall(ctx, p, c, instance, token)
		}
	}
	return err
}

func (p *Performance) begin(c *Change) (root uint64, err error) {
	if len(p.From) == 0 {
		instance, err := c.Start(p.Version, p.Origin, flow.Start{Variables: p.Variables})
		if err != nil {
			return 0, err
		}
		return instance.ID, nil
	}
	for _, instance := range p.From {
		Instances.Insert(c.Tx, instance.Fork())
		p.lastID = max(p.lastID, instance.ID)
	}
	return p.From[0].ID, c.RetryLineage(p.From[0].ID, flow.Retry{})
}

func nextCall(lineage []*flow.Instance) (*flow.Instance, *flow.Token) {
	for _, wait := range []flow.Wait{flow.ForCall, flow.ForRetry} {
		for _, instance := range lineage {
			if token := instance.First(wait); token != nil {
				return instance, token
			}
		}
	}
	return nil, nil
}

// performCall takes a token one move on: through its backoff, its timeout or its call.
func (e *Engine) performCall(ctx context.Context, p *Performance, c *Change, instance *flow.Instance, token *flow.Token) error {
	version, err := c.versionOf(instance)
	if err != nil {
		return err
	}
	w := &work{Call: flow.Call{Token: token.ID, Turn: token.Turn}, version: version, ctx: ctx, latest: instance, performance: p, scratch: p.scratch}
	if deadline := nextDeadline(p.Lineage); !deadline.IsZero() {
		var cancel context.CancelFunc
		w.ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		defer e.Clock.AfterFunc(e.Clock.Until(deadline), cancel).Stop()
	}
	if !token.Due.IsZero() && !p.DryRun {
		e.pause(w, token.Due)
	}
	var a *answer
	if token.Wait == flow.ForCall {
		a = e.callInTurn(poolFor(version, token), w)
	}
	c.Now = e.now()
	switch {
	case a != nil && (a.err == nil || w.ctx.Err() == nil):
		return p.record(c, instance, a)
	case e.isClosing():
		return ErrStopping
	case w.ctx.Err() == nil:
		c.Now = later(c.Now, token.Due) // a dry run does not sit out a backoff
	}
	for i := 0; err == nil && i < len(p.Lineage); i++ {
		_, err = c.Apply(p.Lineage[i].ID, flow.Tick{})
	}
	return err
}

// nextDeadline includes those of the splits and containers that a step is in.
func nextDeadline(lineage []*flow.Instance) (next time.Time) {
	for _, instance := range lineage {
		for t := range instance.Tokens {
			token := &instance.Tokens[t]
			if token.Wait != flow.ForRepair && !token.Deadline.IsZero() && (next.IsZero() || token.Deadline.Before(next)) {
				next = token.Deadline
			}
		}
	}
	return next
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func (p *Performance) record(c *Change, instance *flow.Instance, a *answer) error {
	_, err := c.finish(instance, a)
	if err == nil && a.err == nil && a.hasEffects() && !p.joinLast(a) {
		p.effects = append(p.effects, performed{instance, a})
	}
	return err
}

// joinLast folds an answer into the one before if both only set properties of one node, which spares
// the commit loop rewriting that node for each.
func (p *Performance) joinLast(a *answer) bool {
	if len(p.effects) == 0 || len(p.Lineage) > 1 {
		return false
	}
	last := p.effects[len(p.effects)-1]
	first, second := last.onlySet(), a.onlySet()
	if first == nil || second == nil || first.Path != second.Path || last.step.RunAs != a.step.RunAs || last.instance.ID != p.Lineage[0].ID {
		return false
	}
	maps.Copy(first.Props, second.Props)
	return true
}

func (a *answer) onlySet() *content.Edit {
	if edits := a.result.Edits; len(edits) == 1 && len(a.result.Starts)+len(a.result.Mails) == 0 &&
		edits[0].Op == content.OpSet && len(edits[0].Unset) == 0 && edits[0].Props != nil {
		return &edits[0]
	}
	return nil
}

// ErrOutdated says that content which a Performance read has changed, so it must be performed again.
var ErrOutdated = errors.New("the content has changed")

// Commit makes all the edits, starts and mails of a performance's completed steps.
func (c *Change) Commit(p *Performance) error {
	if p.outdated(c.Tx) {
		return ErrOutdated
	}
	c.origin = 0 // several performances may share a change
	for _, done := range p.effects {
		if _, err := c.passGate([]member{{Instance: done.instance}}, done.step, &done.result); err != nil {
			return err
		}
	}
	return nil
}
