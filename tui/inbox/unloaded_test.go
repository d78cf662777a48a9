package inbox_test

import "testing"

func TestAnEditedTaskIsNotApprovedBeforeItsDetailHasLoaded(t *testing.T) {
	d := newDesk(t)
	d.Edit(d.author, d.requests(2)[1].Payload, "text", "Never read")
	console := d.console(d.reviewer).See("Story 2", "Δ")

	console.Burst("ja").See("has been edited since its task opened").SeeNo("Approve “Story 2”")
	d.wantOpen(d.reviewer, "Story 1, Story 2")

	console.See("Never read").Press("a", "enter").See("Approve: Story 2")
	d.wantOpen(d.reviewer, "Story 1")
}
