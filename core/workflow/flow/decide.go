package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/model"
)

// Decide is a person's decision on a task.
type Decide struct {
	OnTask
	Route     string
	Variables data.Map
	Shown     Mark // the payload that they decided on
	Saved     Mark // the same with their form's fields saved
}

// PickRoute returns the branch that a decision names, or nil for a task without routes.
func PickRoute(task model.Task, name string) (*model.Branch, error) {
	routes := task.RouteNames()
	switch {
	case name == "" && len(routes) == 0:
		return nil, nil
	case name == "" && len(routes) == 1:
		return task.Routes[0], nil
	case name == "":
		return nil, fault.Invalid.New("choose a route: %s", strings.Join(routes, ", "))
	case len(routes) == 0:
		return nil, fault.Invalid.New("this task has no routes, so it cannot take %q; complete it without one", name)
	case task.Route(name) == nil:
		return nil, fault.Invalid.New("there is no route %q; this task has %s%s", name, strings.Join(routes, ", "), text.DidYouMean(name, routes))
	}
	return task.Route(name), nil
}

// Approver is someone who approved a step.
type Approver struct {
	Person
	Title string // the step's
}

// Approvers returns those whose approvals stand, its children's included once they have ended.
func (i *Instance) Approvers(m *model.Model) (approvers []Approver) {
	for _, approval := range i.Approvals {
		if step := m.Step(approval.Step); step != nil && (step.Task.Approval || !step.IsTask()) {
			approvers = append(approvers, Approver{approval.By, step.Title})
		}
	}
	return approvers
}

// CheckDecider says why a person's decision on that revision would not count. Related are the approvers
// in the other instances that containers join to this one.
func CheckDecider(m *model.Model, instance *Instance, token *Token, by Person, revision string, related ...Approver) error {
	for _, vote := range token.Task.Votes {
		if vote.By.SameAs(by) && (vote.Revision == revision || vote.Revision == "") {
			return fault.Conflict.New("you have approved this already%s; someone else must too", under(vote.By, by))
		}
	}
	if !m.Step(token.Step).Task.FourEyes {
		return nil
	}
	if instance.Initiator.SameAs(by) {
		return fault.Denied.New("four eyes: you started this request%s, so someone else must decide", under(instance.Initiator, by))
	}
	for _, approver := range append(instance.Approvers(m), related...) {
		if approver.SameAs(by) {
			return fault.Denied.New("four eyes: you decided %q%s, so someone else must decide this", approver.Title, under(approver.Person, by))
		}
	}
	return nil
}

// under explains how one person did something earlier under another name.
func under(earlier, now Person) string {
	if earlier.User == now.User {
		return ""
	}
	return " as " + earlier.User + " (acting as another user does not make you another person)"
}

func (e Decide) apply(m *machine) error {
	token, err := e.task(m)
	if err != nil {
		return err
	}
	step, task := m.step(token), token.Task
	route, err := PickRoute(step.Task, e.Route)
	if err != nil {
		return err
	}
	if err := CheckDecider(m.model, m.Instance, token, e.By, e.Shown.Revision); err != nil {
		return err
	}
	if err := m.setVariables(e.Variables); err != nil {
		return err
	}
	for a := range m.Approvals {
		if approval := &m.Approvals[a]; approval.By.User == e.By.User {
			approval.follow(e.Shown, e.Saved)
		}
	}

	vote := Approval{Step: step.ID, By: e.By, Revision: approved(step, e.Saved)}
	if route != nil {
		vote.Route = route.Route
	}
	var outdated []string
	for _, v := range task.Votes {
		if v.Revision != vote.Revision && v.By.User != e.By.User {
			outdated = append(outdated, v.By.User)
		}
	}
	task.Votes = append(slices.DeleteFunc(task.Votes, func(v Approval) bool { return v.Revision != vote.Revision }), vote)
	agreeing := slices.DeleteFunc(slices.Clone(task.Votes), func(v Approval) bool { return v.Route != vote.Route })
	if len(agreeing) >= step.Task.Approvals || route != nil && route.Refuses {
		m.finishTask(token, agreeing, e.Comment)
		return nil
	}
	tally := fmt.Sprintf("%d of %d", len(agreeing), step.Task.Approvals)
	if len(outdated) > 0 {
		tally += "; the payload has changed since " + strings.Join(outdated, ", ") + " decided"
	}
	entry := e.entry(TaskApproved, tally)
	entry.Route, entry.Revision = vote.Route, vote.Revision
	m.record(token, entry)
	task.Assignee, task.ClaimedBy, task.Opened = task.Pool, "", e.Saved
	return nil
}

func approved(step *model.Step, payload Mark) (revision string) {
	if step.Task.Approval {
		return payload.Revision
	}
	return ""
}

// finishTask completes a task on the last of the votes.
func (m *machine) finishTask(token *Token, votes []Approval, comment string) {
	last := votes[len(votes)-1]
	for _, vote := range votes {
		m.approve(vote)
	}
	m.complete(token, Entry{By: last.By, Route: last.Route, Revision: last.Revision, Comment: comment})
}
