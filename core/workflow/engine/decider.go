package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// Review is an open task with all that a decision on it rests on.
type Review struct {
	Task
	Request *Request
	// Manifest is nil for a URL; see Request.Manifest.
	Manifest *manifest.Manifest
	Revision string // the manifest's, or ""

	rules  model.Task
	ballot *review.Ballot // without the person; gathered on first use
}

// ReviewOf draws up a task's manifest. After an error it still returns a Review, without one.
func (e *Engine) ReviewOf(r storage.Reader, task Task) (*Review, error) {
	v := &Review{Task: task, Request: e.RequestOf(r, task.Instance)}
	version, err := e.Models.Version(r, task.Instance.Model, task.Instance.Version)
	if err != nil {
		return v, err
	}
	v.rules = version.Step(task.Step).Task
	if v.Manifest, err = v.Request.Manifest(); v.Manifest != nil {
		v.Revision = v.Manifest.Revision()
	}
	return v, err
}

// Covers reports whether whoever has read a revision has seen all of the present manifest.
func (v *Review) Covers(revision string) bool {
	if v.Manifest == nil || revision == v.Revision {
		return true
	}
	shown := v.Request.Kept(revision)
	return shown != nil && shown.Covers(v.Manifest)
}

// Voters returns who has approved the present manifest so far, where several must agree.
func (v *Review) Voters() (names []string) {
	for _, vote := range v.Task.Task.Votes {
		if vote.Revision == "" || v.Covers(vote.Revision) {
			names = append(names, vote.By.User)
		}
	}
	return names
}

// MayDecide says why a person's decision would not count. With refusing, it is one that turns the request down.
func (v *Review) MayDecide(by flow.Person, admin, refusing bool) error {
	for _, vote := range v.Task.Task.Votes {
		if vote.By.SameAs(by) && (vote.Revision == "" || v.Covers(vote.Revision)) {
			return fault.Conflict.New("you have approved this already%s; someone else must too", review.Under(review.Person(vote.By), review.Person(by)))
		}
	}
	if !v.rules.Approval && !v.rules.FourEyes {
		return nil
	}
	ballot := v.ballotOf(by, admin)
	ballot.OwnChange = ballot.OwnChange && !refusing
	return ballot.Check()
}

// passesOwnChange reports whether an approval is allowed only because the request changes nothing in public.
// That can cease to be so, by a migration or by a new version of a model that it contains.
func (v *Review) passesOwnChange(decision Decision) bool {
	if !v.rules.Approval || v.rules.OwnChange || decision.Admin || v.Request.ChangesPublic() {
		return false
	}
	ballot := v.ballotOf(decision.By, false)
	ballot.OwnChange, ballot.Authors = true, v.authors()
	return ballot.Check() != nil
}

func (v *Review) ballotOf(by flow.Person, admin bool) review.Ballot {
	if v.ballot == nil {
		v.ballot = v.gatherBallot()
	}
	ballot := *v.ballot
	ballot.By, ballot.Admin = review.Person(by), admin
	if user := access.Get(v.Request.r, by.User); user != nil {
		ballot.Email = user.Email
	}
	return ballot
}

func (v *Review) authors() (authors []review.Person) {
	q := v.Request
	if r := q.Release(); r != nil {
		return slices.Concat(r.Drawing(q.r).Authors, r.Editors)
	}
	for _, entry := range cmp.Or(v.Manifest, new(manifest.Manifest)).Entries {
		authors = append(authors, gate.AuthorsBeside(q.r, entry, q.ID())...)
	}
	return authors
}

func (v *Review) gatherBallot() *review.Ballot {
	q := v.Request
	ballot := &review.Ballot{
		OwnChange: q.ChangesPublic() && !v.rules.OwnChange, FourEyes: v.rules.FourEyes, Requester: q.origin.Requester,
	}
	if ballot.OwnChange || ballot.FourEyes {
		ballot.Authors = v.authors()
	}
	for _, relative := range Kin(q.r, v.Instance) {
		var own *flow.Token
		if relative.ID == v.Instance.ID {
			own = v.Token
		}
		// A stale one may have lost its version.
		if version, err := q.engine.Models.Version(q.r, relative.Model, relative.Version); err == nil {
			ballot.Others = append(ballot.Others, relative.Voters(version.Model, own)...)
		}
	}
	return ballot
}

// Reading returns what a person was last shown of the task, or else what it opened with.
func (v *Review) Reading(user string) gate.Reading {
	id := VisitID(v.Instance.ID, v.ID)
	if last := gate.LastReading(v.Request.r, v.Request.ID(), id, user); last != nil {
		return *last
	}
	return gate.Reading{Request: v.Request.ID(), Task: id, User: user, Revision: v.Task.Task.Opened.Revision, Time: v.Since}
}

// UnreadRefusal returns a refusal that another request has had since a reading, or nil.
func (v *Review) UnreadRefusal(reading gate.Reading) *gate.Refusal {
	if v.Manifest == nil {
		return nil
	}
	refusals := gate.Refusals(v.Request.r, v.Manifest)
	if !v.Instance.IsRelease() { // whose entries are too many to ask about in the commit loop
		refusals = append(refusals, gate.OriginalRefusals(v.Request.r, v.Manifest)...)
	}
	for _, refusal := range refusals {
		if refusal.Request != v.Request.ID() && refusal.Time.After(reading.Time) {
			return &refusal
		}
	}
	return nil
}

// IsNewTo reports whether showing the task tells a person anything that bears on their decision.
func (v *Review) IsNewTo(user string) bool {
	reading := v.Reading(user)
	return v.Manifest != nil && v.rules.Approval && (reading.Revision != v.Revision || v.UnreadRefusal(reading) != nil)
}

// NoteReading records that a person was shown a review at some time, so that their decision names it.
func (c *Change) NoteReading(v *Review, user string, at time.Time) {
	reading := gate.Reading{Request: v.Request.ID(), Task: VisitID(v.Instance.ID, v.ID), User: user, Time: at}
	gate.NoteReading(c.Tx, reading, v.Manifest)
}
