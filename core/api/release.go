package api

import (
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/text"
)

// Operations on releases. A user sees those whose members they may all read, their own, and those that they
// have a task on. Changing one needs write on its members, and moving or taking it back needs publish.
var (
	ListReleases      = declare[ListReleasesRequest, Page[Release]]("release.list", Users, Reads)
	ShowRelease       = declare[ReleaseRequest, Release]("release.show", Users, Reads)
	ShowReleaseEntry  = declare[ReleaseEntryRequest, ManifestEntry]("release.entry", Users, Reads)
	CreateRelease     = declare[ReleaseMembers, Release]("release.create", Users, Writes|Waits)
	AddToRelease      = declare[ReleaseMembers, Release]("release.add", Users, Writes|Waits)
	RemoveFromRelease = declare[ReleaseMembers, Release]("release.remove", Users, Writes|Waits)
	SubmitRelease     = declare[SubmitReleaseRequest, SubmittedRelease]("release.submit", Users, Writes|Waits)
	MarkViewed        = declare[ViewedRequest, None]("release.viewed", Users, Writes)
	RescheduleRelease = declare[RescheduleRequest, Release]("release.reschedule", Users, Writes|Waits)
	CancelRelease     = declare[ReleaseRequest, Release]("release.cancel", Users, Writes|Waits)
	RollBackRelease   = declare[RollBackReleaseRequest, Release]("release.rollback", Users, Writes|Waits)
	// PreviewRelease gives a tar archive of the publish folder as the release would leave it.
	PreviewRelease = declare[ReleaseRequest, None]("release.preview", Users, Reads|Downloads)
	// ExportRelease gives a FileVault package that installs exactly the release.
	ExportRelease = declare[ReleaseRequest, None]("release.export", Users, Reads|Downloads)
)

// ReleasePrefix and a release's name make the payload of its instance.
const ReleasePrefix = "release:"

// ReleaseState is where a release is in its life.
type ReleaseState string

// The states of a release.
const (
	ReleaseDraft      ReleaseState = "DRAFT"
	ReleaseInReview   ReleaseState = "IN_REVIEW"
	ReleaseScheduled  ReleaseState = "SCHEDULED"
	ReleaseLive       ReleaseState = "LIVE"
	ReleaseEnded      ReleaseState = "ENDED"
	ReleaseRolledBack ReleaseState = "ROLLED_BACK"
	ReleaseCancelled  ReleaseState = "CANCELLED"
)

// The actions on a release.
const (
	ActionEditRelease       Action = "edit"
	ActionSubmitRelease     Action = "submit"
	ActionRescheduleRelease Action = "reschedule"
	ActionCancelRelease     Action = "cancel"
	ActionRollBackRelease   Action = "rollback"
)

// ReleaseSummary is a release without its entries.
type ReleaseSummary struct {
	Name     string       `json:"name"`
	State    ReleaseState `json:"state"`
	Owner    string       `json:"owner"`
	Created  time.Time    `json:"created"`
	Model    string       `json:"model,omitempty"`
	Instance string       `json:"instance,omitempty"`

	At       *time.Time `json:"at,omitempty"`    // when it is to go live; without it, once it is approved
	Until    *time.Time `json:"until,omitempty"` // when it is to end
	WentLive *time.Time `json:"went_live,omitempty"`
	Finished *time.Time `json:"finished,omitempty"` // when it ended, was rolled back or was cancelled

	Publishes int      `json:"publishes"` // how many of its entries
	Withdraws int      `json:"withdraws"`
	Approvers []string `json:"approvers,omitempty"`
	// Problem says why it did not go live, end or roll back.
	Problem string `json:"problem,omitempty"`
	// Conflicts is not filled in a list.
	Conflicts []ReleaseConflict `json:"conflicts,omitempty"`
}

// Size says in a few words how much the release changes.
func (r ReleaseSummary) Size() string {
	switch {
	case r.Withdraws == 0:
		return text.Count(r.Publishes, "publication")
	case r.Publishes == 0:
		return text.Count(r.Withdraws, "withdrawal")
	default:
		return text.Count(r.Publishes, "publication") + " and " + text.Count(r.Withdraws, "withdrawal")
	}
}

// Release is a named set of publications and withdrawals. Its Entries have no Changes.
type Release struct {
	ReleaseSummary
	Entries []ManifestEntry `json:"entries"`
	LeftOut []Omission      `json:"left_out,omitempty"`
	// LeftAlone has the paths that its end or its rollback does not put back.
	LeftAlone []Omission `json:"left_alone,omitempty"`
	Breaks    []Breakage `json:"breaks,omitempty"`  // by its end or its rollback
	Actions   Permits    `json:"actions,omitempty"` // not filled in a list
	// Undelivered is only for whoever has changed it.
	Undelivered Undelivered `json:"undelivered,omitempty"`
}

// ReleaseConflict is something outside a release that bears on one of its paths.
type ReleaseConflict struct {
	Path   string `json:"path"`
	Text   string `json:"text"`
	Blocks bool   `json:"blocks"` // as things stand, the release cannot go live
}

// ListReleasesRequest lists releases, newest first.
type ListReleasesRequest struct {
	Search string `json:"search,omitempty"` // part of the name, the owner or the state
	Brief  bool   `json:"brief,omitempty"`  // without their entries
	Paging
}

// ReleaseRequest names a release.
type ReleaseRequest struct {
	Name string `json:"name"`
}

// ReleaseEntryRequest names one of a release's entries.
type ReleaseEntryRequest struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// ReleaseMembers names what is put into a release, or taken out of it.
type ReleaseMembers struct {
	Name     string   `json:"name"`
	Paths    []string `json:"paths,omitempty"`
	Query    string   `json:"query,omitempty"`    // whose matches count as Paths
	Tree     bool     `json:"tree,omitempty"`     // with all below them
	Withdraw bool     `json:"withdraw,omitempty"` // they are to come down
}

// SubmitReleaseRequest starts a release's review. If that waits for the caller to revise the release, it
// hands the release back to the reviewers.
type SubmitReleaseRequest struct {
	Name      string   `json:"name"`
	Model     string   `json:"model,omitempty"` // request_for_activation by default
	At        string   `json:"at,omitempty"`    // a time with its zone, or how long from now
	Until     string   `json:"until,omitempty"`
	Variables data.Map `json:"variables,omitempty"`
	Comment   string   `json:"comment,omitempty"`
	Override  string   `json:"override,omitempty"` // see StartRequest
	NoWait    bool     `json:"no_wait,omitempty"`
}

// SubmittedRelease is a release, and its instance once that has come to rest.
type SubmittedRelease struct {
	Release
	Request Instance `json:"request"`
}

// ViewedRequest sets or clears the caller's marks on a release's entries. A mark lapses when its entry changes.
type ViewedRequest struct {
	Name   string   `json:"name"`
	Paths  []string `json:"paths"`
	Viewed bool     `json:"viewed"`
}

// Never is the Until of a RescheduleRequest that has a release stay for good.
const Never = "never"

// RescheduleRequest moves a release's times. One that is left out stays.
type RescheduleRequest struct {
	Name  string `json:"name"`
	At    string `json:"at,omitempty"`
	Until string `json:"until,omitempty"`
}

// RollBackReleaseRequest takes a live release back. A dry run only fills in what would be LeftAlone, and what it Breaks.
type RollBackReleaseRequest struct {
	Name     string `json:"name"`
	Override string `json:"override,omitempty"` // an administrator's reason for passing protections
	DryRun   bool   `json:"dry_run,omitempty"`
}
