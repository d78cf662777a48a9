package engine

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/flow"
)

// Format 1 bound its decisions to content alone. This file works out which page they were about, and at which path.

// format1Document returns the document that an instance was about, wherever that is now, or 0.
func (c *Change) format1Document(instance *flow.Instance) uint64 {
	path, _ := content.Split(instance.Payload)
	if !instance.Live() {
		for _, decision := range slices.Backward(c.decisionsIn(instance)) {
			if own, _, _ := strings.Cut(decision.Revision, "-"); own != "" {
				return repository.Format1Document(c.Tx, path, own, decision.Time)
			}
		}
	}
	return gate.DocumentAt(c.Tx, path)
}

// payloadAt returns where an instance's document was at some time. It goes along with a later move if follows,
// which may be nil, says so.
func (c *Change) payloadAt(instance *flow.Instance, at time.Time, follows func(by flow.Person, to string) bool) string {
	path := instance.Payload
	for _, entry := range slices.Backward(History(c.Tx, instance)) {
		if entry.Kind != flow.WasMoved {
			continue
		}
		if entry.Time.Before(at) || follows != nil && follows(entry.By, path) {
			break
		}
		path = strings.TrimPrefix(entry.Detail, "from ")
	}
	document, _ := content.Split(path)
	return document
}

// carryDisplacement keeps a take-down with the address that it was meant for; see flow.Move.
func (c *Change) carryDisplacement(instance *flow.Instance) {
	if instance.Document == 0 || !slices.ContainsFunc(History(c.Tx, instance), func(e flow.Entry) bool { return e.Kind == flow.WasMoved }) {
		return
	}
	instance.Displaced = true
	request := c.engine.RequestOf(c.Tx, instance)
	if c.standing(request, gate.Request{}, false).Stage != gate.Withdrawing {
		return
	}
	if address := c.payloadAt(instance, lastEntry(c.Tx, instance, flow.BeganWaiting), nil); address != request.document() {
		instance.Address = address
	}
}

// adoptRevisions has each revision that an open instance names stand for a manifest.
func (c *Change) adoptRevisions(request *Request, instance *flow.Instance, present *manifest.Manifest) {
	adopt := func(revision, path string) {
		if revision != "" && request.Kept(revision) == nil {
			c.Gate().AdoptFormat1(request.ID(), revision, path, present)
		}
	}
	// A revision can stand for one path only. So the approvals come first, and of those the oldest.
	approvals := c.standingApprovals(request)
	for _, approval := range approvals {
		adopt(approval.Revision, c.payloadAt(request.root, approval.Time, nil))
	}
	mayPublish := func(by flow.Person, to string) bool {
		mover := access.Identify(c.Tx, by.User)
		return len(approvals) == 0 && mover != nil && mover.Can(access.Publish, to)
	}
	adopt(instance.Pinned, c.payloadAt(request.root, lastEntry(c.Tx, instance, flow.BeganWaiting), mayPublish))
	for _, token := range instance.Tokens {
		if token.Task == nil {
			continue
		}
		if token.Task.Opened.Revision == "" { // a removed payload had no revision
			token.Task.Opened = c.keep(request, present)
			Instances.Put(c.Tx, instance)
		}
		adopt(token.Task.Opened.Revision, c.payloadAt(request.root, token.Since, nil))
	}
	adopt(instance.Voided, request.document())
}

// format1Approval is when a revision was approved.
type format1Approval struct {
	Revision string
	Time     time.Time
}

// standingApprovals returns the approvals and votes that stand in a request, oldest first.
func (c *Change) standingApprovals(request *Request) (standing []format1Approval) {
	decisions := c.decisionsIn(request.root)
	for _, instance := range Lineage(c.Tx, request.ID()) {
		approvals := slices.Clone(instance.Approvals)
		for _, token := range instance.Tokens {
			if token.Task != nil {
				approvals = append(approvals, token.Task.Votes...)
			}
		}
		for _, approval := range approvals {
			made := request.root.Started // of a timeout's, which is no decision
			for _, decision := range decisions {
				if decision.By == approval.By {
					made = decision.Time
				}
			}
			if approval.Revision != "" {
				standing = append(standing, format1Approval{Revision: approval.Revision, Time: made})
			}
		}
	}
	slices.SortFunc(standing, func(a, b format1Approval) int { return a.Time.Compare(b.Time) })
	return standing
}

// carryEdit tells the gate whose edit has launched an instance.
func (c *Change) carryEdit(instance *flow.Instance) {
	byPerson := instance.Launcher != "" && instance.Depth == 1 // a deeper one follows from a step's edit
	if document := gate.DocumentAt(c.Tx, instance.Payload); byPerson && document != 0 && instance.Remains == 0 {
		gate.NoteFormat1Edit(c.Tx, document, review.Person(instance.Initiator), instance.Started.UTC())
	}
}

// carryRefusal has a request's last decision stand against its page, if that is a refusal and nobody has
// approved or published the page since.
func (c *Change) carryRefusal(instance *flow.Instance) {
	decisions := c.decisionsIn(instance)
	if len(decisions) == 0 || !decisions[len(decisions)-1].refuses {
		return
	}
	refusal, request := decisions[len(decisions)-1], c.engine.RequestOf(c.Tx, instance)
	document := c.format1Document(instance)
	path := cmp.Or(repository.PathOf(c.Tx, document), request.document())
	if document == 0 || request.onlyWithdraws() || live.Format1Time(c.Tx, cmp.Or(live.AddressOf(c.Tx, document), path)).After(refusal.Time) {
		return
	}
	for _, at := range slices.Compact([]string{request.document(), path}) {
		for _, other := range OnDocument(c.Tx, at) {
			later := slices.ContainsFunc(c.decisionsIn(other), func(d format1Decision) bool { return d.Time.After(refusal.Time) })
			if later && (at == path || c.format1Document(other) == document) {
				return
			}
		}
	}
	// A page that has been deleted leaves its refusal to whatever is added at its path.
	refused := &manifest.Manifest{Entries: []manifest.Entry{{Path: path, Document: document, Action: manifest.Publish, Reason: manifest.Requested}}}
	if present, err := gate.Draw(c.Tx, gate.Spec{Publish: []string{path}}); err == nil {
		refused = present
	}
	gate.Refuse(c.Tx, refused, gate.Refusal{
		Request: instance.ID, Model: instance.Model, By: refusal.By.User, Comment: refusal.Comment, Time: refusal.Time,
	})
}
