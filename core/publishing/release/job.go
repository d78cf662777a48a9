package release

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/storage"
)

// PieceSize is how many entries one commit takes, so that it keeps nobody waiting. A bigger job goes through
// a live.Stage. It is a variable so that tests can have small releases do the same.
var PieceSize = 40

// A big job is staged ahead of its time, by several times what that takes.
const (
	leadAtLeast  = 5 * time.Second
	leadPerEntry = 4 * time.Millisecond
)

func (j Job) isBig() bool { return j.Size > PieceSize }

// wakes returns when the release next needs Advance, or the zero time.
func (r *Release) wakes() time.Time {
	job := r.Job
	switch {
	case r.Untidy:
		return r.Created
	case job.Kind == NoJob:
		return time.Time{}
	case !job.isBig():
		return job.Due
	case !job.NotBefore.IsZero():
		return job.NotBefore
	default:
		return job.Due.Add(-leadAtLeast - time.Duration(job.Size)*leadPerEntry)
	}
}

// InTurn orders releases that are due together: by time, ends before beginnings, and staged jobs first.
func InTurn(a, b *Release) int {
	return cmp.Or(a.Job.Due.Compare(b.Job.Due), cmp.Compare(b.Job.Kind, a.Job.Kind), cmp.Compare(b.Job.Staged, a.Job.Staged))
}

// Next says what a release needs after a call of Advance.
type Next uint8

// The answers of Advance.
const (
	Nothing   Next = iota // until it is Due again
	MoreSteps             // each in a commit of its own
	APlan                 // from PlanUndo, which must be kept before the next step
)

// Advance takes the next step of a release's job, which is small whatever the release's size. After an error
// the transaction must be given up, and Fail called in another.
func Advance(g gate.Gate, name string) (Next, error) {
	r := Get(g.Tx, name)
	if r == nil || r.wakes().IsZero() || r.wakes().After(g.Now) {
		return Nothing, nil
	}
	stage := live.CurrentStage(g.Tx)
	inTheWay := stage != nil && (stage.Release == name || r.Job.isBig())
	switch {
	case inTheWay && (stage.Shown || stage.Spoiled):
		tidy(g, stage.Release)
	case r.Job.Kind == GoLive && !r.Until.IsZero() && !r.Until.After(g.Now): // the server was down all along
		r.dropStage(g.Tx)
		r.State, r.Job, r.Finished, r.Problem = Ended, Job{}, g.Now, "its end came before it could go live, so nothing was published"
		r.save(g.Tx)
	case inTheWay && stage.Release != name && r.Job.Due.After(g.Now):
		r.Job.NotBefore = r.Job.Due
		r.save(g.Tx)
	case inTheWay && stage.Release != name:
		live.SpoilStage(g.Tx)
	case r.needsPlan():
		return APlan, nil
	default:
		return MoreSteps, r.work(g)
	}
	return MoreSteps, nil
}

// tidy does a piece of what is left of a release's stage.
func tidy(g gate.Gate, name string) {
	for _, path := range live.TidyStage(g.Tx, PieceSize, g.Now) {
		g.Queued(path)
	}
	r := Get(g.Tx, name)
	r.Untidy = live.CurrentStage(g.Tx) != nil
	r.Job.Staged, r.Job.Planned, r.Job.LeftOut = 0, false, nil
	r.save(g.Tx)
}

// dropStage gives up what has been staged of the release's job. The caller saves the release.
func (r *Release) dropStage(tx *storage.Tx) {
	if stage := live.CurrentStage(tx); stage != nil && stage.Release == r.Name {
		live.SpoilStage(tx)
		r.Untidy = true
	}
}

func (r *Release) work(g gate.Gate) error {
	entries := r.Drawing(g.Tx).Manifest.Entries
	if r.Job.Kind != GoLive {
		entries = undos.Get(g.Tx, r.Name).Plan.Manifest.Entries
	}
	if r.Job.isBig() {
		return r.workInPieces(g, entries)
	}
	if err := r.checkNeeds(g); err != nil {
		return err
	}
	gate.DropClaim(g.Tx, r.Name) // or its owners would hear of its own publications
	first := live.Decisions.Take(g.Tx, 0) + 1
	if err := r.pass(g, entries); err != nil {
		return err
	}
	r.finish(g, first, live.Decisions.Take(g.Tx, 0))
	return nil
}

func (r *Release) workInPieces(g gate.Gate, entries []manifest.Entry) error {
	if live.CurrentStage(g.Tx) == nil {
		live.BeginStage(g.Tx, r.Name)
	}
	switch rest := entries[r.Job.Staged:]; {
	case len(rest) > 0:
		size := min(len(rest), PieceSize)
		for size < len(rest) && !rest[size].BeginsFamily() {
			size++
		}
		g.Staging = true
		if r.Job.Due.After(g.Now) {
			g.Now = r.Job.Due
		}
		if err := r.pass(g, rest[:size]); err != nil {
			return err
		}
		r.Job.Staged += size
		r.save(g.Tx)
	case r.Job.Due.After(g.Now):
		r.Job.NotBefore = r.Job.Due
		r.save(g.Tx)
	default:
		if err := r.checkNeeds(g); err != nil {
			return err
		}
		live.ShowStage(g.Tx)
		stage := live.CurrentStage(g.Tx)
		r.Untidy = true
		r.finish(g, stage.FirstRow, stage.LastRow)
	}
	return nil
}

// checkNeeds keeps a release from going live without something that its pages need. It belongs in the commit
// that makes the release public, since a withdrawal outside a stage does not spoil that.
func (r *Release) checkNeeds(g gate.Gate) error {
	if r.Job.Kind != GoLive {
		return nil
	}
	drawing := r.Drawing(g.Tx)
	if missing := r.missing(g.Tx, drawing, drawing.Needs, g.Now); len(missing) > 0 {
		return missing[0].Err
	}
	return nil
}

// pass takes some of the job's entries through the gate.
func (r *Release) pass(g gate.Gate, entries []manifest.Entry) error {
	piece := r.piece(entries)
	switch r.Job.Kind {
	case End:
		piece.Schedule.Due, piece.Grounds.Origin.Ended = r.Until, true
	case RollBack:
		piece.Grounds.Origin.Requester, piece.Grounds.Origin.Run, piece.Schedule = r.Job.By, 0, nil
		piece.Grounds.Origin.Override = r.Job.Override
	case GoLive, NoJob:
		leftOut, err := g.PassApproved(piece)
		r.Job.LeftOut = slices.Concat(r.Job.LeftOut, leftOut)
		return err
	}
	return g.PassUndo(piece, &undos.Get(g.Tx, r.Name).Plan)
}

// piece returns some entries with the release's grounds, or with those that a review would give it.
func (r *Release) piece(entries []manifest.Entry) gate.Piece {
	piece := gate.Piece{Entries: entries, Grounds: review.Grounds{Origin: r.Origin, Cause: review.ByReview}}
	if r.Grounds != nil {
		piece.Grounds = *r.Grounds
	}
	if r.Decision.Number != 0 {
		piece.Schedule = new(r.Decision)
		piece.Schedule.Due = r.Time()
	}
	return piece
}

// finish records that the job has taken effect, with these rows of the log.
func (r *Release) finish(g gate.Gate, firstRow, lastRow uint64) {
	switch r.Job.Kind {
	case End:
		r.State, r.Job, r.Finished = Ended, Job{}, g.Now
	case RollBack:
		r.State, r.Job, r.Finished = RolledBack, Job{}, g.Now
	case GoLive, NoJob:
		r.State, r.WentLive, r.FirstRow, r.LastRow = Live, g.Now, firstRow, lastRow
		r.leaveOut(g.Tx, r.Job.LeftOut)
		r.planEnd()
	}
	r.save(g.Tx)
}

// Fail gives a job up, so that none of it takes effect, and returns what the owners are to be told. A job
// whose time has not come, or whose plan is outdated, is only begun again.
func Fail(g gate.Gate, name string, why error) (notices []Notice) {
	r := Get(g.Tx, name)
	r.dropStage(g.Tx)
	switch {
	case errors.Is(why, gate.ErrOutdatedUndo):
		r.Job.Planned = false
	case r.Job.Due.After(g.Now):
		r.Job.NotBefore = r.Job.Due
	case r.Job.Kind == GoLive:
		r.Problem = why.Error()
		notices = append(notices, r.failureNotice("go live"))
		r.Reopen(g.Tx, r.Problem)
	case r.Job.Kind == End:
		r.Job, r.Problem = Job{}, why.Error()
		notices = append(notices, r.failureNotice("end"))
	case r.Job.Kind == RollBack:
		r.Problem = why.Error()
		notices = append(notices, r.failureNotice("be rolled back"))
		r.planEnd()
	}
	r.save(g.Tx)
	return notices
}
