package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/model"
)

// Decide is a person's decision on a task. The caller has checked that they may decide it.
type Decide struct {
	OnTask
	Route                 string
	Variables             data.Map
	Shown                 Mark // the manifest that they decided on
	Saved                 Mark // the same with their form's fields saved
	OwnChange, BarsAuthor bool // see review.Decision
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

// Voters returns those whose approvals, refusals and votes stand, its children's included once they have
// ended. It leaves out the votes on one token's task.
func (i *Instance) Voters(m *model.Model, except *Token) (voters []review.Voter) {
	standing := slices.Concat(i.Approvals, i.Carried)
	for t := range i.Tokens {
		if token := &i.Tokens[t]; token.Task != nil && (except == nil || token.ID != except.ID) {
			standing = append(standing, token.Task.Votes...)
		}
	}
	for _, approval := range standing {
		step := m.Step(approval.Step)
		if step != nil && (step.Task.Approval || !step.IsTask() && (approval.Revision != "" || !i.HasPath() && !i.IsRelease())) {
			voters = append(voters, review.Voter{Person: review.Person(approval.By), Task: step.Title, FourEyes: approval.FourEyes || step.Task.FourEyes})
		}
	}
	return voters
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
	for v := range task.Votes {
		m.follow(&task.Votes[v].Revision, e.Shown, e.Shown)
	}
	m.noteTyped(step, e.By, e.Variables)
	if err := m.setVariables(e.Variables); err != nil {
		return err
	}
	e.followForm(m, token)

	vote := newVote(step, route, e.By, task, e.Saved)
	vote.OwnChange, vote.BarsAuthor = e.OwnChange, e.BarsAuthor
	if step.ComputesAssignee() {
		vote.Assignee = task.Pool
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
	if task.Assignee != task.Pool {
		m.assign(token, task.Pool)
	}
	task.ClaimedBy, task.ByGrant = "", false
	return nil
}

// followForm keeps what a person's form has saved from outdating their own approvals.
func (e Decide) followForm(m *machine, token *Token) {
	if e.Saved == e.Shown {
		return
	}
	for a := range m.Approvals {
		if approval := &m.Approvals[a]; approval.By.User == e.By.User {
			m.follow(&approval.Revision, e.Shown, e.Saved)
		}
	}
	m.follow(&token.Task.Opened.Revision, e.Shown, e.Saved)
}

// newVote takes a nil route for a task without routes.
func newVote(step *model.Step, route *model.Branch, by Person, task *Task, on Mark) Approval {
	vote := Approval{Step: step.ID, By: by, FourEyes: step.Task.FourEyes}
	if route != nil {
		vote.Route = route.Route
	}
	if step.Task.Approval {
		vote.Revision, vote.Refuses = on.Revision, route != nil && route.Refuses
		vote.Seen = append(slices.Clip(task.Seen), on.Subject)
	}
	return vote
}

// finishTask completes a task on the last of the votes.
func (m *machine) finishTask(token *Token, votes []Approval, comment string) {
	last := votes[len(votes)-1]
	for _, vote := range votes {
		m.approve(vote)
	}
	m.complete(token, Entry{By: last.By, Route: last.Route, Revision: last.Revision, Comment: comment, Refuses: last.Refuses})
}
