// Package review decides who may approve a change, and whether a manifest may take effect. It does
// no I/O: package gate gathers the facts of a Case. Only Clear can make a Clearance, and only a
// Clearance changes what is public (see live.Apply).
package review

import (
	"fmt"
	"strings"
	"time"

	"github.com/wftui/wftui/core/publishing/manifest"
)

// Case is all that is known when a manifest is about to take effect.
type Case struct {
	Manifest *manifest.Manifest
	Origin   Origin
	Now      time.Time

	// Decisions are the approvals and refusals that stand in the request. The workflow has counted
	// them. Without any, the request claims the right to publish without a review.
	Decisions []Decision
	// Aside says that a step has named a path of its own choice, and not the request's payload.
	Aside bool
	// Schedule is set if the request has waited for its time.
	Schedule *Schedule

	// NeedPublish says why the user who carries it out has no right to publish at a path.
	NeedPublish func(path string) error
	// RequesterMayPublish is asked only if Aside is set.
	RequesterMayPublish func(path string) bool

	// What the store knows of each entry, by its path.
	Authors      map[string]Authorship
	AuthorsOfAll []Person // of a release, in the place of Authors
	Holds        map[string][]Hold
	Since        map[string][]Event // what has happened there since the Schedule was made
	Lost         map[string]string  // of a release: why the entry's content is no longer there to be published
	// Expiries has, for each entry that is past its offTime, the withdrawals of all its parts that are live.
	Expiries map[string][]manifest.Entry
}

// Authorship says who has had a hand in what is not live yet.
type Authorship struct {
	People     []Person // oldest first
	Incomplete bool     // some of it is from before edits were recorded
}

// Decision is one person's word on a request, or with no person, a timeout's.
type Decision struct {
	By         Person
	Refuses    bool
	Failed     bool // it refuses because a step has failed, and not because somebody has decided so
	OwnChange  bool // they asked for it or wrote it, and could approve it only since the model published nothing then
	BarsAuthor bool // it does not count for their own change, which a later step may yet make it
	Revision   string
	Shown      *manifest.Manifest // what Revision names; nil if that is not known
}

// Event is a publication or a withdrawal by another request.
type Event struct {
	Action  manifest.Action
	Alone   bool // it was asked for this path, and not for what is around it
	Pending bool // the publication has been decided, and still waits for its time
	Time    time.Time
	Decided uint64    // see Schedule.Number
	Due     time.Time // zero unless it was scheduled
}

// HoldKind says what stands in a page's way.
type HoldKind uint8

// The kinds of hold.
const (
	Refused HoldKind = iota
	InReview
	Protected
)

// Hold is something outside a request that keeps a path from changing in public.
type Hold struct {
	Kind HoldKind
	Path string // where it lies: at the entry's path, or above it

	// Of a refusal or a review.
	Request  uint64
	Model    string
	By       string
	Comment  string
	Time     time.Time
	Revision string // of the document that was refused, or is in review
	// AnsweredIn is the one request that a refusal does not bind, since it has been approved there.
	AnsweredIn uint64

	Models []string // that a protection lets pass

	Release string // that is in review
}

// String says what the hold is, to follow the name of a page.
func (h Hold) String() string {
	switch h.Kind {
	case Refused:
		if h.Comment == "" {
			return fmt.Sprintf("was refused by %s in instance %d", h.By, h.Request)
		}
		return fmt.Sprintf("was refused by %s in instance %d (%.200q)", h.By, h.Request, h.Comment)
	case InReview:
		if h.Release != "" {
			return fmt.Sprintf("is in review with the release %s, in instance %d", h.Release, h.Request)
		}
		return fmt.Sprintf("is in review in instance %d of %s", h.Request, h.Model)
	default:
		return "is protected: only " + strings.Join(h.Models, " or ") + " may publish or withdraw it"
	}
}
