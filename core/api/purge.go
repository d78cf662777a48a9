package api

import (
	"strings"
	"time"

	"github.com/wftui/wftui/core/text"
)

// PurgeInstances archives ended instances, and then removes them.
var PurgeInstances = declare[PurgeRequest, PurgeResult]("instance.purge", Admins, Writes)

// PurgeRequest selects the instances that ended at least OlderThan ago, such as 30d.
type PurgeRequest struct {
	OlderThan string         `json:"older_than"`
	Filter    InstanceFilter `json:"filter,omitzero"`
	DryRun    bool           `json:"dry_run,omitempty"`
}

// PurgeResult says how much went, or in a dry run would go.
type PurgeResult struct {
	Purged    int    `json:"purged"` // instances
	Runs      int    `json:"runs"`   // finished bulk runs
	Emails    int    `json:"emails"`
	Archive   string `json:"archive,omitempty"` // the file that has the instances, on the server
	Reclaimed int64  `json:"reclaimed_bytes"`   // by how much the store shrank
}

// Summary puts the counts into words, such as "3 instances, 1 bulk run and 2 emails".
func (r PurgeResult) Summary() string {
	counts := []string{text.Count(r.Purged, "instance")}
	if r.Runs > 0 {
		counts = append(counts, text.Count(r.Runs, "bulk run"))
	}
	if r.Emails > 0 {
		counts = append(counts, text.Count(r.Emails, "email"))
	}
	last := len(counts) - 1
	if last == 0 {
		return counts[0]
	}
	return strings.Join(counts[:last], ", ") + " and " + counts[last]
}

// PastPurge is what a purge did.
type PastPurge struct {
	Time time.Time `json:"time"`
	PurgeResult
	Problem string `json:"problem,omitempty"` // why a scheduled one failed
}

// StoreStatus is the store's size, and what keeps it down.
type StoreStatus struct {
	OnDisk    int64      `json:"on_disk_bytes"`
	InTables  int64      `json:"in_tables_bytes"` // the compacted records; the rest is logs of recent commits and large values
	Free      int64      `json:"free_bytes"`      // on the workspace's disk
	LastPurge *PastPurge `json:"last_purge"`
	NextPurge *time.Time `json:"next_purge"`
	Problem   string     `json:"problem,omitempty"` // why changes are refused
}
