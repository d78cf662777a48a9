// Package retention purges what has served its purpose: ended instances, which go to an archive first,
// finished bulk runs, and the log of old mail. It removes them in small commits, behind people's own changes.
package retention

import (
	"iter"
	"slices"
	"time"

	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// remindersKept is the least time that a reminder stays in the log. A rule reads there whether a group
// has had its reminder today, in any time zone.
const remindersKept = 2 * text.Day

// Selection is the ids of what one purge removes.
type Selection struct {
	Instances []uint64
	Runs      []uint64
	Letters   []uint64
}

// IsEmpty reports whether there is nothing to remove.
func (s Selection) IsEmpty() bool { return len(s.Instances)+len(s.Runs)+len(s.Letters) == 0 }

// OldInstances picks, from some ended instances, those that ended by cutoff. It leaves a child whose
// parent has not ended, since the parent's approvals and history refer to it.
func OldInstances(r storage.Reader, ended iter.Seq2[string, *flow.Instance], cutoff time.Time) (ids []uint64) {
	for _, instance := range ended {
		if !instance.Ended.After(cutoff) && !hasLiveAncestor(r, instance) {
			ids = append(ids, instance.ID)
		}
	}
	return ids
}

func hasLiveAncestor(r storage.Reader, instance *flow.Instance) bool {
	for instance.Parent != 0 {
		instance = engine.Get(r, instance.Parent)
		if instance == nil {
			return false
		}
		if instance.Live() {
			return true
		}
	}
	return false
}

// OldRuns picks the bulk runs that finished by cutoff: those of one model, or with "" of any.
func OldRuns(r storage.Reader, model string, cutoff time.Time) (ids []uint64) {
	for _, run := range bulk.Runs.Scan(r, storage.Range{}) {
		if (model == "" || run.Model == model) && run.FinishedBy(r, cutoff) && !run.AwaitsRepair(r) {
			ids = append(ids, run.ID)
		}
	}
	return ids
}

// OldLetters picks the emails that were sent or discarded, for every recipient, by cutoff. One that is
// queued, has failed or may not have arrived stays until somebody has dealt with it.
func OldLetters(r storage.Reader, cutoff, now time.Time) (ids []uint64) {
	stays := func(d *mailqueue.Delivery) bool {
		return !d.IsSettled() || d.Time.After(cutoff) || d.Origin.Rule != "" && now.Sub(d.Time) < remindersKept
	}
	for id, deliveries := range mailqueue.ByLetter(r) {
		if !slices.ContainsFunc(deliveries, stays) {
			ids = append(ids, id)
		}
	}
	return ids
}
