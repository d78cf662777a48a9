package flow

import (
	"fmt"
	"slices"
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

// Edited says that one of the request's own steps has changed the payload. What stood for the revision before
// stands for the one after, if it covers what the step could read.
type Edited struct {
	From, To Mark
	Read     []Typed
}

func (e Edited) apply(m *machine) error {
	e.carry(m, m.Approvals)
	e.carry(m, m.Carried)
	m.follow(&m.Pinned, e.From, e.To)
	if isNew := m.noteWritten(e); !isNew {
		m.followChoices(e.From, e.To)
	}
	for _, token := range m.Tokens {
		if token.Task == nil {
			continue
		}
		if (Approval{Seen: token.Task.Seen}).Covers(e.Read...) {
			m.follow(&token.Task.Opened.Revision, e.From, e.To)
		}
		e.carry(m, token.Task.Votes)
	}
	return nil
}

func (e Edited) carry(m *machine, approvals []Approval) {
	for a := range approvals {
		approval := &approvals[a]
		if approval.Covers(e.Read...) {
			m.follow(&approval.Revision, e.From, e.To)
		}
		if approval.Revision == e.To.Revision && !slices.Contains(approval.Seen, e.To.Subject) {
			approval.Seen = append(slices.Clip(approval.Seen), e.To.Subject)
		}
	}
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
