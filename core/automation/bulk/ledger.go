package bulk

import (
	"slices"

	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// ledger keeps the status of each of a run's payloads, and the run's counts, within a change. It reads
// the records anew each time, because starting an instance can also finish it, which changes them.
type ledger struct {
	*engine.Change
	run uint64
}

func (l ledger) current() *Run { return Get(l.Tx, l.run) }

func (l ledger) edit(change func(*Run)) {
	run := *l.current()
	change(&run)
	run.updateState(l.Now)
	Runs.Put(l.Tx, &run)
}

func (l ledger) chunk(item int) *statusChunk {
	return statusChunks.Get(l.Tx, chunkKey(l.run, item/chunkSize))
}

func (l ledger) state(item int) itemState { return l.chunk(item).States[item%chunkSize] }

// set stores a payload's state, and keeps the counts right.
func (l ledger) set(item int, next itemState) {
	chunk := *l.chunk(item)
	previous := chunk.States[item%chunkSize].Status
	chunk.States = slices.Clone(chunk.States)
	chunk.States[item%chunkSize] = next
	statusChunks.Put(l.Tx, &chunk)
	if previous == next.Status {
		return
	}
	if previous == Failed {
		retried := *FailureOf(l.Tx, l.run, item)
		retried.Retried = true
		failures.Put(l.Tx, &retried)
	}
	l.edit(func(run *Run) {
		run.count(previous, -1)
		run.count(next.Status, +1)
		if next.Status == Pending {
			run.Cursor = min(run.Cursor, chunk.Number)
		}
	})
}

func (r *Run) count(status Status, change int) {
	switch status {
	case Active:
		r.Active += change
	case Succeeded:
		r.Succeeded += change
	case Failed:
		r.Failed += change
	case Pending: // what the others leave
	}
}

// fail records a payload's failure. While the run has retries left for it, it is pending again.
func (l ledger) fail(item int, payload string, failure Failure, retriable bool) {
	next := l.state(item)
	next.HasFailed = true
	if retriable && next.Status == Active && int(next.Retries) < l.current().Retries {
		next.Status, failure.Retried = Pending, true
		next.Retries++
	} else {
		next.Status = Failed
	}
	l.set(item, next)
	failure.Run, failure.Item, failure.Cause = l.run, item, flow.CauseOf(failure.Message, payload)
	failures.Put(l.Tx, &failure)
}

func (l ledger) move(item int, to Status) {
	next := l.state(item)
	next.Status = to
	l.set(item, next)
}

// Track is the engine hook that has a payload's status follow its instance, whoever changes that.
func Track(change *engine.Change, before, after *flow.Instance) error {
	if after.Run == 0 || Get(change.Tx, after.Run) == nil { // an instance can outlive its purged run
		return nil
	}
	l, item, isRoot := ledger{change, after.Run}, after.Item, after.Parent == 0
	if isRoot && before == nil {
		begun := l.state(item)
		begun.Instance, begun.Status = after.ID, Active
		l.set(item, begun)
	}
	failure, hadFailed := failureIn(after), before != nil && failureIn(before) != nil
	if failure == nil && !hadFailed && after.Live() || !isRoot && !after.Live() {
		return nil
	}
	switch current := l.state(item); {
	case isRoot && current.Instance != after.ID: // a retry has replaced it
	case after.State == flow.Completed:
		l.move(item, Succeeded)
	case failure != nil:
		if current.Status != Pending || !after.Live() {
			l.fail(item, after.Payload, *failure, after.State == flow.Running)
		}
	case failureIn(engine.Lineage(change.Tx, current.Instance)...) == nil:
		l.move(item, Active)
	}
	return nil
}

// Create stores a run that has been checked, with its frozen selection. Manager.Drive then works it.
func Create(change *engine.Change, plan Plan, initiator flow.Person, payloads []string, own OwnVariables) uint64 {
	run := &Run{ID: runIDs.Next(change.Tx), Plan: plan, Initiator: initiator, Started: change.Now, Total: len(payloads)}
	run.resume(change.Now)
	run.updateState(change.Now)
	Runs.Insert(change.Tx, run)
	freeze(change.Tx, run.ID, payloads, own)
	return run.ID
}

// Payloads returns a run's frozen selection.
func Payloads(r storage.Reader, run uint64) (payloads []string, own OwnVariables) {
	own = OwnVariables{}
	for item := range Items(r, run, 0) {
		payloads = append(payloads, item.Payload)
		if item.Variables != nil {
			own[item.Payload] = item.Variables
		}
	}
	return payloads, own
}
