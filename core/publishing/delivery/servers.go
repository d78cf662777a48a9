package delivery

import (
	"os"
	"slices"
	"time"

	"github.com/wftui/wftui/core/ops/cluster"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/durable"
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

// Refill brings the folder of a server that is new, or was forgotten, to what is live. It goes by the log and not
// by the folder's files, so that it removes nothing that somebody else has put there.
type Refill struct {
	Server  string
	skipLog bool   // the log is done with
	after   string // a position in the log, and then a path
}

// NewRefill returns a Refill at its start. An empty folder has nothing to remove, and is spared the log.
func NewRefill(server string, folder Folder) Refill {
	entries, err := os.ReadDir(string(folder))
	return Refill{Server: server, skipLog: len(entries) == 0 && durable.IgnoreAbsent(err) == nil}
}

// Step queues a bounded number of deliveries. It returns what is left to do, or false if that is nothing.
func (f Refill) Step(tx *storage.Tx, now time.Time) (rest Refill, more bool) {
	seen := 0
	if !f.skipLog {
		for position, row := range live.Rows(tx, f.after) {
			if former, hasAny := live.FormerOf(tx, row); hasAny {
				f.queue(tx, row.Path, former, now)
			}
			if seen++; seen == pathsAtOnce {
				return Refill{Server: f.Server, after: position}, true
			}
		}
		return Refill{Server: f.Server, skipLog: true}, true
	}
	for path := range live.Publications.Scan(tx, storage.Range{}.After(f.after)) {
		f.queue(tx, path, live.Former{}, now)
		if seen++; seen == pathsAtOnce {
			return Refill{Server: f.Server, skipLog: true, after: path}, true
		}
	}
	return f, false
}

func (f Refill) queue(tx *storage.Tx, path string, former live.Former, now time.Time) {
	next := live.Delivery{Target: folderLane(f.Server), Path: path, Due: now}
	if waiting := remoteDeliveries.Get(tx, remoteKey(&next)); waiting != nil {
		next = *waiting
	}
	// With a new number, it is made again even if it is under way.
	next.Former, next.Number = next.Former.And(former), live.DeliveryNumbers.Next(tx)
	remoteDeliveries.Put(tx, &next)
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
