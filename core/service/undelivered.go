package service

import (
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// Whoever has published or withdrawn something is told of the targets that have not taken it. What others
// have left undelivered is not their command's failure.

func (in *view) undeliveredBy(instance *flow.Instance) api.Undelivered {
	request := in.engine.RequestOf(in.r, instance)
	if !request.ChangesPublic() {
		return nil
	}
	if r := request.Release(); r != nil {
		return in.undeliveredOfRelease(r)
	}
	path, _ := content.Split(instance.Payload)
	return in.engine.Targets.Unreached(in.r, live.PathsChangedBy(in.r, request.ID(), instance.Document, path))
}

// outcomeOf counts those of some instances that have failed or are stale, and names the targets that they have not reached.
func (in *view) outcomeOf(ids []uint64) (failed int, undelivered api.Undelivered) {
	idle := delivery.IsIdle(in.r)
	for _, instance := range engine.GetAll(in.r, ids) {
		if _, found := instance.Problem(); found {
			failed++
		}
		if !idle {
			undelivered = append(undelivered, in.undeliveredBy(instance)...)
		}
	}
	slices.Sort(undelivered)
	return failed, slices.Compact(undelivered)
}

func (in *view) undeliveredOfRelease(r *release.Release) api.Undelivered {
	if r.WentLive.IsZero() || delivery.IsIdle(in.r) {
		return nil
	}
	return in.engine.Targets.Unreached(in.r, func(yield func(string) bool) {
		for _, entry := range r.Drawing(in.r).Manifest.Entries {
			if !yield(entry.Path) {
				return
			}
		}
	})
}

func (c *call) undeliveredOfRun(run uint64) (api.Undelivered, error) {
	return read(c, func(in *view) (api.Undelivered, error) {
		if delivery.IsIdle(in.r) { // which spares reading a big run's rows
			return nil, nil
		}
		return in.engine.Targets.Unreached(in.r, func(yield func(string) bool) {
			for _, row := range live.RowsOfRun(in.r, run) {
				if !yield(row.Path) {
					return
				}
			}
		}), nil
	})
}

func (c *call) undeliveredOf(entries []api.ManifestEntry) (api.Undelivered, error) {
	return read(c, func(in *view) (api.Undelivered, error) {
		return in.engine.Targets.Unreached(in.r, func(yield func(string) bool) {
			for _, entry := range entries {
				if !yield(entry.Path) {
					return
				}
			}
		}), nil
	})
}
