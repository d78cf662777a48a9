package undo

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// leftOf tells which of a run's payloads an undo is to take on. One that goes on has those of its record. A
// repeat passes over what has been undone, since whatever has happened to that since is somebody's own work.
func leftOf(r storage.Reader, run *bulk.Run, record uint64) (isLeft func(payload string) bool) {
	if bulk.Get(r, record) != nil {
		own := payloadsOf(r, record)
		return func(payload string) bool { return own[payload] }
	}
	if run.UndoneBy == 0 {
		return func(string) bool { return true }
	}
	undone, changed := undoneAt(r, run.ID), changedAt(r, run.ID)
	return func(payload string) bool { return !undone[payload].After(changed[payload]) }
}

func payloadsOf(r storage.Reader, run uint64, statuses ...bulk.Status) map[string]bool {
	payloads := map[string]bool{}
	for item := range bulk.Items(r, run, 0, statuses...) {
		payloads[item.Payload] = true
	}
	return payloads
}

// undoneAt says when each payload was last undone whole, unless that undo has been taken back in turn.
func undoneAt(r storage.Reader, run uint64) map[string]time.Time {
	undos := map[uint64][]*bulk.Run{}                          // by the run that they take back
	for _, later := range bulk.Runs.Scan(r, storage.Range{}) { // newest first
		if later.ID <= run {
			break
		}
		undos[later.Undoes] = append(undos[later.Undoes], later)
	}
	times := map[string]time.Time{}
	for _, undo := range undos[run] {
		undone := payloadsOf(r, undo.ID, bulk.Succeeded)
		for _, redo := range undos[undo.ID] {
			for payload := range changedAt(r, redo.ID) {
				delete(undone, payload)
			}
		}
		for payload := range undone {
			keepLatest(times, payload, undo.Started)
		}
	}
	return times
}

// changedAt has the payloads that a run has changed, and when it last did so. A retry may do so after an undo.
func changedAt(r storage.Reader, run uint64) map[string]time.Time {
	byItem := map[int]time.Time{}
	for v := range history.OfRun(r, run) {
		keepLatest(byItem, v.Cause.Item, v.Time)
	}
	for _, row := range live.RowsOfRun(r, run) {
		keepLatest(byItem, row.Grounds.Origin.Item, row.Time)
	}
	times := map[string]time.Time{}
	for item := range bulk.Items(r, run, 0) {
		keepLatest(times, item.Payload, byItem[item.Number])
	}
	return times
}

func keepLatest[Key comparable](times map[Key]time.Time, key Key, t time.Time) {
	if t.After(times[key]) {
		times[key] = t
	}
}

var errHasEffect = errors.New("the rehearsal has found something to take back")

// rehearse tries a plan out until it would change something. If it is idle, the tally has its conflicts.
func (j *Job) rehearse(plan runPlan, origin review.Origin) (tally Tally, idle bool, err error) {
	outcomes := runOutcomes{undone: make([]bool, len(plan.payloads)), conflicts: map[int]Outcome{}}
	var hasEffect atomic.Bool
	rehearsal := &Job{Context: j.Context, Engine: j.Engine, Work: j.Work, Editor: j.Editor, DryRun: true}
	rehearsal.Report = func(outcome Outcome) {
		outcomes.add(outcome)
		if outcome.Conflict == nil {
			hasEffect.Store(true)
		}
	}
	rehearsal.Progress = func(stage string, done, total int) error {
		if hasEffect.Load() {
			return errHasEffect
		}
		return j.Progress(stage, done, total)
	}
	err = rehearsal.carryOut(plan, origin)
	if hasEffect.Load() {
		return Tally{}, false, nil
	}
	return outcomes.tally(0), true, err
}
