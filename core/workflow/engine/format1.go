package engine

import (
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// MigratePublishing is the storage.Migration that brings publishing from format 1. It fills the log from
// the instances' histories and from what is live, and has refusals, open reviews and schedules carry on.
func MigratePublishing(u *storage.Upgrade) error {
	e := new(Engine) // only for its catalog
	pass := func(visit func(c *Change, version *catalog.Version, instance *flow.Instance)) error {
		return Instances.Migrate(u, func(tx *storage.Tx, instance *flow.Instance) error {
			version, err := e.Models.Version(tx, instance.Model, instance.Version)
			if err == nil && instance.HasPath() {
				visit(&Change{Tx: tx, Now: u.Now, engine: e, hooks: new(Hooks)}, version, instance)
			}
			return nil
		})
	}
	err := pass((*Change).recollect)
	if err == nil {
		err = gate.Migrate(u)
	}
	if err == nil {
		err = pass((*Change).carryOn)
	}
	return err
}

// recollect offers the log each activation and deactivation in an instance's history.
func (c *Change) recollect(version *catalog.Version, instance *flow.Instance) {
	if !version.Effects(nil).Has(model.Publishes | model.Withdraws) {
		return
	}
	path, _ := content.Split(instance.Payload)
	document, origin := c.format1Document(instance), c.engine.RequestOf(c.Tx, instance).origin
	for _, entry := range slices.Backward(History(c.Tx, instance)) {
		if entry.Kind == flow.WasMoved {
			path, _ = content.Split(strings.TrimPrefix(entry.Detail, "from "))
		}
		s := version.Step(entry.Step)
		if entry.Kind != flow.StepCompleted || s == nil || !s.Effects.Has(model.Publishes|model.Withdraws) {
			continue
		}
		row := live.Row{
			Time: entry.Time.UTC(), Path: path, Action: manifest.Withdraw, Ref: history.Ref{Document: document},
			Grounds: review.Grounds{Origin: origin, Cause: review.ByRight}, Unknown: []string{"authors", "revision"},
		}
		if s.Effects.Has(model.Publishes) {
			row.Action = manifest.Publish
		}
		if row.Grounds.Approvers = c.approversBefore(instance, entry.Time); len(row.Grounds.Approvers) > 0 {
			row.Grounds.Cause = review.ByReview
		}
		live.Recollect(c.Tx, row)
	}
}

// format1Decision is a person's decision on a revision, as a history has it.
type format1Decision struct {
	flow.Entry
	refuses bool
}

// decisionsIn returns the decisions of an instance and of all its children, oldest first.
func (c *Change) decisionsIn(instance *flow.Instance) (decisions []format1Decision) {
	if version, err := c.versionOf(instance); err == nil {
		for _, entry := range History(c.Tx, instance) {
			s := version.Step(entry.Step)
			if s != nil && s.Task.Approval && entry.By.User != "" && (entry.Kind == flow.StepCompleted || entry.Kind == flow.TaskApproved) {
				decisions = append(decisions, format1Decision{Entry: entry, refuses: refuses(s, entry.Route)})
			}
		}
	}
	for _, id := range instance.Children {
		if child := Get(c.Tx, id); child != nil {
			decisions = append(decisions, c.decisionsIn(child)...)
		}
	}
	slices.SortStableFunc(decisions, func(a, b format1Decision) int { return a.Time.Compare(b.Time) })
	return decisions
}

func refuses(s *model.Step, route string) bool {
	return s != nil && s.Task.Approval && s.Task.Route(route) != nil && s.Task.Route(route).Refuses
}

// approversBefore returns who had approved a request at some time: for each task, those who approved the
// revision that it was last decided on.
func (c *Change) approversBefore(instance *flow.Instance, at time.Time) (approvers []review.Person) {
	last, refused := map[string]string{}, map[string]bool{}
	for _, decision := range slices.Backward(c.decisionsIn(c.engine.RequestOf(c.Tx, instance).root)) {
		if decision.Time.After(at) {
			continue
		}
		if _, known := last[decision.Step]; !known {
			last[decision.Step] = decision.Revision
		}
		refused[decision.Step] = refused[decision.Step] || decision.refuses
		if by := review.Person(decision.By); !refused[decision.Step] && decision.Revision == last[decision.Step] && !slices.Contains(approvers, by) {
			approvers = slices.Insert(approvers, 0, by)
		}
	}
	return approvers
}

// carryOn gives the gate an instance's last refusal, and an open one's manifests and standing.
func (c *Change) carryOn(version *catalog.Version, instance *flow.Instance) {
	if instance.Parent == 0 {
		c.carryRefusal(instance)
		c.carryEdit(instance)
	}
	if !instance.Live() {
		return
	}
	instance = instance.Fork()
	c.aim(version, instance)
	c.carryDisplacement(instance)
	for a := range instance.Approvals {
		approval := &instance.Approvals[a]
		approval.Refuses = refuses(version.Step(approval.Step), approval.Route) || c.refusedIn(instance, *approval)
	}
	if instance.State == flow.Suspended {
		instance.SuspendedAt = lastEntry(c.Tx, instance, flow.WasSuspended)
	}
	Instances.Put(c.Tx, instance)

	request := c.engine.RequestOf(c.Tx, instance)
	if present, _ := request.Manifest(); present != nil {
		c.adoptRevisions(request, instance, present)
	}
	if instance.Parent != 0 {
		return
	}
	_, pinned := request.waitsFor()
	standing := c.standing(request, gate.Request{}, pinned)
	if standing.Schedule.Number != 0 {
		standing.Schedule = c.Gate().Format1Schedule(request.document(), standing.Schedule, lastEntry(c.Tx, instance, flow.BeganWaiting))
	}
	if standing.Stage != 0 {
		gate.Track(c.Tx, request.document(), standing)
	}
}

// refusedIn reports whether what a child handed up as an approval was a refusal.
func (c *Change) refusedIn(instance *flow.Instance, approval flow.Approval) bool {
	return len(instance.Children) > 0 && slices.ContainsFunc(c.decisionsIn(instance), func(d format1Decision) bool {
		return d.refuses && d.By == approval.By && d.Route == approval.Route && d.Revision == approval.Revision
	})
}

// lastEntry returns when something last happened to an instance, or else when it started.
func lastEntry(r storage.Reader, instance *flow.Instance, kind flow.EntryKind) time.Time {
	for _, entry := range slices.Backward(History(r, instance)) {
		if entry.Kind == kind {
			return entry.Time.UTC()
		}
	}
	return instance.Started.UTC()
}
