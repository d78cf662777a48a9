package engine

import (
	"iter"
	"slices"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// Request is an instance together with those that containers join to it, as publishing sees them. They
// share their manifests and approvals, and other requests know them by the outermost.
type Request struct {
	// Effects is all that its models can do.
	Effects model.Effects

	engine *Engine
	r      storage.Reader
	root   *flow.Instance
	origin review.Origin
}

// RequestOf returns the request that an instance is a part of.
func (e *Engine) RequestOf(r storage.Reader, instance *flow.Instance) *Request {
	q := &Request{engine: e, r: r}
	for instance := range enclosing(r, instance) {
		q.root, q.origin.Models = instance, append(q.origin.Models, instance.Model)
		if version, err := e.Models.Version(r, instance.Model, instance.Version); err == nil {
			q.Effects |= version.Effects(e.Models.Children(r))
		}
	}
	q.origin.Requester, q.origin.Run, q.origin.Override = review.Person(q.root.Initiator), q.root.Run, q.root.Override
	q.origin.Item = q.root.Item
	if !isEphemeral(q.root.ID) {
		q.origin.Request = q.root.ID
	}
	return q
}

// enclosing visits an instance, and then those whose containers have led to it, outermost last.
func enclosing(r storage.Reader, instance *flow.Instance) iter.Seq[*flow.Instance] {
	return func(yield func(*flow.Instance) bool) {
		for i := instance; i != nil && yield(i); {
			i = parentOf(r, i)
		}
	}
}

func parentOf(r storage.Reader, instance *flow.Instance) *flow.Instance {
	if instance.Parent == 0 {
		return nil
	}
	return Get(r, instance.Parent)
}

// ID returns the id of the outermost instance.
func (q *Request) ID() uint64 { return q.root.ID }

// rightsHolder returns whose rights are the requester's.
func (q *Request) rightsHolder() string {
	return access.RightsHolder(q.root.Initiator.User, q.root.Initiator.Actor)
}

// document returns the path of the document that the payload is, or is inside.
func (q *Request) document() string {
	document, _ := content.Split(q.root.Payload)
	return document
}

// ChangesPublic reports whether the request can publish or withdraw.
func (q *Request) ChangesPublic() bool {
	return (q.root.HasPath() || q.root.IsRelease()) && q.Effects.Has(model.Publishes|model.Withdraws|model.MayPublish)
}

func (q *Request) onlyWithdraws() bool {
	return q.Effects.Has(model.Withdraws) && !q.Effects.Has(model.Publishes)
}

// Manifest returns what the request's tasks show: all that it can change in public, as of now. A request
// that changes nothing there has one too, since its approvals are still of some content. It is nil for a
// URL, and for a removed payload that is not to be withdrawn.
func (q *Request) Manifest() (*manifest.Manifest, error) {
	if q.root.IsRelease() {
		return q.releaseManifest(), nil
	}
	root, withdraws := q.root, q.Effects.Has(model.Withdraws)
	if !root.HasPath() || root.Remains != 0 && !withdraws {
		return nil, nil
	}
	var spec gate.Spec
	publishes := !q.onlyWithdraws() && (!withdraws || root.Remains == 0 && gate.DocumentAt(q.r, root.Payload) != 0)
	if publishes {
		spec = gate.Spec{
			Publish: []string{root.Payload}, ThenWithdraws: withdraws,
			References: q.Effects.Has(model.TakesReferences), Requester: q.rightsHolder(), Requested: root.Started,
		}
	}
	if !publishes || withdraws && q.Effects.Has(model.Deletes) {
		takeDown := q.takeDown(q.document())
		takeDown.Below = takeDown.Below || q.Effects.Has(model.Deletes) && !root.Displaced && root.Remains == 0
		spec.Withdraw = []gate.TakeDown{takeDown}
	}
	drawn, err := q.draw(spec)
	if err != nil {
		return nil, err
	}
	if q.Effects.Has(model.Deletes) && root.Remains == 0 {
		drawn.Deletes = gate.DocumentsBelow(q.r, root.Payload)
	}
	return gate.Screen(q.r, drawn, q.origin), nil
}

// Forecast returns one of its manifests as that would take effect at some time. See gate.Forecast.
func (q *Request) Forecast(m *manifest.Manifest, now time.Time) *manifest.Manifest {
	return gate.Forecast(q.r, m, q.origin, now)
}

// draw is gate.Draw for what the request is to publish as the content is now.
func (q *Request) draw(spec gate.Spec) (*manifest.Manifest, error) {
	drawn, err := gate.Draw(q.r, spec)
	if err == nil && q.ChangesPublic() && q.Effects.Has(model.Reviews) {
		gate.NoteTakenBack(q.r, drawn, q.origin.Request, q.root.Started)
	}
	return drawn, err
}

// takeDown says what deactivating a document's path withdraws. Once a path has been deleted, no content
// leads to what is live below it, so that goes too; but a launcher starts an instance for each of those.
func (q *Request) takeDown(path string) gate.TakeDown {
	present := gate.DocumentAt(q.r, path)
	if path != q.document() {
		return gate.TakeDown{Path: path, Document: present, Below: present == 0}
	}
	root := q.root
	return gate.TakeDown{
		Path: path, Document: root.Document, Displaced: root.Displaced, Address: root.Address,
		Below: present == 0 && !root.Displaced && root.Remains == 0,
	}
}

// Kept returns one of the manifests that the request has shown or pinned, or nil.
func (q *Request) Kept(revision string) *manifest.Manifest {
	return gate.Kept(q.r, q.root.ID, revision)
}

// pinned returns a pinned manifest, compared with what is live now.
func (q *Request) pinned(revision string, references bool) (*manifest.Manifest, error) {
	pinned := q.Kept(revision)
	if pinned == nil {
		return nil, fault.NotFound.New("the revision %s of %s, which was scheduled, is gone", revision, q.root.Payload)
	}
	if !references {
		pinned = pinned.WithoutReferences()
	}
	return gate.Redraw(q.r, pinned), nil
}

// decisions returns the approvals and refusals that stand in a family, outermost first. A child may
// not publish what its parent's reviewers have not seen.
func (q *Request) decisions(family []member) (decisions []review.Decision) {
	for _, m := range slices.Backward(family) {
		for _, approval := range m.Approvals {
			if approval.Revision != "" || approval.Refuses {
				decisions = append(decisions, review.Decision{
					By: review.Person(approval.By), Refuses: approval.Refuses, Failed: approval.Failed, OwnChange: approval.OwnChange,
					BarsAuthor: approval.BarsAuthor, Revision: approval.Revision, Shown: q.Kept(approval.Revision),
				})
			}
		}
	}
	return decisions
}

// HasFinalApproval reports whether an approval stands whose task cannot come again before anything is published.
func (q *Request) HasFinalApproval() bool {
	ahead := map[string]bool{}
	q.searchAhead(q.root, func(s *model.Step) bool {
		ahead[s.ID] = true
		return !s.Effects.Has(model.Publishes | model.Withdraws)
	})
	return slices.ContainsFunc(Lineage(q.r, q.root.ID), func(instance *flow.Instance) bool {
		return slices.ContainsFunc(instance.Approvals, func(a flow.Approval) bool { return a.Approves() && !ahead[a.Step] })
	})
}

// reaches reports whether a step with an effect can still come, before any step that stops says so of.
func (q *Request) reaches(effect model.Effects, stops func(*model.Step) bool) (found bool) {
	q.searchAhead(q.root, func(s *model.Step) bool {
		found = found || s.Effects.Has(effect)
		return !found && (stops == nil || !stops(s))
	})
	return found
}

// searchAhead is model.Search from where an instance and its children stand.
func (q *Request) searchAhead(instance *flow.Instance, visit func(*model.Step) bool) (ends bool) {
	if instance == nil || !instance.Live() {
		return true
	}
	version, err := q.engine.Models.Version(q.r, instance.Model, instance.Version)
	if err != nil {
		return false
	}
	var from []*model.Step
	for _, token := range instance.Tokens {
		switch s := version.Step(token.Step); {
		case s == nil || token.Wait == flow.ForBranches:
		case token.Wait != flow.ForChild || token.Child == 0:
			from = append(from, s)
		case q.searchAhead(Get(q.r, token.Child), visit):
			from = append(from, s.Successors()...)
		}
	}
	return model.Search(from, q.engine.Models.Children(q.r), visit)
}
