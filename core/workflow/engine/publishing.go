package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

// passGate carries out a step's result. Its activations and deactivations go through the gate, each
// after the edits before it. Family[0] is the step's own instance. It returns the result as it was
// carried out, or nil if the request has been sent back or ended instead.
func (c *Change) passGate(family []member, s *model.Step, result *step.Result) (*step.Result, error) {
	if err := checkReach(c.Tx, family[0].Instance, result); err != nil {
		return nil, err
	}
	if outdated, err := c.unshownDeletion(family, s, result); err != nil {
		return nil, err
	} else if outdated != nil {
		return nil, c.void(family, outdated)
	}
	if !slices.ContainsFunc(result.Edits, content.Edit.IsPublic) {
		return result, c.commitOwnEdits(family, s, result)
	}
	if sentBack, err := c.reconsider(family, result); sentBack || err != nil {
		return nil, err
	}
	if family[0].IsRelease() {
		return c.passRelease(family, s, result)
	}
	var notes []string
	err := c.try(func() error {
		rest := *result
		for {
			next := slices.IndexFunc(rest.Edits, content.Edit.IsPublic)
			if next < 0 {
				return c.commitOwnEdits(family, s, &rest)
			}
			if err := c.commitOwnEdits(family, s, &step.Result{Edits: rest.Edits[:next]}); err != nil {
				return err
			}
			clearance, err := c.publish(c.family(Get(c.Tx, family[0].ID), family[0].token), s, rest.Edits[next])
			if err != nil {
				return err
			}
			notes, rest.Edits = append(notes, notesOn(clearance)...), rest.Edits[next+1:]
		}
	})
	if err != nil {
		return c.answerGate(family, err)
	}
	const listed = 10
	if len(notes) > listed {
		notes = append(notes[:listed], fmt.Sprintf("and %d more", len(notes)-listed))
	}
	carried := *result
	carried.Comment = strings.Trim(result.Comment+"; "+strings.Join(notes, "; "), "; ")
	return &carried, nil
}

// publish puts one activation or deactivation to the gate.
func (c *Change) publish(family []member, s *model.Step, edit content.Edit) (review.Clearance, error) {
	version, err := c.versionOf(family[0].Instance)
	if err != nil {
		return review.Clearance{}, err
	}
	user, err := c.serviceUser(version.Model, s)
	if err != nil {
		return review.Clearance{}, err
	}
	if edit.Path, err = content.CleanPath(edit.Path); err != nil { // the gate checks the rights, on each entry
		return review.Clearance{}, err
	}
	request := c.engine.RequestOf(c.Tx, family[0].Instance)
	application := c.application(request, user, family)
	document, _ := content.Split(edit.Path)
	onPayload, withAssets := document == request.document(), edit.Op == content.OpActivateWithAssets

	if onPayload && edit.Activates() && !s.Effects.Has(model.Publishes) && c.hasReviewBeside(family) {
		return review.Clearance{}, fault.Conflict.New("%s is still in review in another branch; put this step after the `and`", document)
	}

	stage, pin := gate.Publishing, pinOf(family)
	switch {
	case edit.Op == content.OpDeactivate:
		stage, application.Aside = gate.Withdrawing, !onPayload || !request.Effects.Has(model.Withdraws)
		application.Manifest, err = gate.Draw(c.Tx, gate.Spec{Withdraw: []gate.TakeDown{request.takeDown(document)}})
	case onPayload && pin != nil:
		application.Manifest, err = request.pinned(pin.Pinned, withAssets)
	default:
		application.Aside = !onPayload || request.onlyWithdraws()
		// References that no task could show stay behind.
		references := withAssets && (request.Effects.Has(model.TakesReferences) || len(application.Decisions) == 0)
		application.Manifest, err = request.draw(gate.Spec{
			Publish: []string{edit.Path}, References: references, Requester: request.rightsHolder(), Requested: request.root.Started,
		})
	}
	if err != nil {
		return review.Clearance{}, err
	}
	if tracked := request.tracked(); onPayload && tracked.Stage == stage {
		application.Schedule = &tracked.Schedule
	}
	if root := request.root; root.Launcher != "" && c.hooks.Covers != nil {
		application.Launch = &gate.Launch{
			Launcher: root.Launcher, Displaced: onPayload && (root.Displaced || root.Address != ""),
			Covers: func(path string, document *content.Node) bool {
				return c.hooks.Covers(c.Tx, root.Launcher, path, document)
			},
		}
	}
	return c.Gate().Pass(application)
}

// application returns what every application of a request has.
func (c *Change) application(q *Request, user *access.Identity, family []member) gate.Application {
	return gate.Application{Origin: q.origin, Started: q.root.Started, User: user, Decisions: q.decisions(family), WritesBack: c.hooks.WritesBack}
}

// Gate returns the gate of this change. Whoever waits for the change also waits for its deliveries.
func (c *Change) Gate() gate.Gate {
	g := gate.Gate{Tx: c.Tx, Now: c.Now, Queued: c.deliver}
	if c.hooks.Cleared != nil {
		g.Passed = func(clearance review.Clearance) { c.hooks.Cleared(c, clearance) }
	}
	return g
}

// hasReviewBeside is for a plugin's step. One that is known to publish has waited for those reviews.
func (c *Change) hasReviewBeside(family []member) bool {
	return slices.ContainsFunc(family, func(m member) bool {
		version, err := c.versionOf(m.Instance)
		token := m.Token(m.token)
		return err == nil && token != nil && m.HasReviewBeside(version.Model, token, c.engine.Models.Children(c.Tx))
	})
}

// pinOf returns the member whose wait has fixed what is published, or nil. A child's approval of another
// revision overtakes its parent's pin, as it would its own.
func pinOf(family []member) *member {
	for i, m := range family {
		overtakes := func(child member) bool {
			return slices.ContainsFunc(child.Approvals, func(a flow.Approval) bool { return a.Approves() && a.Revision != m.Pinned })
		}
		if m.Pinned != "" && !slices.ContainsFunc(family[:i], overtakes) {
			return &family[i]
		}
	}
	return nil
}

// reconsider has the branches that content has chosen be chosen again, if other content is about to
// go live. It reports whether that has sent the request back.
func (c *Change) reconsider(family []member, result *step.Result) (sentBack bool, err error) {
	activates := slices.ContainsFunc(result.Edits, content.Edit.Activates)
	if !activates || !slices.ContainsFunc(family, func(m member) bool { return len(m.Choices) > 0 }) {
		return false, nil
	}
	present := c.subjectOf(family[0].Instance)
	subject, pin := present, pinOf(family)
	if pin != nil {
		if pinned := c.engine.RequestOf(c.Tx, pin.Instance).Kept(pin.Pinned); pinned != nil {
			subject = pinned.Subject
		}
	}
	for _, m := range slices.Backward(family) {
		holdsPin := pin != nil && m.ID == pin.ID // its conditions see the pinned page
		after, err := c.Apply(m.ID, flow.Reconsider{Token: m.token, Subject: subject, Present: holdsPin || subject == present})
		if err != nil || after.Token(m.token) == nil {
			return true, err
		}
		if holdsPin {
			break // its children have chosen by that page
		}
	}
	return false, nil
}

// answerGate does what the gate's no calls for, and returns as passGate does. Any no that the
// workflow has no answer to fails the step.
func (c *Change) answerGate(family []member, no error) (*step.Result, error) {
	request := c.engine.RequestOf(c.Tx, family[0].Instance)
	var (
		outdated *review.Outdated
		refusal  *review.Refusal
		lapsed   *review.Lapsed
	)
	switch {
	case errors.As(no, &outdated):
		return nil, c.void(family, outdated)
	case errors.As(no, &refusal):
		return nil, c.control(request.root.ID, flow.Terminate{Reason: no.Error()})
	case errors.As(no, &lapsed):
		c.tellOwner(request.root, request.root.Payload, no)
		if request.reaches(model.Withdraws, nil) { // its take-down stands, or it was the take-down
			return &step.Result{Comment: no.Error()}, nil
		}
		return nil, c.control(request.root.ID, flow.Terminate{Reason: no.Error()})
	default:
		return nil, no
	}
}

// void sends the request back to the reviewers whose approval does not cover what would go live.
func (c *Change) void(family []member, outdated *review.Outdated) error {
	for _, m := range slices.Backward(family) {
		if slices.ContainsFunc(m.Approvals, func(a flow.Approval) bool { return a.Approves() && a.Revision == outdated.Revision }) {
			_, err := c.Apply(m.ID, flow.Void{Token: m.token, Approved: outdated.Revision, Present: outdated.Present})
			return err
		}
	}
	return fault.Conflict.New("%v, through an edit that this step makes", outdated)
}

// notesOn says what did not go live at once, for the history.
func notesOn(clearance review.Clearance) (notes []string) {
	for _, entry := range clearance.Deferred() {
		if entry.Reason == manifest.Requested {
			notes = append(notes, entry.Path+" goes live at its onTime, "+entry.OnTime.Format(time.RFC3339))
		}
	}
	for _, omission := range clearance.LeftOut() {
		notes = append(notes, "without "+omission.Path+", which "+omission.Why)
	}
	return notes
}
