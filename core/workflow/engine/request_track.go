package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// admit notes which page a new request is about, and refuses one that the gate would stop at its end.
func (c *Change) admit(version *catalog.Version, origin *flow.Instance) error {
	c.aim(version, origin)
	children := c.engine.Models.Children(c.Tx)
	effects := version.Effects(children)
	if origin.Parent != 0 || !origin.HasContent() || !effects.Has(model.Publishes|model.Withdraws) {
		return nil
	}
	action, reviews := manifest.Publish, effects.Has(model.Reviews)
	if !effects.Has(model.Publishes) {
		action = manifest.Withdraw
	}
	passesBy := model.Search(version.Steps[:1], children, func(s *model.Step) bool { return !s.Effects.Has(model.Publishes | model.Withdraws) })
	if passesBy && !reviews { // it may never come to the gate
		return nil
	}
	from := review.Origin{Override: origin.Override, Models: []string{version.ID}}
	model.Search(version.Steps[:1], children, func(s *model.Step) bool {
		if s.Kind == model.Container {
			from.Models = append(from.Models, s.Child)
		}
		return true
	})
	return gate.Admit(c.Tx, origin.Payload, action, from, reviews)
}

// aim fixes the page that a take-down is meant for.
func (c *Change) aim(version *catalog.Version, origin *flow.Instance) {
	if origin.Parent == 0 && origin.HasContent() && version.Effects(c.engine.Models.Children(c.Tx)).Has(model.Withdraws|model.MayPublish) {
		origin.Document, origin.Aimed = gate.DocumentMeantAt(c.Tx, origin.Payload), true
	}
}

// track tells the gate where a request stands after one of its instances has changed: whether it is in
// review, or waits for the time of a publication or a withdrawal.
func (c *Change) track(version *catalog.Version, before, after *flow.Instance, effects flow.Effects) error {
	if after.IsRelease() {
		c.trackRelease(after)
		return nil
	}
	sameModel := version != nil && (before == nil || before.Version == after.Version)
	if !after.HasPath() || isEphemeral(after.ID) || sameModel && after.Parent == 0 && !version.MayConcernOthers() {
		return nil
	}
	// Finding out takes a look at all of a request's instances, so siblings that change together share one.
	if after.Parent != 0 && !effects.Pinned {
		if before == nil { // its parent changes next, to wait for it
			return nil
		}
		if c.ended != nil {
			c.untracked = append(c.untracked, after.Parent)
			return nil
		}
	}
	request := c.engine.RequestOf(c.Tx, after)
	former := request.document()
	if before != nil && after.Parent == 0 {
		former, _ = content.Split(before.Payload)
	}
	return c.trackRequest(request, former, effects.Pinned)
}

// trackMoved does what track has left for the end of the moves.
func (c *Change) trackMoved() error {
	slices.Sort(c.untracked)
	parents := slices.Compact(c.untracked)
	c.untracked = nil
	for _, id := range parents {
		parent := Get(c.Tx, id)
		if parent == nil { // its start was rolled back
			continue
		}
		request := c.engine.RequestOf(c.Tx, parent)
		if err := c.trackRequest(request, request.document(), false); err != nil {
			return err
		}
	}
	return nil
}

// trackRequest also takes the request off the path that it was at before.
func (c *Change) trackRequest(request *Request, former string, pinnedNow bool) error {
	path, was := request.document(), gate.RequestAt(c.Tx, former, request.ID())
	now := c.standing(request, was, pinnedNow)
	if former != path {
		gate.Track(c.Tx, former, gate.Request{ID: request.ID()})
	} else if now.Stage == was.Stage && now.Schedule == was.Schedule {
		return nil
	}
	gate.Track(c.Tx, path, now)
	if now.Stage == gate.Reviewing {
		c.warnReleases(path, false)
	}
	if now.Schedule.Number == 0 || now.Schedule.Number == was.Schedule.Number {
		return nil
	}
	return c.replaceSchedules(path, now, request.rightsHolder())
}

// standing works out where a request stands. A schedule lasts from its wait until its step has passed.
func (c *Change) standing(q *Request, was gate.Request, pinnedNow bool) gate.Request {
	now := gate.Request{ID: q.ID(), Model: q.root.Model, By: q.root.Initiator.User, Started: q.root.Started}
	if !q.root.Live() {
		return now
	}
	has := func(effects model.Effects) func(*model.Step) bool {
		return func(s *model.Step) bool { return s.Effects.Has(effects) }
	}
	var stage gate.Stage
	switch {
	case q.reaches(model.Reviews, has(model.Publishes|model.Waits)) && q.reaches(model.Publishes, nil):
		now.Stage = gate.Reviewing
		return now
	case q.reaches(model.Publishes, has(model.Reviews|model.Withdraws)):
		stage = gate.Publishing
	case q.reaches(model.Withdraws, func(s *model.Step) bool { return s.IsTask() || s.Effects.Has(model.Publishes) }):
		stage = gate.Withdrawing
	default:
		return now
	}
	due, pinned := q.waitsFor()
	switch {
	case was.Stage == stage && !pinnedNow:
		now.Stage, now.Schedule = stage, was.Schedule
		now.Schedule.Pinned = pinned
		if !due.IsZero() {
			now.Schedule.Due = due
		}
	case !due.IsZero() || pinnedNow:
		now.Stage, now.Schedule = stage, c.Gate().NewSchedule(cmp.Or(due, c.Now), pinned)
	}
	return now
}

// waitsFor returns the last time that the request waits for, if any, and whether it has pinned a manifest.
func (q *Request) waitsFor() (due time.Time, pinned bool) {
	for _, instance := range Lineage(q.r, q.root.ID) {
		pinned = pinned || instance.Pinned != ""
		for _, token := range instance.Tokens {
			if token.Wait == flow.ForTimer && token.Due.After(due) {
				due = token.Due.UTC()
			}
		}
	}
	return due, pinned
}

// MissedTime returns a time that the request has yet to wait for and that has passed, or else the zero time.
func (q *Request) MissedTime(variables data.Map, now time.Time) (missed time.Time) {
	q.searchAhead(q.root, func(s *model.Step) bool {
		if _, at := s.WaitsUntil(variables); missed.IsZero() && at.Before(now) {
			missed = at
		}
		return missed.IsZero()
	})
	return missed
}

// replaceSchedules ends a page's older schedules of the same kind. Only someone who may publish there
// can put a take-down off; for anyone else, both stand.
func (c *Change) replaceSchedules(path string, newer gate.Request, rightsHolder string) error {
	for _, older := range gate.RequestsAt(c.Tx, path) {
		if older.ID == newer.ID || older.Stage != newer.Stage {
			continue
		}
		if newer.Stage == gate.Withdrawing && newer.Schedule.Due.After(older.Schedule.Due) {
			if by := access.Identify(c.Tx, rightsHolder); by == nil || !by.Can(access.Publish, path) {
				continue
			}
		}
		reason := fmt.Sprintf("instance %d, a newer schedule by %s, has replaced it", newer.ID, newer.By)
		if replaced := Get(c.Tx, older.ID); replaced != nil && older.By != newer.By {
			c.tellOwner(replaced, path, errors.New(reason))
		}
		if err := c.control(older.ID, flow.Terminate{Reason: reason}); err != nil {
			return err
		}
	}
	return nil
}

func (q *Request) tracked() gate.Request { return gate.RequestAt(q.r, q.document(), q.ID()) }

// TakesDown reports whether the request waits for the time of a withdrawal.
func (q *Request) TakesDown() bool {
	return q.root.HasPath() && q.tracked().Stage == gate.Withdrawing || q.releaseTakesDown()
}

// isAboutAnother reports whether a document that has been moved to a path was only passing through an instance's
// payload. A take-down of a vacant path stays there.
func (c *Change) isAboutAnother(instance *flow.Instance, moved string) bool {
	root := c.engine.RequestOf(c.Tx, instance).root
	_, innerBefore := content.Split(instance.Payload)
	_, innerNow := content.Split(moved)
	return root.Aimed && innerBefore == "" && innerNow == "" && gate.DocumentAt(c.Tx, moved) != root.Document
}

// moveOf returns the event that tells an instance of its payload's move. What is pinned stays at the
// path for which it was cleared, unless nobody has approved that and the mover may publish at the new one.
func (c *Change) moveOf(instance *flow.Instance, editor Editor, to string) flow.Move {
	request := c.engine.RequestOf(c.Tx, instance)
	move := flow.Move{
		By: flow.Person{User: editor.User.Name, Actor: editor.Actor}, To: to,
		Document: gate.DocumentAt(c.Tx, to), TakesDown: request.TakesDown(),
	}
	approved := func(i *flow.Instance) bool { return slices.ContainsFunc(i.Approvals, flow.Approval.Approves) }
	if instance.Pinned == "" || !editor.User.Can(access.Publish, to) || slices.ContainsFunc(Kin(c.Tx, instance), approved) {
		return move
	}
	if pinned := request.Kept(instance.Pinned); pinned != nil {
		move.Pinned = c.keep(request, pinned.Moved(instance.Payload, to)).Revision
	}
	return move
}
