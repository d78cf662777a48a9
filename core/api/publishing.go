package api

import (
	"slices"
	"strings"
	"time"
)

// Operations on publishing. A user sees the log and the protections of the paths that they may read.
var (
	ListPublications = declare[PublicationsRequest, Page[Publication]]("publication.list", Users, Reads)
	ListProtections  = declare[None, []Protection]("protection.list", Users, Reads)
	Protect          = declare[Protection, Protected]("protection.add", Admins, Writes)
	Unprotect        = declare[UnprotectRequest, None]("protection.remove", Admins, Writes)
)

// PublicAction is what happens to a public path.
type PublicAction string

// The actions.
const (
	Publish  PublicAction = "publish"
	Withdraw PublicAction = "withdraw"
)

// ManifestEntry is one path that a request puts live or takes down.
type ManifestEntry struct {
	Path   string       `json:"path"`
	Action PublicAction `json:"action"`
	// Reason is requested, part, referenced, removed (a part that is gone), unused (a translation's picture), moved (an old
	// address), below (a deleted page) or parent (of a release's page). With names the entry that brings this one along.
	Reason   string `json:"reason"`
	With     string `json:"with,omitempty"`
	Revision string `json:"revision,omitempty"` // that goes live
	Live     string `json:"live,omitempty"`     // the revision that is live now
	// Unchanged says that the public sees this already.
	Unchanged bool     `json:"unchanged,omitempty"`
	Authors   []string `json:"authors,omitempty"` // who wrote what is not live yet
	// Viewed, in a release, says that the caller has read the entry as it is now.
	Viewed bool `json:"viewed,omitempty"`
	// Changes has every public value that is new, changed or removed, with paths relative to Path.
	Changes []Difference `json:"changes,omitempty"`
	UsedBy  []string     `json:"used_by,omitempty"` // the live pages that a withdrawal would break
	OnTime  *time.Time   `json:"on_time,omitempty"`
	OffTime *time.Time   `json:"off_time,omitempty"`
	// OldAddress is where a moved page is live now, and SinceOldAddress how it differs from that.
	OldAddress      string       `json:"old_address,omitempty"`
	SinceOldAddress []Difference `json:"since_old_address,omitempty"`
}

// Summary says in a few words why an entry is listed, and how it compares with what is live.
func (e ManifestEntry) Summary() string {
	state := "changed"
	switch {
	case e.Action == Withdraw && e.Unchanged:
		state = "not live"
	case e.Action == Withdraw && e.Live == "":
		state = "scheduled"
	case e.Action == Withdraw:
		state = "live"
	case e.Unchanged:
		state = "live already"
	case e.OldAddress != "" && len(e.SinceOldAddress) == 0:
		state = "moved unchanged"
	case e.OldAddress != "":
		state = "moved and changed"
	case e.Live == "":
		state = "new"
	}
	reasons := map[string]string{
		"part": "part of ", "referenced": "used by ", "removed": "removed from ", "moved": "old address of ", "below": "below ", "parent": "above ",
		"unused": "last used by ",
	}
	if e.With == "" {
		return state
	}
	return state + ", " + reasons[e.Reason] + e.With
}

// Omission is something that would go along with a payload, and does not.
type Omission struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// ConcernKind says what a Concern is about.
type ConcernKind string

// The kinds of concern.
const (
	ConcernRefusal     ConcernKind = "refusal"
	ConcernReview      ConcernKind = "review"      // another request's, still open
	ConcernPublication ConcernKind = "publication" // scheduled
	ConcernWithdrawal  ConcernKind = "withdrawal"  // scheduled
	ConcernDeletion    ConcernKind = "deletion"    // by this request, of what lies below its payload
	ConcernTakenBack   ConcernKind = "taken_back"  // a withdrawal or a rollback since the request began, which it would undo
	ConcernLate        ConcernKind = "late"        // the time that this request is to wait for has passed
	ConcernPlugin      ConcernKind = "plugin"      // only a plugin's step knows what this request changes in public
)

// Concern is a refusal, another open request or a schedule on one of a manifest's paths.
type Concern struct {
	Path     string      `json:"path"`
	Kind     ConcernKind `json:"kind"`
	Instance string      `json:"instance,omitempty"`
	Model    string      `json:"model,omitempty"`
	By       string      `json:"by,omitempty"` // who refused, or who asked
	Time     time.Time   `json:"time"`         // of the refusal or the request; for a schedule, when it is due
	Comment  string      `json:"comment,omitempty"`
	Text     string      `json:"text"` // all of that but Path and Time, in words
}

// PublicationsRequest lists the log at and below a path, newest first, with the earlier addresses of
// pages that have moved there. With At, it lists the rows that were live there at that time.
type PublicationsRequest struct {
	Path string `json:"path,omitempty"`
	At   string `json:"at,omitempty"` // a time, a date, or how long ago
	Paging
}

// Publication is a row of the log: one change of what is public.
type Publication struct {
	Time      time.Time    `json:"time"`
	Path      string       `json:"path"`
	Action    PublicAction `json:"action"`
	Revision  string       `json:"revision"` // that went live, or came down
	Authors   []string     `json:"authors"`
	Approvers []string     `json:"approvers"`
	Release   string       `json:"release"`
	// Cause is review, right (no review was asked for), timeout, offTime, rollback or unknown.
	Cause    string `json:"cause"`
	By       string `json:"by"`              // who asked for it
	Actor    string `json:"actor,omitempty"` // the administrator who acted as By
	Instance string `json:"instance,omitempty"`
	Model    string `json:"model,omitempty"`
	Run      string `json:"run,omitempty"`
	Override string `json:"override,omitempty"` // an administrator's reason
	// Ended says that a rollback is the planned end of its release. By is then who asked for the release.
	Ended bool `json:"ended,omitempty"`
	// SelfApproved says that an approver asked for the change or wrote part of it.
	SelfApproved bool `json:"self_approved,omitempty"`
	// Unknown names the fields that were not recorded, in a row from before the log was kept.
	Unknown []string `json:"unknown,omitempty"`
}

// Note says in words what is unusual about a row.
func (p Publication) Note() string {
	causes := map[string]string{
		"right": "without a review, by " + p.By, "timeout": "approved by a timeout", "offTime": "its offTime came",
		"rollback": "rolled back by " + p.By,
	}
	if p.Ended {
		causes["rollback"] = "its time was over"
	}
	notes := []string{causes[p.Cause]}
	if p.SelfApproved {
		notes = append(notes, "approved by its own author or requester")
	}
	if p.Override != "" {
		notes = append(notes, "override: "+p.Override)
	}
	if p.Release != "" {
		notes = append(notes, "release "+p.Release)
	}
	if len(p.Unknown) > 0 {
		notes = append(notes, "not recorded: "+strings.Join(p.Unknown, ", "))
	}
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
}

// Protection limits the models that may publish and withdraw at and below a path.
type Protection struct {
	Path   string   `json:"path"`
	Models []string `json:"models"`
}

// Protected is a protection that has been saved.
type Protected struct {
	Protection
	Warnings []string `json:"warnings,omitempty"`
}

// UnprotectRequest ends the protection of a path.
type UnprotectRequest struct {
	Path string `json:"path"`
}
