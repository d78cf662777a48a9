package delivery

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/ops/cluster"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/storage"
)

// Where servers share a store, each one's folder is a remote target that only it can reach. So every
// folder gets everything, and one whose server was away catches up.

func folderLane(server string) string { return "the folder of " + server }

// lanes returns the targets that each delivery is queued for next.
func (p publisher) lanes(r storage.Reader) []string {
	if p.target != nil {
		return p.onward
	}
	lanes := slices.Clone(p.onward)
	for name := range cluster.Servers.Scan(r, storage.Range{}) {
		lanes = append(lanes, folderLane(name))
	}
	return lanes
}

const pathsAtOnce = 1024

// FillFolder queues some of what is published, past a path, for a server that is new. It returns the
// last path, or "" if there were none.
func FillFolder(tx *storage.Tx, server, after string, now time.Time) (last string) {
	queued := 0
	for last = range live.Publications.Scan(tx, storage.Range{}.After(after)) {
		if delivery := (&live.Delivery{Target: folderLane(server), Path: last, Due: now}); remoteDeliveries.Get(tx, remoteKey(delivery)) == nil {
			remoteDeliveries.Put(tx, delivery)
		}
		if queued++; queued == pathsAtOnce {
			break
		}
	}
	return last
}

// DropFolder deletes some of what is queued for a server, and reports whether any may be left.
func DropFolder(tx *storage.Tx, server string) (more bool) {
	dropped := 0
	for key := range remoteDeliveries.Scan(tx, storage.Range{Prefix: storage.Fields(folderLane(server))}) {
		remoteDeliveries.Delete(tx, key)
		if dropped++; dropped == pathsAtOnce {
			return true
		}
	}
	return false
}
