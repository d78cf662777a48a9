package service

import (
	"maps"
	"slices"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

func isLive(tally engine.Tally) bool { return slices.Contains(liveStates, tally.Status.State()) }

func (in *view) listModelVersions(request api.NameRequest) ([]api.ModelVersion, error) {
	id, byNumber := model.CanonicalID(request.Name), map[int]api.ModelVersion{}
	for _, number := range catalog.Versions(in.r, id) {
		version, err := in.findModel(id, number)
		if err != nil {
			return nil, err
		}
		byNumber[number] = api.ModelVersion{Version: number, Synced: version.Source.Time, SyncedBy: version.Source.By}
	}
	for tally := range engine.Tallies(in.r) {
		version, exists := byNumber[tally.Version]
		if tally.Model != id || !exists && !isLive(tally) {
			continue
		}
		if !exists {
			version = api.ModelVersion{Version: tally.Version, Deleted: true}
		}
		switch tally.Status.State() {
		case flow.Running:
			version.Running += tally.Count
		case flow.Suspended:
			version.Suspended += tally.Count
		case flow.Stale:
			version.Stale += tally.Count
		default:
			version.Ended += tally.Count
		}
		byNumber[tally.Version] = version
	}
	return orEmpty(slices.SortedFunc(maps.Values(byNumber), func(a, b api.ModelVersion) int { return b.Version - a.Version })), nil
}
