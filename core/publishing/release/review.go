package release

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/storage"
)

// Submission is what a release is handed in with.
type Submission struct {
	Origin       review.Origin // without its Request
	At, Until    time.Time
	WithdrawsAll bool
	EndsByModel  bool
	Reviews      bool   // its model has a review
	NeedsOnePage string // see model.Model.NeedsOnePage
	TakesAssets  bool   // its model takes a page's references along
}

// CheckSubmittable says why a release cannot be submitted. One whose instance has failed can, in its place.
func (r *Release) CheckSubmittable() error {
	if r.State != Draft && (r.State != InReview || r.Problem == "") {
		return r.wrongState("submitted")
	}
	return nil
}

// With returns a draft as it would be after a submission, without storing that. Draw it, Admit it, and
// then Open it.
func (r *Release) With(s Submission, now time.Time) (*Release, error) {
	if err := r.CheckSubmittable(); err != nil {
		return nil, err
	}
	if s.NeedsOnePage != "" {
		return nil, fault.Invalid.New("the model %s cannot take a release, as it %s; use another, or start it on each page", s.Origin.Models[0], s.NeedsOnePage)
	}
	submitted := r.asDraft()
	submitted.State, submitted.Origin, submitted.Submitted = InReview, s.Origin, now
	submitted.Origin.Release = r.Name
	submitted.At, submitted.Until, submitted.WithdrawsAll, submitted.EndsByModel = s.At, s.Until, s.WithdrawsAll, s.EndsByModel
	submitted.Problem = ""
	return submitted, checkTimes(s.At, s.Until, now)
}

func checkTimes(at, until, now time.Time) error {
	if !until.IsZero() && (!until.After(at) || !until.After(now)) {
		return fault.Invalid.New("the release would end at %s, before it has gone live", until.Format(time.RFC3339))
	}
	return nil
}

// Admit says at a submission what would stop the release at its end, so that nobody works for nothing. A
// review may answer a refusal, and may run beside that of another release.
func (r *Release) Admit(from storage.Reader, drawing *Drawing, s Submission, now time.Time) error {
	for _, omission := range drawing.Manifest.LeftOut {
		if omission.Why == gate.Deleted {
			return fault.Conflict.New("%s %s; remove it from the release %s, or add it with --withdraw", omission.Path, omission.Why, r.Name)
		}
	}
	if len(drawing.Manifest.Entries) == 0 {
		return fault.Invalid.New("the release %s is empty; `wftui release add` puts pages in", r.Name)
	}
	if len(drawing.Faults) > 0 {
		return fault.Invalid.New("%s", drawing.Faults[0].Why)
	}
	piece := gate.Piece{Entries: drawing.Manifest.Entries, Grounds: review.Grounds{Origin: r.Origin}}
	if s.Reviews {
		piece.Grounds.Cause = review.ByReview
	} else if err := r.checkUnreviewed(from, piece.Entries, s.TakesAssets); err != nil {
		return err
	}
	obstacles := piece.Obstacles(from, r.timeFrom(now), func(h review.Hold) bool { return s.Reviews && (h.Kind == review.Refused || h.Release != "") })
	if len(obstacles) > 0 {
		return withWayOut(from, obstacles)
	}
	return nil
}

// withWayOut returns the first obstacle. If that is a page's own review, as a launcher or a Git source opens them,
// it says how to end all of those at once.
func withWayOut(from storage.Reader, obstacles []review.Obstacle) error {
	var requests []string
	for _, obstacle := range obstacles {
		for _, hold := range gate.OpenReviews(from, obstacle.Path, gate.DocumentAt(from, obstacle.Path)) {
			if hold.Release == "" {
				requests = append(requests, strconv.FormatUint(hold.Request, 10))
			}
		}
		if len(requests) == 0 {
			break
		}
	}
	first := obstacles[0].Err
	if len(requests) == 0 {
		return first
	}
	return fault.CodeOf(first).New("%v. To have the release reviewed instead, run `wftui instance terminate %s` and submit it again",
		first, strings.Join(slices.Compact(requests), " "))
}

// checkUnreviewed refuses the drafts that go along, and that the requester could not have published with the
// same model outside a release. Without a review, nobody else has agreed to their going live.
func (r *Release) checkUnreviewed(from storage.Reader, entries []manifest.Entry, takesAssets bool) error {
	name := access.RightsHolder(r.Origin.Requester.User, r.Origin.Requester.Actor)
	requester := access.Identify(from, name)
	for _, entry := range entries {
		added := entry.Reason == manifest.Parent || entry.Reason == manifest.Referenced && !takesAssets
		if added && (requester == nil || !requester.Can(access.Write, entry.Path)) {
			return fault.Denied.New("%s has no write grant on %s, so its draft goes along with %s only after a review", name, entry.Path, entry.With)
		}
	}
	return nil
}

// timeFrom returns when the release goes live at the earliest.
func (r *Release) timeFrom(now time.Time) time.Time {
	if r.Time().After(now) {
		return r.Time()
	}
	return now
}

// Open stores a release that With has returned, and its drawing. Its instance starts in the same commit.
func (r *Release) Open(tx *storage.Tx, drawing *Drawing) error {
	stored := releases.Get(tx, r.Name)
	if stored.Edition != r.Edition || stored.State != Draft {
		return fault.Conflict.New("the release %s was changed while it was being submitted; look at it, and submit it again", r.Name)
	}
	r.Told, r.Untidy = stored.Told, stored.Untidy
	r.Store(tx, drawing)
	r.save(tx)
	return nil
}

// Link names the instance that a submission has started.
func (r *Release) Link(tx *storage.Tx, instance, run uint64) {
	r.Origin.Request, r.Origin.Run = instance, run
	r.extend(tx, r.Drawing(tx).Manifest.Entries)
	r.save(tx)
}

// AwaitsWorkflow reports whether it has been submitted, and its model has yet to activate it.
func (r *Release) AwaitsWorkflow() bool {
	return (r.State == InReview || r.State == Scheduled) && r.Grounds == nil
}

// Standing is where a release's instance is.
type Standing struct {
	Decided bool      // no review lies ahead
	Embargo time.Time // what it waits for
	Failure string    // of one of its steps
}

// Follow has a release that AwaitsWorkflow keep up with its instance.
func (r *Release) Follow(g gate.Gate, s Standing) (notices []Notice) {
	before := *r
	r.State, r.Problem = InReview, s.Failure
	switch {
	case !s.Decided || s.Failure != "":
		r.Decision, r.Embargo = review.Schedule{}, time.Time{}
	case r.Decision.Number == 0:
		r.Decision = g.NewSchedule(time.Time{}, true)
	}
	if r.IsFixed() && !s.Embargo.IsZero() {
		r.Embargo = s.Embargo
	}
	if !r.Embargo.IsZero() {
		r.State = Scheduled
	}
	if r.State != before.State || r.Problem != before.Problem || r.Decision.Number != before.Decision.Number || !r.Embargo.Equal(before.Embargo) {
		r.save(g.Tx)
	}
	if r.Problem != "" && before.Problem == "" {
		notices = append(notices, r.failureNotice("go live"))
	}
	return notices
}

// Reopen makes a release a draft again, and says why.
func (r *Release) Reopen(tx *storage.Tx, problem string) {
	r.dropStage(tx)
	*r = *r.asDraft()
	r.Problem = problem
	r.save(tx)
}

func (r *Release) asDraft() *Release {
	return &Release{
		Name: r.Name, State: Draft, Owner: r.Owner, Created: r.Created, Problem: r.Problem, Untidy: r.Untidy,
		Edition: r.Edition, Scope: r.Scope, TakesDown: r.TakesDown, Editors: r.Editors,
	}
}

// Approve has the gate judge the decisions on a release's drawing, and schedules it. One that is due and
// small goes live at once, and fails the caller if it cannot.
func (r *Release) Approve(g gate.Gate, application gate.Application, takesAssets bool) error {
	application.Manifest, application.Origin.Release = &r.Drawing(g.Tx).Manifest, r.Name
	grounds, err := g.Approve(application, r.Drawing(g.Tx).Authors)
	if err == nil && grounds.Cause == review.ByRight {
		err = r.checkUnreviewed(g.Tx, application.Manifest.Entries, takesAssets)
	}
	if err != nil {
		return err
	}
	if r.Decision.Number == 0 {
		r.Decision = g.NewSchedule(time.Time{}, true)
	}
	r.State, r.Grounds, r.Problem = Scheduled, &grounds, ""
	if !r.Time().After(g.Now) && r.Embargo.IsZero() {
		r.At = time.Time{}
	}
	r.Job = Job{Kind: GoLive, Due: r.timeFrom(g.Now), Size: len(application.Manifest.Entries)}
	r.save(g.Tx)
	if !r.Job.Due.After(g.Now) && !r.Job.isBig() {
		_, err = Advance(g, r.Name)
	}
	return err
}
