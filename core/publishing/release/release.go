// Package release keeps releases: named sets of publications and withdrawals, which are reviewed as one,
// go live together and can be taken back together.
//
// A release has Members, which its authors choose, and a Drawing: its manifest, drawn up beside the commit
// loop. It is the payload of one instance, whose activation approves the drawing. A Job then takes it
// through the gate when its time has come. The package changes nothing public except through the gate.
package release

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Release Job
//msgp:newtime
//msgp:timezone utc

// State is where a release is in its life.
type State string

// The states.
const (
	Draft      State = "DRAFT"
	InReview   State = "IN_REVIEW"
	Scheduled  State = "SCHEDULED"
	Live       State = "LIVE"
	Ended      State = "ENDED"
	RolledBack State = "ROLLED_BACK"
	Cancelled  State = "CANCELLED"
)

// Words returns the state as it stands in a sentence.
func (s State) Words() string {
	if s == Draft {
		return "a draft"
	}
	return strings.ToLower(strings.ReplaceAll(string(s), "_", " "))
}

// Release is all but its members and its manifest, which may be large.
type Release struct {
	Name    string
	State   State
	Owner   string
	Created time.Time
	Problem string // why it did not go live, end or roll back

	Edition   int             // counts the changes of its members
	Scope     string          // the nearest path at or above all of them; "" if there are none
	TakesDown bool            // some are withdrawn
	Editors   []review.Person // who added them
	Told      []string        // the paths and releases whose conflicts its owners have been mailed about

	// Set by a submission.
	At, Until    time.Time     // zero for at once, and for good
	Origin       review.Origin // whose Request is its instance
	Submitted    time.Time
	WithdrawsAll bool // its model can only withdraw, so every member comes down
	EndsByModel  bool // its model may withdraw what it has published

	// Decision is numbered once no review lies ahead. From then on its drawing is fixed.
	Decision review.Schedule
	Embargo  time.Time       // that its model waits for before it activates
	Grounds  *review.Grounds // set by that activation

	Job      Job
	Untidy   bool // its stage is shown or spoiled, and has yet to be tidied
	WentLive time.Time
	Finished time.Time // when it ended, was rolled back or was cancelled

	FirstRow, LastRow uint64 // the rows of the log with which it went live
}

// JobKind says what a job does. Its numbers are stored.
type JobKind uint8

// The kinds of job.
const (
	NoJob JobKind = iota
	GoLive
	End
	RollBack
)

// Job is the next change that a release makes in public.
type Job struct {
	Kind      JobKind
	Due       time.Time
	By        review.Person       // who rolls back
	Override  string              // theirs; see review.Origin
	LeftOut   []manifest.Omission // of the entries so far
	Size      int                 // roughly how many entries it has
	Planned   bool                // its Undo is stored
	Staged    int                 // entries so far
	NotBefore time.Time           // set when it could not be prepared ahead of its time
}

var (
	releases = storage.NewTable("release", func(r *Release) string { return r.Name })
	byAge    = releases.Index("age", func(r *Release, keys *storage.Keys) { keys.Add(storage.Descending(uint64(r.Created.UnixMilli()))) })

	// Releases is keyed by name.
	Releases = live.Guard(releases)
	// Due has the releases in the order in which they next need Advance.
	Due = scheduler.Declare(releases, "releases", (*Release).wakes)
)

// Get returns a copy of a release, which may be changed through its methods, or nil.
func Get(r storage.Reader, name string) *Release {
	stored := releases.Get(r, name)
	if stored == nil {
		return nil
	}
	return new(*stored)
}

// List visits the releases, newest first, from after a position.
func List(r storage.Reader, after string) iter.Seq2[string, *Release] {
	return byAge.Scan(r, storage.Range{}.After(after))
}

// NotFound is the error for a release that does not exist.
func NotFound(name string) error {
	return fault.NotFound.New("there is no release %.80q; `wftui release list` lists them", name)
}

// Create begins a release without members.
func Create(tx *storage.Tx, name, owner string, now time.Time) (*Release, error) {
	if err := content.CheckName(name); err != nil {
		return nil, fault.Invalid.New("bad name for a release: %v", err)
	}
	if name != strings.TrimSpace(name) {
		return nil, fault.Invalid.New("the name %q begins or ends with a space", name)
	}
	if releases.Get(tx, name) != nil {
		return nil, fault.Conflict.New("there is a release %q already; the log keeps its name, so choose another", name)
	}
	r := &Release{Name: name, State: Draft, Owner: owner, Created: now}
	r.save(tx)
	return r, nil
}

// save stores the release, and has its claim follow.
func (r *Release) save(tx *storage.Tx) {
	before := releases.Get(tx, r.Name)
	releases.Put(tx, new(*r))
	if before == nil || before.State != r.State || before.Edition != r.Edition || before.Origin.Request != r.Origin.Request || !before.Time().Equal(r.Time()) || before.IsFixed() != r.IsFixed() {
		r.claim(tx)
	}
}

// IsOpen reports whether the release may yet go live.
func (r *Release) IsOpen() bool {
	return r.State == Draft || r.State == InReview || r.State == Scheduled
}

// IsFixed reports whether edits of its pages no longer reach the release.
func (r *Release) IsFixed() bool { return !r.IsOpen() || r.Decision.Number != 0 }

// Time returns when the release is to go live, or the zero time for as soon as it is approved.
func (r *Release) Time() time.Time {
	if r.Embargo.After(r.At) {
		return r.Embargo
	}
	return r.At
}

// Model returns the model that it was submitted to, or "".
func (r *Release) Model() string {
	if len(r.Origin.Models) == 0 {
		return ""
	}
	return r.Origin.Models[0]
}

// Owners returns those who are told of its conflicts: who began it, and who submitted it.
func (r *Release) Owners() []string {
	return slices.Compact([]string{r.Owner, cmp.Or(r.Origin.Requester.User, r.Owner)})
}

func (r *Release) wrongState(verb string) error {
	return fault.Conflict.New("the release %s is %s, so it cannot be %s", r.Name, r.State.Words(), verb)
}
