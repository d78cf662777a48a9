package inbox_test

import (
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestRejectReviseApprove(t *testing.T) {
	d := newDesk(t)
	reviewer, author := d.console(d.reviewer).See("Nothing waits for you"), d.console(d.author)
	page := d.request("review", "Summer fairs", nil).Payload

	reviewer.See("Summer fairs").Press("x").Type("It is fares").Press("enter").See("Reject: Summer fairs", "Nothing waits for you")

	author.See("Revise", "reviewer sent it back", "It is fares")
	d.Edit(d.author, page, "jcr:title", "Summer fares")
	author.See("Summer fares").Press("a").Type("Corrected").Press("enter").See("Nothing waits for you")

	reviewer.See("Summer fares", "Corrected").Press("a", "enter").See("Approve: Summer fares")
	reviewer.Press("2").See("✓ completed")
	published := servicetest.Call(d.Workspace, d.Admin, api.GetNode, api.NodeRequest{Path: page + "/jcr:content", Published: true})
	if title := published.Properties["jcr:title"].String(); title != "Summer fares" {
		t.Errorf("published %q", title)
	}
}

func TestTheCursorFollowsItsTaskWhenAnotherGoes(t *testing.T) {
	d := newDesk(t)
	started := d.requests(6)
	console := d.console(d.reviewer).Type("jjjj")

	d.decideElsewhere(started[1], "Approve")
	console.See("Inbox 5").Press("a", "enter")

	d.wantOpen(d.reviewer, "Story 1, Story 3, Story 4, Story 6")
	wantSelected(t, console, "Story 6")
}

func TestAKeyMeantForATaskThatHasGoneReachesNoNeighbour(t *testing.T) {
	d := newDesk(t)
	started := d.requests(6)
	console := d.console(d.reviewer).Type("jjjj")

	d.decideElsewhere(started[4], "Reject")
	console.See("colleague already decided Reject").Press("a", "enter", "a", "enter").See("has left the list, so nothing was done")

	d.wantOpen(d.reviewer, "Story 1, Story 2, Story 3, Story 4, Story 6")
	wantSelected(t, console.Press("j").SeeNo("Story 5"), "Story 6")
}

func TestTheLoserOfARaceIsToldWhoDecidedWhat(t *testing.T) {
	d := newDesk(t)
	started := d.requests(2)
	console := d.console(d.reviewer).Press("a")

	d.decideElsewhere(started[0], "Reject")
	console.Press("enter").See("Approve “Story 1”", "✗ Task", "colleague already decided Reject")
	d.wantOpen(d.reviewer, "Story 2")
}

func TestADecisionNamesTheRevisionThatWasOnScreenAtTheKey(t *testing.T) {
	d := newDesk(t)
	page := d.requests(1)[0].Payload
	console := d.console(d.reviewer).Press("a").Type("Fine")

	d.Edit(d.author, page, "text", "Slipped in")
	console.See("edited after you opened this form").Press("enter", "enter").See("no longer at the revision")
	d.wantOpen(d.reviewer, "Story 1")

	console.Press("esc").See("Edited while you were reading", "Slipped in").Press("]").See("Edits during the review")
	console.Press("a").See("Fine").Press("enter").See("Nothing waits for you")
}

func TestManyTasksAreDecidedAtOnceWithAResultForEach(t *testing.T) {
	d := newDesk(t)
	started := d.requests(4)
	console := d.console(d.reviewer).Press("space", "space", "space").See("3 marked")

	d.decideElsewhere(started[0], "Reject")
	d.Edit(d.author, started[1].Payload, "text", "Edited after it was marked")
	console.See("Inbox 3", "Δ").Press("a").See("Approve 3 tasks").Press("enter")

	console.See("1 done, 2 refused", "✗ Story 1", "already decided", "✗ Story 2", "no longer at the", "✓ Story 3")
	d.wantOpen(d.reviewer, "Story 2, Story 4")
}

func TestMarkingApprovesNoEditThatWasNeverOnScreen(t *testing.T) {
	d := newDesk(t)
	started := d.requests(3)
	d.Edit(d.author, started[1].Payload, "text", "Read")
	d.Edit(d.author, started[2].Payload, "text", "Never read")
	console := d.console(d.reviewer).Press("j").See("Read").Press("k", "ctrl+a").See("3 marked")

	console.Press("a").See("Approve 3 tasks").Press("enter").See("✗ Story 3", "no longer at the")
	d.wantOpen(d.reviewer, "Story 3")
}

func TestAMarkedTaskOnScreenIsDecidedAsItsPaneShowsIt(t *testing.T) {
	d := newDesk(t)
	page := d.requests(2)[0].Payload
	console := d.console(d.reviewer).See("Story 2").Press("ctrl+a").See("2 marked")

	d.Edit(d.author, page, "text", "Read in the pane")
	console.See("Read in the pane").Press("a").See("Approve 2 tasks", "“Story 1” has been edited")
	console.Press("enter").See("✓ Story 1", "✓ Story 2")
	d.wantOpen(d.reviewer, "")
}

func TestCompletingNeedsARouteToBeChosen(t *testing.T) {
	d := newDesk(t)
	d.requests(1)
	console := d.console(d.reviewer).Press("d", "enter", "enter").See("This is required")
	d.wantOpen(d.reviewer, "Story 1")

	console.Click("○ Reject").Click("[ Complete ]").See("Reject: Story 1")
}

func TestPastedTextFiresNoShortcut(t *testing.T) {
	d := newDesk(t)
	d.requests(1)
	console := d.console(d.reviewer).Paste("a\r").SeeNo("Approve “")
	console.Press("a").Paste("first\rsecond\r").Press("up", "down").See("Approve “Story 1”")
	d.wantOpen(d.reviewer, "Story 1")
}
