package api

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// Operations on history. ListVersions and DiffContent read it too.
var (
	ListDeleted    = declare[ListDeletedRequest, Page[Deletion]]("content.deleted", Users, Reads)
	RestoreContent = declare[RestoreContentRequest, Restoration]("content.restore", Users, Writes|Waits)
	EraseContent   = declare[EraseRequest, Erasure]("content.erase", Admins, Writes|Waits)
	UndoRun        = declare[UndoRequest, Undo]("bulk.undo", Leads, Writes|Waits)
	Rollback       = declare[RollbackRequest, RolledBack]("publication.rollback", Users, Writes|Waits)
)

// ActionUndo takes a run back, by UndoRun.
const ActionUndo Action = "undo"

// MaxListed bounds the paths that a Restoration or an Undo names. Its counts cover all.
const MaxListed = 100

// Version is one revision of a page, an asset or a folder. Revisions with the same content have the same name.
type Version struct {
	Revision string    `json:"revision"`
	Label    string    `json:"label"`
	Time     time.Time `json:"time"`
	By       string    `json:"by"`
	Live     bool      `json:"live"`     // it is what the public sees
	WasLive  bool      `json:"was_live"` // at any time, now included

	// Action is created, edited, moved, reordered, removed, undeleted or parts changed. It is "" for a labelled
	// version of a page together with its parts.
	Action   string `json:"action,omitempty"`
	From     string `json:"from,omitempty"`     // where it was before it moved
	Cause    string `json:"cause,omitempty"`    // edit, import, step, restore, undo or upgrade
	Actor    string `json:"actor,omitempty"`    // the administrator who acted as By
	Credited string `json:"credited,omitempty"` // whose words an import, a step or a restore has written
	Instance string `json:"instance,omitempty"`
	Run      string `json:"run,omitempty"`
}

// Summary says in a few words what a revision did, and why.
func (v Version) Summary() string {
	what := cmp.Or(v.Action, "kept")
	switch {
	case v.Action == "removed":
		what = "deleted"
	case v.From != "":
		what += " from " + v.From
	}
	switch {
	case v.Cause == "undo":
		return what + " by the undo in run " + v.Run
	case v.Run != "":
		return what + " by run " + v.Run
	case v.Instance != "":
		return what + " in instance " + v.Instance
	case v.Cause == "restore" && v.Action == "edited":
		return "restored"
	case v.Cause == "import":
		return what + " by an import"
	default:
		return what
	}
}

// ListDeletedRequest lists what has been deleted at and below a path, newest first.
type ListDeletedRequest struct {
	Path string `json:"path,omitempty"`
	Paging
}

// Deletion is the top of a subtree that was deleted in one piece.
type Deletion struct {
	Path     string    `json:"path"`
	Type     string    `json:"type"`
	Title    string    `json:"title,omitempty"`
	Revision string    `json:"revision"`
	Time     time.Time `json:"time"`
	By       string    `json:"by"`
	Live     bool      `json:"live"` // it is still published
}

// RestoreContentRequest makes an earlier state the present one, as a new edit. With neither Revision nor At, it
// brings back what was deleted.
type RestoreContentRequest struct {
	Path     string `json:"path"`
	Revision string `json:"revision,omitempty"`
	At       string `json:"at,omitempty"`   // a time, a date, or how long ago
	Tree     bool   `json:"tree,omitempty"` // all below it too; with Revision, as it was when that was written
	DryRun   bool   `json:"dry_run,omitempty"`
	NoWait   bool   `json:"no_wait,omitempty"`
}

// Restoration counts the documents that a restore has changed. One that comes back or moves counts once, with
// all that is below it.
type Restoration struct {
	Path      string `json:"path"`
	Edited    int    `json:"edited"`
	Undeleted int    `json:"undeleted"`
	Moved     int    `json:"moved"`
	Removed   int    `json:"removed"`
	Conflicts int    `json:"conflicts"`

	// Before is a time to restore the path to, should this restore be a mistake.
	Before *time.Time `json:"before,omitempty"`

	Changes  []Reverted `json:"changes"`
	Left     []Conflict `json:"left"`
	Warnings []string   `json:"warnings,omitempty"` // see Node
}

// Changed counts all that was changed.
func (r Restoration) Changed() int { return r.Edited + r.Undeleted + r.Moved + r.Removed }

// Summary gives the counts that are not zero, in words.
func (r Restoration) Summary() string {
	var parts []string
	add := func(count int, what string) {
		if count > 0 {
			parts = append(parts, strconv.Itoa(count)+" "+what)
		}
	}
	add(r.Edited, "edited")
	add(r.Undeleted, "brought back")
	add(r.Moved, "moved back")
	add(r.Removed, "deleted")
	add(r.Conflicts, "in conflict")
	return strings.Join(parts, ", ")
}

// Reverted is a document that has been edited, undeleted, moved or removed.
type Reverted struct {
	Path   string `json:"path"`
	Action string `json:"action"`
}

// Conflict says why a document has been left as it is.
type Conflict struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// EraseRequest removes all that has been deleted from a path, for good.
type EraseRequest struct {
	Path   string `json:"path"`
	DryRun bool   `json:"dry_run,omitempty"`
}

// Erasure says what was erased.
type Erasure struct {
	Path      string   `json:"path"`
	Documents int      `json:"documents"`
	Warnings  []string `json:"warnings,omitempty"`
}

// UndoRequest takes back a run's edits and publications.
type UndoRequest struct {
	ID       string `json:"id"`
	Override string `json:"override,omitempty"` // see StartRequest
	DryRun   bool   `json:"dry_run,omitempty"`
	NoWait   bool   `json:"no_wait,omitempty"`
}

// Undo counts a run's payloads. One that the run did not change, or that is as before already, is in neither count.
type Undo struct {
	ID        string     `json:"id"` // of the run that records the undo; "" for a dry run, or with nothing to undo
	Undoes    string     `json:"undoes"`
	Undone    int        `json:"undone"`
	Conflicts int        `json:"conflicts"`
	Left      []Conflict `json:"left"`

	Undelivered Undelivered `json:"undelivered,omitempty"`
}

// RollbackRequest puts an earlier publication of a page or an asset back: by default the one before the present.
type RollbackRequest struct {
	Path     string `json:"path"`
	To       string `json:"to,omitempty"`       // a revision that was live
	Override string `json:"override,omitempty"` // see StartRequest
	DryRun   bool   `json:"dry_run,omitempty"`
	NoWait   bool   `json:"no_wait,omitempty"`
}

// RolledBack says what a rollback has changed in public. The manifest is empty if that was live already.
type RolledBack struct {
	Path      string          `json:"path"`
	Revision  string          `json:"revision"`  // that is live again
	Published time.Time       `json:"published"` // when it went live before
	Manifest  []ManifestEntry `json:"manifest"`  // with its Changes only in a dry run
	LeftOut   []Omission      `json:"left_out,omitempty"`
	Breaks    []Breakage      `json:"breaks,omitempty"`

	Undelivered Undelivered `json:"undelivered,omitempty"`
}

// Breakage is a page that a rollback leaves live without something that it uses.
type Breakage struct {
	Page    string `json:"page"`
	Missing string `json:"missing"`
}

func (b Breakage) String() string { return b.Page + " is left without " + b.Missing }
