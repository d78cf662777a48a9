package flow

import "fmt"

func (a *Approval) follow(from, to Mark) {
	if a.Revision != "" && a.Revision == from.Revision {
		a.Revision = to.Revision
	}
}

// Edited says that one of the instance's own steps has changed the payload. What stood for the
// revision before stands for the one after.
type Edited struct{ From, To Mark }

func (e Edited) apply(m *machine) error {
	for a := range m.Approvals {
		m.Approvals[a].follow(e.From, e.To)
	}
	if m.Pinned == e.From.Revision {
		m.Pinned = e.To.Revision
	}
	for _, token := range m.Tokens {
		if token.Task == nil {
			continue
		}
		if token.Task.Opened.Revision == e.From.Revision {
			token.Task.Opened = e.To
		}
		for v := range token.Task.Votes {
			token.Task.Votes[v].follow(e.From, e.To)
		}
	}
	return nil
}

// Void says that a token's step would publish a revision that was not approved. The flow returns
// to the earliest approval of another.
type Void struct {
	Token    int
	Revision string // the payload's, now
}

func (e Void) apply(m *machine) error {
	token, outdated := m.Token(e.Token), m.Outdated(e.Revision)
	if token == nil || outdated == nil {
		return errNotAwaited
	}
	m.void(token, outdated, e.Revision)
	return nil
}

func (m *machine) void(token *Token, outdated *Approval, revision string) {
	target := m.model.Step(outdated.Step)
	m.Voided, m.Pinned = outdated.Revision, ""
	m.record(token, Entry{
		Kind: ApprovalVoided, Revision: revision,
		Detail: fmt.Sprintf("the payload changed after %q approved it, so nothing was published", target.Title),
	})
	m.jumpBack(token, target)
}
