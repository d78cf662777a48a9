package upgrade

// format1Derived names the indexes and counters of format 1. It never changes.
var format1Derived = []string{
	"decision by instance", "decision count by user", "delivery by deliveries", "digest by digests",
	"document by node id", "document by parent", "document by term", "document count by nothing",
	"instance by dependent", "instance by origin", "instance by payload", "instance by person", "instance by status",
	"instance by step", "instance by task", "instance by timers", "instance count by assignee",
	"instance count by holder", "instance count by status", "instance count by trouble",
	"launcher firing by launcher firings", "launcher restraint by launcher restraints", "mail delivery by emails",
	"mail delivery by rule", "mail delivery by state", "mail delivery count by state", "principal by group",
	"principal by key", "principal by substitute", "publication by file", "publication count by nothing",
	"purge by purges", "receipt by receipts", "reminder batch by batches", "reminder rule by reminders",
	"remote delivery by deliveries", "run by unsettled", "run failure count by cause", "run statuses by active",
	"server by absent servers", "start key by instance", "token by user",
}
