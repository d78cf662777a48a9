package undo

import (
	"errors"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/revert"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// Tally is what became of the payloads that a run had changed.
type Tally struct {
	Run       uint64 // the record of the undo; 0 for a dry run, or if there was nothing to record
	Undone    int
	Conflicts []Outcome // the first of each payload that has any
}

// runPlan is the way back from a run. Its items number the payloads that the run has changed.
type runPlan struct {
	payloads     []string
	documents    []*revert.Reversal
	publications []*Publication

	resumes uint64 // the undo that was cut short and goes on, or 0
	undone  []bool // by item
}

// Run takes back a bulk run's edits and publications, and records that as a run of its own, which can be
// undone in turn. It sets the job's Report. Except in a dry run, the caller holds the intent.
func (j *Job) Run(run *bulk.Run, intent *Intent) (tally Tally, err error) {
	var plan runPlan
	err = j.Engine.DB.View(func(r storage.Reader) error {
		plan = planRun(r, run.ID, leftOf(r, run, intent.Run))
		plan.resume(r, intent.Run)
		return nil
	})
	if err != nil || len(plan.payloads) == 0 {
		return tally, err
	}
	by := flow.Person{User: j.Editor.User.Name, Actor: j.Editor.Actor}
	origin := review.Origin{Requester: review.Person(by), Override: intent.Override}
	j.Editor.Cause, j.Editor.NoLaunchers = history.Cause{Kind: history.Undo}, run.NoLaunchers
	if !j.DryRun && run.UndoneBy != 0 && plan.resumes == 0 {
		tally, idle, err := j.rehearse(plan, origin)
		if idle || err != nil {
			return tally, err
		}
	}
	if !j.DryRun {
		err = j.commit(func(c *engine.Change) (err error) {
			tally.Run = plan.resumes
			if plan.resumes != 0 {
				return bulk.ResumeUndo(c, plan.resumes, intent.Claim)
			}
			tally.Run, err = bulk.BeginUndo(c, j.Engine.DB, run.ID, by, intent.Claim, plan.payloads)
			intent.noteRun(c.Tx, tally.Run)
			return err
		})
		if err != nil {
			return tally, err
		}
	}
	j.Editor.Cause.Run, origin.Run = tally.Run, tally.Run
	outcomes := runOutcomes{undone: plan.undone, conflicts: map[int]Outcome{}}
	j.Report = outcomes.add
	err = j.carryOut(plan, origin)
	tally = outcomes.tally(tally.Run)
	if err != nil || j.DryRun {
		return tally, err
	}
	return tally, j.record(tally.Run, plan.payloads, outcomes.conflicts)
}

// carryOut begins with the public side, since that is where a mistake does its harm.
func (j *Job) carryOut(plan runPlan, origin review.Origin) error {
	if err := j.RollBack(plan.publications, origin); err != nil {
		return err
	}
	return j.Revert(plan.documents)
}

// runOutcomes is what has become of a plan's payloads, by item.
type runOutcomes struct {
	undone    []bool
	conflicts map[int]Outcome // the first of each
}

func (o runOutcomes) add(outcome Outcome) {
	if outcome.Conflict == nil {
		o.undone[outcome.Item] = true
	} else if _, known := o.conflicts[outcome.Item]; !known {
		o.conflicts[outcome.Item] = outcome
	}
}

func (o runOutcomes) tally(run uint64) Tally {
	tally := Tally{Run: run}
	for item, undone := range o.undone {
		if conflict, found := o.conflicts[item]; found {
			tally.Conflicts = append(tally.Conflicts, conflict)
		} else if undone {
			tally.Undone++
		}
	}
	return tally
}

// planRun plans for those of a run's payloads that are left to undo.
func planRun(r storage.Reader, run uint64, isLeft func(payload string) bool) runPlan {
	payloads, _ := bulk.Payloads(r, run)
	isDone := func(item int) bool { return item < len(payloads) && !isLeft(payloads[item]) }
	plan := runPlan{
		documents:    slices.DeleteFunc(revert.OfRun(r, run), func(v *revert.Reversal) bool { return isDone(v.Item) }),
		publications: slices.DeleteFunc(PublicationsOf(r, run), func(p *Publication) bool { return isDone(p.Item) }),
	}
	var items []*int
	for _, v := range plan.documents {
		items = append(items, &v.Item)
	}
	for _, p := range plan.publications {
		items = append(items, &p.Item)
	}
	renumbered := map[int]int{}
	for _, item := range items {
		renumbered[*item] = 0
	}
	for i, item := range slices.Sorted(maps.Keys(renumbered)) {
		if item >= len(payloads) {
			storage.Fail(r, errors.New("the run has been purged meanwhile"))
			return runPlan{}
		}
		renumbered[item], plan.payloads = i, append(plan.payloads, payloads[item])
	}
	for _, item := range items {
		*item = renumbered[*item]
	}
	return plan
}

// resume notes what an undo that was cut short has done already. Earlier is 0 if there was none.
func (plan *runPlan) resume(r storage.Reader, earlier uint64) {
	plan.undone = make([]bool, len(plan.payloads))
	if record := bulk.Get(r, earlier); record == nil || record.Total != len(plan.payloads) {
		return
	}
	plan.resumes = earlier
	edited := map[uint64]bool{}
	for v := range history.OfRun(r, earlier) {
		plan.undone[v.Cause.Item] = true
		edited[v.Document] = edited[v.Document] || v.Action == history.Edited
	}
	for _, row := range live.RowsOfRun(r, earlier) {
		plan.undone[row.Grounds.Origin.Item] = true
	}
	for _, v := range plan.documents {
		if edited[v.Document] {
			v.Spans = nil
		}
	}
}

// record gives each payload of the undo its status.
func (j *Job) record(run uint64, payloads []string, conflicts map[int]Outcome) error {
	const atOnce = 1024
	for from := 0; from < len(payloads); from += atOnce {
		messages := make([]string, min(atOnce, len(payloads)-from))
		for i := range messages {
			if conflict, found := conflicts[from+i]; found {
				messages[i] = conflict.Path + ": " + conflict.Conflict.Error()
			}
		}
		err := j.commit(func(c *engine.Change) error {
			bulk.RecordUndo(c, run, from, payloads[from:], messages)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
