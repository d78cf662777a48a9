package inbox_test

import (
	"strings"
	"testing"
)

func TestAnEditedTaskIsNotApprovedBeforeItsDetailHasLoaded(t *testing.T) {
	d := newDesk(t)
	d.Edit(d.author, d.requests(2)[1].Payload, "text", "Never read")
	console := d.console(d.reviewer).See("Story 2", "Δ")

	console.Burst("ja").See("has been edited since its task opened").SeeNo("Approve “Story 2”")
	d.wantOpen(d.reviewer, "Story 1, Story 2")

	console.See("Never read").Press("a", "enter").See("Approve: Story 2")
	d.wantOpen(d.reviewer, "Story 1")
}

func TestAMarkedEditedTaskIsNotApprovedWhileItsDetailLoadsBehindTheForm(t *testing.T) {
	d := newDesk(t)
	d.Edit(d.author, d.requests(2)[1].Payload, "text", "Never read")
	console := d.console(d.reviewer).See("Story 2", "Δ").Press("ctrl+a").See("2 marked")

	if screen := console.Burst("ja").Screen(); strings.Contains(screen, "Approve 2 tasks") {
		t.Fatalf("the form opened over an edit that was never on screen:\n%s", screen)
	}
	console.See("Never read").Press("a", "enter").See("✓ Story 1", "✓ Story 2")
}
