package tuitest

import tea "charm.land/bubbletea/v2"

// Burst is Type for keys that arrive together, before any job that they start has answered.
func (c *Console) Burst(text string) *Console {
	c.t.Helper()
	for _, r := range text {
		key := tea.KeyPressMsg{Code: r, Text: string(r)}
		if r == tea.KeyEnter {
			key.Text = ""
		}
		c.update(key)
	}
	return c.until("idleness", func() bool { return true })
}
