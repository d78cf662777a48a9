package retention

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/internal/idempotency"
	"github.com/wftui/wftui/core/ops/report"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/task"
	"github.com/wftui/wftui/core/workflow/thread"
	"github.com/wftui/wftui/storage"
)

// Other writes wait while a chunk is removed, so it ends at whichever of these it reaches first.
const (
	chunkRecords = 128
	chunkBytes   = 1 << 20
	chunkTime    = 5 * time.Millisecond
)

// Purge is one purge under way.
type Purge struct {
	Engine *engine.Engine
	// Archive writes instances, whose ids are sorted, to a file. It returns the path once that is on disk.
	Archive func(ids []uint64) (path string, err error)
	// Audit joins the first commit that removes anything.
	Audit func(change *engine.Change, outcome Outcome)
	// Progress hears how far the purge has come. An error stops it.
	Progress func(stage string, done, total int) error
}

// Run removes a selection, gives the disk space back, and records the outcome as the last purge's.
func (p Purge) Run(selection Selection) (Outcome, error) {
	db := p.Engine.DB
	before, err := db.Usage()
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := p.Remove(selection)
	if err == nil && !selection.IsEmpty() {
		outcome.Reclaimed, err = p.reclaim(before)
	}
	if err != nil {
		return outcome, err
	}
	outcome.Time = p.Engine.Clock.Now()
	return outcome, db.UpdateBehind(func(tx *storage.Tx) error {
		tx.UseReserve()
		recordOutcome(tx, outcome)
		return nil
	})
}

func (p Purge) reclaim(before storage.Usage) (int64, error) {
	if err := p.Progress("giving back disk space", 0, 0); err != nil {
		return 0, err
	}
	if err := p.Engine.DB.Reclaim(); err != nil {
		return 0, err
	}
	after, err := p.Engine.DB.Usage()
	return max(0, before.OnDisk-after.OnDisk), err
}

// Remove archives the selection's instances, and then deletes all of it.
func (p Purge) Remove(selection Selection) (outcome Outcome, err error) {
	outcome = Outcome{Instances: len(selection.Instances), Runs: len(selection.Runs), Emails: len(selection.Letters)}
	instances := slices.Sorted(slices.Values(selection.Instances))
	if len(instances) > 0 {
		outcome.Archive, err = p.Archive(instances)
		if err != nil {
			return outcome, err
		}
	}
	r := &removal{Purge: p, outcome: outcome}
	if err := r.removeInstances(instances); err != nil {
		return outcome, err
	}
	if err := r.removeEach("removing emails", selection.Letters, mailqueue.Delete); err != nil {
		return outcome, err
	}
	if err := r.removeEach("removing runs", selection.Runs, bulk.Delete); err != nil {
		return outcome, err
	}
	return outcome, r.sweepRuns()
}

// removal is the deleting part of a purge.
type removal struct {
	Purge
	outcome Outcome
	audited bool
}

func (r *removal) commit(remove func(*engine.Change)) error {
	err := r.Engine.DoBehind(r.Engine.Unattended, func(change *engine.Change) error {
		change.Tx.UseReserve()
		if !r.audited {
			r.Audit(change, r.outcome)
		}
		remove(change)
		return nil
	})
	r.audited = true
	return err
}

func (r *removal) removeInstances(ids []uint64) error {
	for done := 0; done < len(ids); {
		if err := r.Progress("removing", done, len(ids)); err != nil {
			return err
		}
		var chunk instanceChunk
		err := r.Engine.DB.View(func(view storage.Reader) error {
			chunk = nextInstanceChunk(view, ids[done:min(len(ids), done+r.Engine.DB.Piece(chunkRecords))])
			return nil
		})
		if err == nil {
			err = r.commit(func(change *engine.Change) { chunk.remove(change, &r.Engine.Models) })
		}
		if err != nil {
			return err
		}
		done += len(chunk.ids)
	}
	return nil
}

// instanceChunk is some instances and what belongs to them, looked for outside the commit loop.
type instanceChunk struct {
	ids       []uint64
	startKeys idempotency.StartKeys
	decisions task.DecisionKeys
	requests  gate.RequestKeys
}

func nextInstanceChunk(r storage.Reader, ids []uint64) instanceChunk {
	count, size := 0, 0
	for ; count < len(ids) && size < chunkBytes; count++ {
		if instance := engine.Get(r, ids[count]); instance != nil {
			size += instance.Msgsize()
		}
	}
	ids = ids[:count]
	return instanceChunk{ids, idempotency.StartKeysOf(r, ids), task.DecisionsIn(r, ids), gate.KeysOfRequests(r, ids)}
}

func (c instanceChunk) remove(change *engine.Change, models *catalog.Catalog) {
	var keys []string
	for _, id := range c.ids {
		keys = append(keys, engine.Key(id))
	}
	engine.Instances.Prefetch(change.Tx, slices.Values(keys))
	ended := slices.DeleteFunc(engine.GetAll(change.Tx, c.ids), (*flow.Instance).Live)
	report.Keep(change.Tx, models, ended)
	var requests []uint64
	for _, instance := range ended {
		if instance.Parent == 0 && instance.Waited {
			requests = append(requests, instance.ID)
		}
		change.Forget(instance)
	}
	thread.Forget(change.Tx, requests)
	c.requests.Delete(change.Tx)
	c.startKeys.Free(change.Tx)
	c.decisions.Delete(change.Tx)
}

func (r *removal) removeEach(stage string, ids []uint64, remove func(*storage.Tx, uint64)) error {
	for done := 0; done < len(ids); {
		if err := r.Progress(stage, done, len(ids)); err != nil {
			return err
		}
		var next int
		err := r.commit(func(change *engine.Change) {
			hasRoom := newChunk(change.Tx)
			for next = done; next < len(ids) && hasRoom(); next++ {
				remove(change.Tx, ids[next])
			}
		})
		if err != nil {
			return err
		}
		done = next
	}
	return nil
}

// sweepRuns also finishes what an interrupted purge has left.
func (r *removal) sweepRuns() error {
	for more := true; more; {
		if err := r.Progress("removing runs", 0, 0); err != nil {
			return err
		}
		err := r.Engine.DB.UpdateBehind(func(tx *storage.Tx) error {
			tx.UseReserve()
			more = bulk.Sweep(tx, newChunk(tx))
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// newChunk returns a function that says whether a change may take on one more item. The first always fits.
func newChunk(tx *storage.Tx) (hasRoom func() bool) {
	began, bytes, items := time.Now(), tx.Bytes(), 0
	return func() bool {
		items++
		return items == 1 || items <= chunkRecords && tx.Bytes()-bytes < chunkBytes && time.Since(began) < chunkTime
	}
}
