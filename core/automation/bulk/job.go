package bulk

import (
	"context"
	"errors"
	"strconv"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// job is an active payload of the serial or the parallel runner, which works it as an ephemeral instance.
type job struct {
	run     *Run
	item    Item
	request engine.EphemeralRun
	refusal error // why it cannot begin
}

// prepare makes the jobs for payloads that a change has made active.
func (d *driver) prepare(change *engine.Change, run *Run, items []Item) (jobs []job) {
	if run.Runner == Engine || len(items) == 0 {
		return nil
	}
	version, refusal := d.engine.Models.Version(change.Tx, run.Model, run.Version)
	keyPrefix := strconv.FormatInt(run.Started.UnixMilli(), 36) + "-r" + strconv.FormatUint(run.ID, 10) + "-"
	for _, item := range items {
		request := engine.EphemeralRun{
			Version: version, Origin: run.origin(item), Variables: run.variables(item), Key: keyPrefix + strconv.Itoa(item.Number),
		}
		if (ledger{change, run.ID}).state(item.Number).HasFailed {
			request.From = FailureOf(change.Tx, run.ID, item.Number).Lineage
		}
		jobs = append(jobs, job{run, item, request, refusal})
	}
	return jobs
}

// assign gives each job to an idle worker, or else to a new one. Workers stay while the run goes on,
// since growing a goroutine's stack costs as much as a quick step.
func (d *driver) assign(jobs []job) {
	for _, first := range jobs {
		d.work.Hold()
		select {
		case d.idle <- first:
		default:
			d.workers.Go(func() {
				for next, more := first, true; more; next, more = <-d.idle {
					d.runJob(&next)
					d.work.Release()
				}
			})
		}
	}
}

// runJob commits a payload's edits with its status, so a crash before that leaves nothing to undo.
func (d *driver) runJob(j *job) {
	repeating := false
	for {
		outdated, err := d.attempt(j)
		switch {
		case err == nil && outdated == nil:
			return
		case d.lease.Context.Err() != nil:
			return // the payload stays active, for whoever holds the lease next
		case err != nil:
			d.sitOutOutage(j, err)
		case !repeating:
			repeating = true
			defer d.engine.AwaitRepeat(d.lease.Context, outdated)()
		}
	}
}

// sitOutOutage lets whoever waits for the run learn of an error, and pauses before the next attempt.
func (d *driver) sitOutOutage(j *job, err error) {
	d.engine.Logger.Error("a payload's result could not be stored", "run", d.id, "payload", j.item.Payload, "error", err)
	d.work.Interrupt(err)
	d.work.Release()
	defer d.work.Hold()
	select {
	case <-d.engine.Clock.After(pauseOnError):
	case <-d.lease.Context.Done():
	}
}

// attempt works a payload once. It returns the proposal if that was outdated, and an error only for an outage.
func (d *driver) attempt(j *job) (outdated *engine.Proposal, err error) {
	proposal, refusal := d.propose(j)
	if isOutage(refusal) {
		return nil, refusal
	}
	err = d.do(func(change *engine.Change) error { return ledger{change, d.id}.conclude(j, proposal, refusal) })
	if fault.IsPanic(err) { // so that the payload fails, and is not tried for ever
		refusal = err
		err = d.do(func(change *engine.Change) error { return ledger{change, d.id}.conclude(j, nil, refusal) })
	}
	if err == nil && refusal == nil && proposal.Outdated() {
		return proposal, nil
	}
	return nil, err
}

func (d *driver) propose(j *job) (*engine.Proposal, error) {
	if j.refusal != nil {
		return nil, j.refusal
	}
	ctx := context.Background()
	if j.run.Timeout > 0 {
		var cancel context.CancelCauseFunc
		ctx, cancel = context.WithCancelCause(ctx)
		defer cancel(nil)
		defer d.engine.Clock.AfterFunc(j.run.Timeout, func() { cancel(errors.New(timedOut(j.run))) }).Stop()
	}
	return d.engine.Propose(ctx, j.request)
}

// isOutage reports whether an error is the store's or the server's, and says nothing about the payload.
func isOutage(err error) bool {
	code := fault.CodeOf(err)
	return code == fault.Unavailable || code == fault.Internal && !fault.IsPanic(err)
}

// conclude commits a payload's proposal, and records how the payload has ended.
func (l ledger) conclude(j *job, proposal *engine.Proposal, refusal error) error {
	if refusal == nil {
		refusal = l.Tx.Try(func() error { return l.Commit(proposal) })
	}
	switch {
	case isOutage(refusal):
		return refusal
	case refusal != nil:
		l.fail(j.item.Number, j.item.Payload, Failure{Message: refusal.Error(), Lineage: j.request.From}, false)
	case proposal.Outdated(): // it stays active
	case proposal.Lineage()[0].State == flow.Completed:
		l.move(j.item.Number, Succeeded)
	default:
		l.failAt(j.item, proposal.Lineage())
	}
	return nil
}

// failAt records where an ephemeral instance has stopped, so that a retry goes on from there.
func (l ledger) failAt(item Item, lineage []*flow.Instance) {
	root, failure := lineage[0], failureIn(lineage...)
	if failure == nil { // a child model has gained such a step since the run was checked
		failure = &Failure{Step: root.Tokens[0].Step, Message: "the step has to wait, which only the engine runner can"}
	}
	if root.Live() {
		failure.Lineage = lineage
	}
	l.fail(item.Number, item.Payload, *failure, root.Live())
}
