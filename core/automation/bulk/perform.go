package bulk

import (
	"context"
	"errors"
	"strconv"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// part is an active payload of a run without instances.
type part struct {
	run         *Run
	item        Item
	performance *engine.Performance
	refusal     error // why it cannot be performed
}

// prepare reads what payloads need in the commit loop, which then has it at hand for their commits.
func (d *driver) prepare(change *engine.Change, run *Run, items []Item) (parts []part) {
	if run.Runner == Engine || len(items) == 0 {
		return nil
	}
	version, refusal := d.engine.Models.Version(change.Tx, run.Model, run.Version)
	keyPrefix := strconv.FormatInt(run.Started.UnixMilli(), 36) + "-r" + strconv.FormatUint(run.ID, 10) + "-"
	for _, item := range items {
		document, _ := content.Split(item.Payload)
		p := &engine.Performance{
			Version: version, Origin: run.origin(item), Variables: run.Variables, Key: keyPrefix + strconv.Itoa(item.Number),
			Document: repository.Documents.Get(change.Tx, document),
		}
		if (ledger{change, run.ID}).mark(item.Number).HasFailed {
			p.From = FailureOf(change.Tx, run.ID, item.Number).Lineage
		}
		parts = append(parts, part{run, item, p, refusal})
	}
	return parts
}

// assign gives each part to an idle performer, or else to a new one. They stay while the run goes on,
// since growing a goroutine's stack costs as much as a quick step.
func (d *driver) assign(parts []part) {
	for _, first := range parts {
		d.work.Hold()
		select {
		case d.idle <- first:
		default:
			d.performers.Go(func() {
				for next, more := first, true; more; next, more = <-d.idle {
					d.perform(next)
					d.work.Release()
				}
			})
		}
	}
}

// perform commits a payload's edits with its status, so a crash before that leaves nothing to undo.
func (d *driver) perform(p part) {
	var passTurn func()
	defer func() {
		if passTurn != nil {
			passTurn()
		}
	}()
	for {
		err := d.attempt(p)
		switch p.performance.Document = nil; {
		case err == nil:
			return
		case d.lease.Context.Err() != nil:
			return // the payload stays active, for the next term
		case errors.Is(err, engine.ErrOutdated):
			if passTurn == nil {
				passTurn = d.engine.AwaitTurn(d.lease.Context, p.performance)
			}
			continue
		}
		d.engine.Logger.Error("a payload's result could not be stored", "run", d.id, "payload", p.item.Payload, "error", err)
		d.work.Interrupt(err) // whoever waits learns why, while the payload is tried until it can be stored
		d.work.Release()
		select {
		case <-d.engine.Clock.After(pauseOnError):
		case <-d.lease.Context.Done():
		}
		d.work.Hold()
	}
}

func (d *driver) attempt(p part) error {
	refusal := p.refusal
	if refusal == nil {
		ctx := context.Background()
		if p.run.Timeout > 0 {
			var cancel context.CancelCauseFunc
			ctx, cancel = context.WithCancelCause(ctx)
			defer cancel(nil)
			defer d.engine.Clock.AfterFunc(p.run.Timeout, func() { cancel(errors.New(timedOut(p.run))) }).Stop()
		}
		refusal = d.engine.Perform(ctx, p.performance)
	}
	if code := fault.CodeOf(refusal); code == fault.Internal || code == fault.Unavailable {
		return refusal
	}
	return d.do(func(change *engine.Change) error {
		return ledger{change, d.id}.conclude(p.item, p.performance, refusal)
	})
}

func (l ledger) conclude(item Item, p *engine.Performance, refusal error) error {
	if refusal == nil {
		refusal = l.Tx.Try(func() error { return l.Commit(p) })
	}
	if fault.CodeOf(refusal) == fault.Internal {
		return refusal
	} else if refusal != nil {
		l.fail(item.Number, item.Payload, Failure{Message: refusal.Error(), Lineage: p.From}, false)
		return nil
	}
	root := p.Lineage[0]
	if root.State == flow.Completed {
		l.move(item.Number, Succeeded)
		return nil
	}
	failure := failureIn(p.Lineage...)
	if failure == nil { // a child model has gained such a step since the run was checked
		failure = &Failure{Step: root.Tokens[0].Step, Message: "the step has to wait, which only the engine runner can"}
	}
	if root.Live() {
		failure.Lineage = p.Lineage
	}
	l.fail(item.Number, item.Payload, *failure, root.Live())
	return nil
}
