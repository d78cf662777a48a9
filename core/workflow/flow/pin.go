package flow

// pin fixes the manifest that a later activation publishes, and reports whether the token may wait.
// If that is not what was approved, its reviewers hear now and not at the end of the wait.
func (m *machine) pin(token *Token) bool {
	if !m.HasContent() {
		return true
	}
	if m.Pinned != "" && m.PinnedAt == "" { // a restart does not schedule what was edited since
		m.PinnedAt = token.Step
		return true
	}
	mark, err := m.env.Mark(m.Instance)
	if err != nil {
		m.fail(token, err.Error())
		return false
	}
	// Under an earlier pin, conditions see that page and not the draft.
	if m.chooseAgain(token, mark.Subject, m.env.Subject(m.Instance) == mark.Subject) {
		return false
	}
	for _, approval := range m.Approvals {
		if approval.Approves() && !m.env.Covers(m.Instance, approval.Revision, mark.Revision) {
			m.void(token, approval, mark.Revision)
			return false
		}
	}
	for c := range m.Choices { // each has just been found to hold for this content
		m.Choices[c].Subject = mark.Subject
	}
	m.Pinned, m.PinnedAt, m.effects.Pinned = mark.Revision, token.Step, true
	return true
}
