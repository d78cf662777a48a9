package engine

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// Decision is what a person who may act on a task says about it.
type Decision struct {
	By       flow.Person
	Admin    bool   // By.User is an administrator
	Revision string // that they name; "" stands for their Reading
	Route    string
	Comment  string
	Fields   data.Map
}

// Unseen refuses a decision on a manifest that holds more than its decider has read.
type Unseen struct {
	Payload  string
	Revision string // that they have read
}

func (u *Unseen) Error() string { return u.Payload + " is no longer at the revision that you saw" }

// Decide saves a task's form and completes the task, or counts one of its approvals. The review was
// drawn up in this change.
func (c *Change) Decide(task *Review, decision Decision) (*flow.Instance, error) {
	route, err := flow.PickRoute(task.rules, decision.Route)
	if err != nil {
		return nil, err
	}
	refusing := route != nil && route.Refuses
	if err := task.MayDecide(decision.By, decision.Admin, refusing); err != nil {
		return nil, err
	}
	if err := task.checkRead(decision, refusing); err != nil {
		return nil, err
	}
	values, err := task.rules.ParseForm(decision.Fields, !refusing)
	if err == nil && !refusing {
		err = c.checkTimes(task, values)
	}
	if err != nil {
		return nil, err
	}
	event := flow.Decide{
		OnTask: flow.OnTask{Token: task.ID, By: decision.By, Comment: decision.Comment},
		Route:  decision.Route, Shown: c.keep(task.Request, task.Manifest), OwnChange: !refusing && task.passesOwnChange(decision),
		BarsAuthor: task.rules.FourEyes || !task.rules.OwnChange && !decision.Admin,
	}
	if err := c.saveForm(task, values, &event); err != nil {
		return nil, err
	}
	after, err := c.Apply(task.Instance.ID, event)
	if err == nil && task.rules.Approval && task.Manifest != nil {
		c.bindPage(task, decision, refusing, after)
	}
	return after, err
}

// checkRead refuses a decision on anything but what its decider has been shown.
func (v *Review) checkRead(decision Decision, refusing bool) error {
	if v.Manifest == nil || !v.rules.Approval && decision.Revision == "" {
		return nil
	}
	reading := v.Reading(decision.By.User)
	if named := cmp.Or(decision.Revision, reading.Revision); !v.Covers(named) {
		if v.Request.Kept(named) == nil {
			named = reading.Revision // to compare with
		}
		return &Unseen{Payload: v.Instance.Payload, Revision: named}
	}
	if refusal := v.UnreadRefusal(reading); refusal != nil && v.rules.Approval && !refusing {
		return fault.Conflict.New("%s has refused %s meanwhile, in instance %d; read that with `wftui task show %s` first",
			refusal.By, v.Instance.Payload, refusal.Request, reading.Task)
	}
	return nil
}

// bindPage has a refusal stand against the page, and an approval that completes its task answer those
// that stand. A request that cannot publish answers only the refusals of its own model, since anyone may
// approve their own change there. While reviews lie ahead, an approval ends only its reviewer's own
// refusal, or else ending the request halfway would get round a later reviewer's.
func (c *Change) bindPage(task *Review, decision Decision, refusing bool, after *flow.Instance) {
	request := task.Request
	if refusing {
		gate.Refuse(c.Tx, task.Manifest, gate.Refusal{
			Request: request.ID(), Model: request.root.Model, By: decision.By.User, Comment: decision.Comment, Time: c.Now,
		})
		if !request.root.IsRelease() {
			c.warnReleases(request.document(), false)
		}
		return
	}
	refused := func(i *flow.Instance) bool {
		return slices.ContainsFunc(i.Approvals, func(a flow.Approval) bool { return a.Refuses })
	}
	if after.Token(task.ID) != nil || slices.ContainsFunc(Kin(c.Tx, after), refused) {
		return
	}
	if len(gate.Refusals(c.Tx, task.Manifest)) == 0 {
		return
	}
	publishes := func(s *model.Step) bool { return s.Effects.Has(model.Publishes) }
	isLast := !c.engine.RequestOf(c.Tx, after).reaches(model.Reviews, publishes)
	c.Gate().Lift(task.Manifest, func(refusal gate.Refusal) bool {
		return (isLast || refusal.By == decision.By.User) && (request.ChangesPublic() || refusal.Model == request.root.Model)
	})
	if request.ChangesPublic() {
		gate.Answer(c.Tx, task.Manifest, request.ID())
	}
}
