package flow

import (
	"fmt"
	"slices"

	"github.com/wftui/wftui/core/workflow/model"
)

// approve counts a decision. An approval answers the refusals that it is the appeal of. If it is of
// another revision than the pinned one, it clears the pin, so that the newer approval is published.
func (m *machine) approve(approval Approval) {
	if approval.Approves() {
		m.Approvals = slices.DeleteFunc(m.Approvals, func(earlier Approval) bool {
			return earlier.Refuses && approval.By.User != "" && slices.Contains(m.appeals(earlier), m.model.Step(approval.Step))
		})
		if approval.Revision != m.Pinned {
			m.Pinned = ""
		}
	}
	m.Approvals, m.Jumps = append(m.Approvals, approval), 0
}

// follow moves a revision along with an edit that does not outdate it.
func (m *machine) follow(revision *string, from, to Mark) {
	if *revision != "" && m.env.Covers(m.Instance, *revision, from.Revision) {
		*revision = to.Revision
	}
}

// Edited says that one of the request's own steps has changed the payload. What stood for the
// revision before stands for the one after.
type Edited struct {
	From, To Mark
	// Reviewer, if set, has given the values that were written. Nobody else has seen those, so only that reviewer's approvals stand.
	Reviewer string
	// Authors have given values outside a review, so the edit is their own change. Each is true for an administrator.
	Authors map[string]bool
}

// carries reports whether an approval stands for the edited payload too.
func (e Edited) carries(approval Approval, step *model.Step) bool {
	isAdmin, isAuthor := e.Authors[approval.By.User]
	mayApproveOwn := !approval.FourEyes && (isAdmin || step != nil && step.Task.OwnChange)
	return (e.Reviewer == "" || approval.By.User == e.Reviewer) && (!isAuthor || mayApproveOwn)
}

func (e Edited) apply(m *machine) error {
	for _, approvals := range [][]Approval{m.Approvals, m.Carried} {
		for a := range approvals {
			if e.carries(approvals[a], m.model.Step(approvals[a].Step)) {
				m.follow(&approvals[a].Revision, e.From, e.To)
			}
		}
	}
	m.follow(&m.Pinned, e.From, e.To)
	if e.Reviewer != "" {
		return nil
	}
	m.followChoices(e.From, e.To)
	for _, token := range m.Tokens {
		if token.Task == nil {
			continue
		}
		m.follow(&token.Task.Opened.Revision, e.From, e.To)
		for v := range token.Task.Votes {
			if e.carries(token.Task.Votes[v], m.model.Step(token.Step)) {
				m.follow(&token.Task.Votes[v].Revision, e.From, e.To)
			}
		}
	}
	return nil
}

// Void says that a token's step would publish what an approval does not cover. The flow returns to
// the earliest task that gave such an approval.
type Void struct {
	Token    int
	Approved string // the revision that no longer covers the manifest
	Present  string
}

func (e Void) apply(m *machine) error {
	token := m.Token(e.Token)
	outdated := slices.IndexFunc(m.Approvals, func(a Approval) bool { return a.Approves() && a.Revision == e.Approved })
	if token == nil || outdated < 0 {
		return errNotAwaited
	}
	m.void(token, m.Approvals[outdated], e.Present)
	return nil
}

func (m *machine) void(token *Token, outdated Approval, present string) {
	target := m.model.Step(outdated.Step)
	m.Voided, m.Pinned = outdated.Revision, ""
	m.record(token, Entry{
		Kind: ApprovalVoided, Revision: present,
		Detail: fmt.Sprintf("the payload changed after %q approved it, so nothing was published", target.Title),
	})
	m.jumpBack(token, target)
}
