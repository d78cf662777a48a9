package delivery

import (
	"iter"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/storage"
)

// folderName is what people are told the first target is.
const folderName = "the publish folder"

// Unreached names the targets that have been sent the latest state of any of some paths, and have not taken it.
func (t Targets) Unreached(r storage.Reader, paths iter.Seq[string]) []string {
	lanes := slices.Collect(maps.Keys(t.Remote))
	if t.Server != "" {
		lanes = append(lanes, folderLane(t.Server))
	}
	hasFailed := func(waiting *live.Delivery) bool { return waiting != nil && waiting.Problem != "" }
	unreached := map[string]bool{}
	for path := range paths {
		if hasFailed(live.Deliveries.Get(r, path)) {
			unreached[folderName] = true
		}
		for _, lane := range lanes {
			if hasFailed(remoteDeliveries.Get(r, remoteKey(&live.Delivery{Target: lane, Path: path}))) {
				unreached[lane] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(unreached))
}

// IsIdle reports whether no delivery waits, for any target.
func IsIdle(r storage.Reader) bool {
	for range live.Deliveries.Scan(r, storage.Range{}) {
		return false
	}
	for range remoteDeliveries.Scan(r, storage.Range{}) {
		return false
	}
	return true
}
