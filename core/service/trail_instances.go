package service

import (
	"iter"
	"math"
	"slices"
	"time"

	"github.com/wftui/wftui/core/ops/report"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// instancesFor visits the instances that belong to a payload's trail, or with none to the whole trail.
func (in *view) instancesFor(payload string, p report.Period) iter.Seq[*flow.Instance] {
	if payload == "" {
		return engine.NewestFirst(in.r, engine.LastBefore(in.r, p.Until, math.MaxUint64))
	}
	return func(yield func(*flow.Instance) bool) {
		for _, instance := range engine.OnPayload(in.r, payload, "") {
			if !yield(instance) {
				return
			}
		}
		// An instance that has ended stays at the path where it ran.
		listed := map[uint64]bool{}
		for stay := range in.staysOutside(payload) {
			for _, instance := range engine.OnPayload(in.r, stay.path, "") {
				ranThen := !instance.Live() && !instance.Ended.Before(stay.from.Truncate(time.Millisecond)) && !instance.Ended.After(stay.until)
				if ranThen && !listed[instance.ID] && !content.Within(instance.Payload, payload) {
					listed[instance.ID] = true
					if !yield(instance) {
						return
					}
				}
			}
		}
	}
}

// stay is a time that a subtree spent at a path.
type stay struct {
	path        string
	from, until time.Time
}

// staysOutside visits where a path's subtree, and all that was moved into it, has been before.
func (in *view) staysOutside(root string) iter.Seq[stay] {
	return func(yield func(stay) bool) {
		if engine.IsURL(root) {
			return
		}
		for head := range in.headsWithin(root) {
			path, _ := repository.LastPath(in.r, head.Document)
			created, movedIn := time.Time{}, path == root
			for revision := range history.List(in.r, head) {
				created, movedIn = revision.Time, movedIn || revision.From != "" && !content.Within(revision.From, root)
			}
			if !movedIn {
				continue
			}
			var stays []stay
			for former, move := range repository.FormerPaths(in.r, head.Document, path, created) {
				if len(stays) > 0 {
					stays[len(stays)-1].from = move.Time
				}
				stays = append(stays, stay{path: former, from: created, until: move.Time})
			}
			if slices.ContainsFunc(stays, func(s stay) bool { return !yield(s) }) {
				return
			}
		}
	}
}
