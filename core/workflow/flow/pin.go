package flow

// pin fixes the revision that a later activation publishes, and reports whether the token may wait.
// If that revision is not the approved one, its reviewers hear now and not at the end of the wait.
func (m *machine) pin(token *Token) bool {
	if !m.HasContent() {
		return true
	}
	if m.Pinned != "" && m.PinnedAt == "" { // a restart does not schedule what was edited since
		m.PinnedAt = token.Step
		return true
	}
	mark, err := m.world.Mark(m.Instance)
	if err != nil {
		m.fail(token, err.Error())
		return false
	}
	if outdated := m.Outdated(mark.Revision); outdated != nil {
		m.void(token, outdated, mark.Revision)
		return false
	}
	m.Pinned, m.PinnedAt, m.effects.Pinned = mark.Revision, token.Step, true
	return true
}

// approve counts an approval. One of another revision overtakes the pin.
func (m *machine) approve(approval Approval) {
	m.Approvals, m.Jumps = append(m.Approvals, approval), 0
	if approval.Revision != "" && approval.Revision != m.Pinned {
		m.Pinned = ""
	}
}
