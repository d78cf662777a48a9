package report

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// source finds summaries, of stored and of purged instances alike. It ends early once its context has.
type source struct {
	ctx context.Context
	*summarizer
}

// during visits, each once, the instances that started in a period, that waited in it, or that have not ended.
// It may add others.
func (s source) during(p Period) iter.Seq[*summary] {
	return func(yield func(*summary) bool) {
		for instance := range s.storedDuring(p) {
			if s.ctx.Err() != nil || !yield(s.summarize(instance)) {
				return
			}
		}
		purged(s.r, func(b *block) bool { return s.ctx.Err() == nil && !b.Ended.Before(p.Since) })(yield)
	}
}

func (s source) storedDuring(p Period) iter.Seq[*flow.Instance] {
	newest := engine.LastBefore(s.r, p.Until, math.MaxUint64)
	before := engine.LastBefore(s.r, p.Since, newest)
	return func(yield func(*flow.Instance) bool) {
		for instance := range engine.NewestFirst(s.r, newest) {
			if instance.ID <= before {
				break
			}
			if !yield(instance) {
				return
			}
		}
		for instance := range s.liveOutside(before, newest) {
			if !yield(instance) {
				return
			}
		}
		for id := range engine.WaitedUntil(s.r, p.Since) {
			if id > before {
				continue
			}
			if instance := engine.Get(s.r, id); instance != nil && !yield(instance) {
				return
			}
		}
	}
}

// liveOutside visits the instances that have not ended, but for those with ids above before and up to newest.
func (s source) liveOutside(before, newest uint64) iter.Seq[*flow.Instance] {
	isLive := func(t engine.Tally) bool {
		return t.Status.State() != flow.Completed && t.Status.State() != flow.Aborted
	}
	return func(yield func(*flow.Instance) bool) {
		for _, instance := range engine.List(s.r, isLive, "") {
			if instance.ID <= newest {
				break
			}
			if !yield(instance) {
				return
			}
		}
		for _, instance := range engine.List(s.r, isLive, engine.Key(before+1)) {
			if !yield(instance) {
				return
			}
		}
	}
}

// withIDs visits those that are known of some instances, whose ids are sorted.
func (s source) withIDs(ids []uint64) iter.Seq[*summary] {
	return func(yield func(*summary) bool) {
		var gone []uint64
		for _, id := range ids {
			if instance := engine.Get(s.r, id); instance == nil {
				gone = append(gone, id)
			} else if s.ctx.Err() != nil || !yield(s.summarize(instance)) {
				return
			}
		}
		mayHold := func(b *block) bool {
			first, _ := slices.BinarySearch(gone, b.First)
			return s.ctx.Err() == nil && first < len(gone) && gone[first] <= b.Last
		}
		for kept := range purged(s.r, mayHold) {
			if _, wanted := slices.BinarySearch(gone, kept.ID); wanted && !yield(kept) {
				return
			}
		}
	}
}
