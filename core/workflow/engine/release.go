package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

// Release returns the release that is the request's payload, or nil. One that has been submitted again
// since belongs to another request.
func (q *Request) Release() *release.Release {
	if !q.root.IsRelease() {
		return nil
	}
	if r := release.Get(q.r, model.ReleaseOf(q.root.Payload)); r != nil && r.Origin.Request == q.root.ID {
		return r
	}
	return nil
}

func (q *Request) releaseManifest() *manifest.Manifest {
	if r := q.Release(); r != nil {
		return &r.Drawing(q.r).Manifest
	}
	return nil
}

// subjectOf returns the manifest.Manifest.Subject of an instance's payload as it is now.
func (c *Change) subjectOf(instance *flow.Instance) string {
	if !instance.IsRelease() {
		return gate.Subject(c.Tx, instance.Payload)
	}
	return cmp.Or(c.engine.RequestOf(c.Tx, instance).releaseManifest(), new(manifest.Manifest)).Subject
}

// SubmissionTo returns what a model means for a release that is submitted to it.
func (e *Engine) SubmissionTo(r storage.Reader, version *catalog.Version, by flow.Person, override string) release.Submission {
	children := e.Models.Children(r)
	effects := version.Effects(children)
	submission := release.Submission{
		Origin:       review.Origin{Requester: review.Person(by), Override: override, Models: []string{version.ID}},
		WithdrawsAll: effects.Has(model.Withdraws) && !effects.Has(model.Publishes),
		EndsByModel:  effects.Has(model.Withdraws) && effects.Has(model.Publishes),
		Reviews:      effects.Has(model.Reviews),
		NeedsOnePage: version.NeedsOnePage(children),
		TakesAssets:  effects.Has(model.TakesReferences),
	}
	model.Search(version.Steps[:1], children, func(s *model.Step) bool {
		if s.Kind == model.Container {
			submission.Origin.Models = append(submission.Origin.Models, s.Child)
		}
		return true
	})
	return submission
}

// adoptPackage turns an AEM workflow package into a release of its members, and that into the payload.
// It leaves any other payload as it is.
func (c *Change) adoptPackage(version *catalog.Version, origin *flow.Instance) error {
	if origin.Parent != 0 || !origin.HasContent() {
		return nil
	}
	filters := release.PackageFilters(c.Tx, origin.Payload)
	if filters == nil {
		return nil
	}
	if isEphemeral(origin.ID) {
		return fault.Invalid.New("%s is a workflow package, which becomes a release; start it on its own, or with the engine runner", origin.Payload)
	}
	submission := c.engine.SubmissionTo(c.Tx, version, origin.Initiator, origin.Override)
	members, err := release.PackageMembers(c.Tx, filters, submission.WithdrawsAll)
	if err != nil {
		return err
	}
	page, _ := content.Split(origin.Payload)
	r, err := release.Create(c.Tx, release.FreeName(c.Tx, content.Name(page)), origin.Initiator.User, c.Now)
	if err != nil {
		return err
	}
	notices, err := r.Add(c.Tx, members, review.Person(origin.Initiator))
	if err != nil {
		return err
	}
	c.TellOwners(notices)
	if err := r.Need(c.Tx, cmp.Or(access.Identify(c.Tx, r.Owner), &access.Identity{Name: r.Owner}), access.Write); err != nil {
		return err
	}
	r, drawing, err := PrepareRelease(c.Tx, r, submission, c.Now)
	if err != nil {
		return err
	}
	origin.Payload = model.ReleasePayload(r.Name)
	return r.Open(c.Tx, drawing)
}

// PrepareRelease returns a release as a submission would leave it, with its drawing, or what stands in its way.
func PrepareRelease(from storage.Reader, draft *release.Release, s release.Submission, now time.Time) (*release.Release, *release.Drawing, error) {
	r, err := draft.With(s, now)
	if err != nil {
		return nil, nil, err
	}
	drawing, err := r.Draw(from)
	if err != nil {
		return nil, nil, err
	}
	return r, drawing, r.Admit(from, drawing, s, now)
}

// linkRelease makes a new instance that of the release which has just been opened for it.
func (c *Change) linkRelease(origin *flow.Instance) error {
	if !origin.IsRelease() || origin.Parent != 0 {
		return nil
	}
	r := release.Get(c.Tx, model.ReleaseOf(origin.Payload))
	if r == nil || r.State != release.InReview || r.Origin.Request != 0 {
		return fault.Invalid.New("a workflow is started on a release with `wftui release submit`")
	}
	origin.Submission = origin.ID
	r.Link(c.Tx, origin.ID, origin.Run)
	return nil
}

// trackRelease has a release keep up with its instances.
func (c *Change) trackRelease(instance *flow.Instance) {
	q := c.engine.RequestOf(c.Tx, instance)
	r := q.Release()
	if r == nil || !r.AwaitsWorkflow() {
		return
	}
	if !q.root.Live() {
		r.Reopen(c.Tx, fmt.Sprintf("instance %d ended without publishing it: %s", q.ID(), cmp.Or(q.root.Reason, "its model has no step on that way that does")))
		return
	}
	var standing release.Standing
	var approved, taskAhead bool
	for _, member := range Lineage(c.Tx, q.ID()) {
		approved = approved || slices.ContainsFunc(member.Approvals, flow.Approval.Approves)
		if failed := member.First(flow.ForRepair); failed != nil {
			standing.Failure = failed.Error
		}
	}
	changes := model.Publishes | model.Withdraws
	q.searchAhead(q.root, func(s *model.Step) bool {
		taskAhead = taskAhead || s.IsTask()
		return !s.Effects.Has(changes)
	})
	reviewAhead := q.reaches(model.Reviews, func(s *model.Step) bool { return s.Effects.Has(changes) })
	standing.Decided = !reviewAhead && (approved || !taskAhead) && q.reaches(changes|model.MayPublish, nil)
	standing.Embargo, _ = q.waitsFor()
	c.TellOwners(r.Follow(c.Gate(), standing))
}

// redrawRelease takes the edits of a step into the release that it is a step of, if any.
func (c *Change) redrawRelease(instance *flow.Instance, result *step.Result) error {
	if !instance.IsRelease() || len(result.Edits) == 0 {
		return nil
	}
	if r := c.engine.RequestOf(c.Tx, instance).Release(); r != nil && r.AwaitsWorkflow() {
		return r.Redraw(c.Tx)
	}
	return nil
}

// passRelease is the rest of passGate for a release. To activate it, or any of its members, approves all of
// it, and to deactivate them ends it. That comes after the step's other edits.
func (c *Change) passRelease(family []member, s *model.Step, result *step.Result) (*step.Result, error) {
	carried := *result
	err := c.try(func() error {
		own := *result
		own.Edits = slices.DeleteFunc(slices.Clone(result.Edits), content.Edit.IsPublic)
		if err := c.commitOwnEdits(family, s, &own); err != nil {
			return err
		}
		family := c.family(Get(c.Tx, family[0].ID), family[0].token)
		inRelease := c.pathsOfRelease(family[0].Instance)
		var whole *content.Edit
		for i, edit := range result.Edits {
			if document, _ := content.Split(edit.Path); edit.IsPublic() && inRelease[document] {
				whole = &result.Edits[i]
			} else if edit.IsPublic() {
				if _, err := c.publish(family, s, edit); err != nil {
					return err
				}
			}
		}
		if whole == nil {
			return nil
		}
		note, err := c.activateRelease(family, s, whole.Activates())
		carried.Comment = strings.Trim(result.Comment+"; "+note, "; ")
		return err
	})
	if err != nil {
		return c.answerGate(family, err)
	}
	return &carried, nil
}

func (c *Change) pathsOfRelease(instance *flow.Instance) map[string]bool {
	paths := map[string]bool{instance.Payload: true}
	for _, entry := range cmp.Or(c.engine.RequestOf(c.Tx, instance).releaseManifest(), new(manifest.Manifest)).Entries {
		paths[entry.Path] = true
	}
	return paths
}

// activateRelease carries out an activation or a deactivation, and returns a note for the history.
func (c *Change) activateRelease(family []member, s *model.Step, activates bool) (note string, err error) {
	q := c.engine.RequestOf(c.Tx, family[0].Instance)
	r := q.Release()
	switch {
	case r == nil:
		return "", fault.Conflict.New("%s no longer belongs to this instance", q.root.Payload)
	case activates && r.WithdrawsAll:
		return "", fault.Invalid.New("this model was to withdraw the release %s, and cannot publish it", r.Name)
	case activates == r.WithdrawsAll && r.Grounds == nil:
		return "", fault.Conflict.New("the release %s has not been published, so there is nothing to end", r.Name)
	case activates == r.WithdrawsAll:
		r.EndNow(c.Gate())
		c.RushRelease(r.Name)
		return "", nil
	case r.Grounds != nil:
		return "", nil
	}
	version, err := c.versionOf(family[0].Instance)
	if err != nil {
		return "", err
	}
	user, err := c.serviceUser(version.Model, s)
	if err != nil {
		return "", err
	}
	if err := r.Approve(c.Gate(), c.application(q, user, family), q.Effects.Has(model.TakesReferences)); err != nil {
		return "", err
	}
	if r.Job.Due.After(c.Now) {
		return "the release goes live at " + r.Job.Due.Format(time.RFC3339), nil
	}
	c.RushRelease(r.Name)
	return "", nil
}

// releaseTakesDown reports whether ending the request's instance would call off a take-down that is due.
func (q *Request) releaseTakesDown() bool {
	r := q.Release()
	return r != nil && (r.AwaitsWorkflow() && r.IsFixed() && (r.TakesDown || r.WithdrawsAll) || r.Grounds != nil && r.EndsByModel)
}
