package inbox_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/plugins/sdk"
	"github.com/wftui/wftui/tui/inbox"
	"github.com/wftui/wftui/tui/shell"
	"github.com/wftui/wftui/tui/tuitest"
	"github.com/wftui/wftui/tui/ui"
)

var withoutColour = tea.ColorProfileMsg{Profile: colorprofile.ASCII}

// longPage has a price in its thirtieth paragraph.
func longPage(price string) string {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, "<p>Paragraph number %d.</p>", i)
		if i == 29 {
			fmt.Fprintf(&text, "<p>A pass costs <b>%s</b> a year.</p>", price)
		}
	}
	return text.String()
}

func (d *desk) requestWith(text string) string {
	page := d.Page("/content/site/pass", "Season pass")
	d.Edit(d.author, page, "text", text)
	d.Start(d.author, "review", page)
	return page
}

func TestAReturningTaskOpensOnWhatChanged(t *testing.T) {
	d := newDesk(t)
	page := d.requestWith(longPage("$49"))
	reviewer, author := d.console(d.reviewer).Send(withoutColour), d.console(d.author)
	reviewer.See("• Season pass", "new +").Press("enter", "/").Type("COSTS").Press("enter")
	wantSelected(t, reviewer, "A pass costs $49")
	reviewer.Press("c").Type("It is $59").Press("pgup").See("It is $59").Press("enter").Press("x").Type("Wrong price").Press("enter")

	author.See("Wrong price", "a resubmit").Press("enter", "n").See("It is $59")
	author.Press("c").Type("Mended").Press("enter", "k", "e", "ctrl+u").Type("A pass costs $490 a year.").Press("enter").See("$490")
	author.Press("a", "enter").See("Resubmitted")
	if got := d.Props(page)["text"].String(); got != longPage("$490") {
		t.Errorf("the markup is not kept: %s", got)
	}

	reviewer.See("↻2 ¶1", "$[-49-] {+490+}").Press("enter").See("round 2", "Wrong price", "Mended")
	wantSelected(t, reviewer, "A pass costs $[-49-] {+490+} a year.")
	reviewer.Press("r").See("resolved by reviewer").Press("t").SeeNo("[-49-]").Press("esc").SeeNo("• Season pass")
}

func TestASuggestionIsAppliedWithOneKey(t *testing.T) {
	d := newDesk(t)
	page := d.requestWith("<p>Our <em>summer</em> fairs</p>")
	reviewer := d.console(d.reviewer).Press("enter", "j", "e").See("no write grant")
	reviewer.Press("s", "backspace", "backspace", "backspace").Type("res").Press("esc", "s").See("Restored").Press("enter", "x", "enter")

	d.console(d.author).Press("enter").See("suggests").Press("A").See("applied by author")
	if got := d.Props(page)["text"].String(); got != "<p>Our <em>summer</em> fares</p>" {
		t.Errorf("the text is %s", got)
	}
}

func TestAMarkdownPageIsEditedWholeAndKeepsItsOtherLines(t *testing.T) {
	d := newDesk(t)
	page := d.Page("/content/site/post", "Post")
	servicetest.Call(d.Workspace, d.Admin, api.SetProperties, api.SetRequest{Path: page + "/jcr:content", Properties: data.Map{
		"site:file": data.Text("post.md"), "site:body": data.Text("First\r\n\r\n\tcode\r\n"),
	}})
	d.decideElsewhere(d.Start(d.author, "review", page), "Reject")

	d.console(d.author).Press("enter", "j", "e").See("Edit “Post”").Press("enter", "enter").Type("Second").Press("ctrl+s").SeeNo("Edit “Post”")
	if got := d.Props(page)["site:body"].String(); got != "First\r\n\r\nSecond\r\n\r\n\tcode\r\n" {
		t.Errorf("the body is %q", got)
	}
}

func TestOpeningNeverDecides(t *testing.T) {
	d := newDesk(t)
	d.Sync("{id: sign, starters: [everyone], steps: [{participant: reviewers}]}")
	d.request("sign", "Story", nil)
	d.console(d.reviewer).Press("enter", "enter", "enter", "enter")
	d.wantOpen(d.reviewer, "Story")
}

func TestTheKeysOfAnOpenTaskDoNotReachMarkedOnes(t *testing.T) {
	d := newDesk(t)
	d.requests(2)
	d.console(d.reviewer).Press("space", "enter", "a", "enter").See("Approve: Story 2")
	d.wantOpen(d.reviewer, "Story 1")
}

const grace = 5 * time.Second

func (d *desk) consoleWithGrace() *tuitest.Console {
	return tuitest.OpenWith(d.T, shell.Config{Client: d.reviewer, Screens: []ui.Entry{inbox.Entry()}, Grace: grace})
}

func TestADecisionCanBeTakenBackForAMoment(t *testing.T) {
	d := newDesk(t)
	d.requests(2)
	console := d.consoleWithGrace().Press("x").Type("No").Press("enter").See("Inbox 1", "u takes it back")
	console.Press("u").See("Taken back", "Inbox 2").Clock.Advance(grace)
	console.Press("x").See("No").Press("esc")
	d.wantOpen(d.reviewer, "Story 1, Story 2")

	console.Press("a", "enter").Clock.Advance(grace)
	console.See("✓ Approve: Story 1").Press("u").See("No decision is waiting")
	d.wantOpen(d.reviewer, "Story 2")
}

func TestAnEditWhileADecisionWaitsHasItRefused(t *testing.T) {
	d := newDesk(t)
	page := d.requests(1)[0].Payload
	console := d.consoleWithGrace().Press("a", "enter")
	d.Edit(d.author, page, "text", "Slipped in")
	d.console(d.reviewer).See("Slipped in") // which would cover a decision that named no revision

	console.Clock.Advance(grace)
	console.See("was not decided", "Inbox 1")
	d.wantOpen(d.reviewer, "Story 1")
}

func TestLeavingSendsADecisionThatWaits(t *testing.T) {
	d := newDesk(t)
	d.requests(2)
	d.consoleWithGrace().Press("a", "enter", "q")
	d.wantOpen(d.reviewer, "Story 2")

	d.consoleWithGrace().Press("a", "enter").HangUp()
	d.console(d.colleague).See("Inbox 0")
}

func TestAReviewerIsToldWhenTheWorkAfterTheirDecisionFails(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t, sdk.Step("upload", "Upload", func(context.Context, *sdk.Job, struct{}) error {
		return sdk.Permanent(errors.New("the archive is full"))
	}))
	reviewer := w.User("reviewer")
	w.Start(w.Admin, w.Sync("{id: archive, steps: [{participant: reviewer}, {process: upload}]}"), w.Page("/content/page", "Story"))

	console := tuitest.Open(t, reviewer, inbox.Entry()).Press("a", "enter", "j").See("“Story” is decided, but step upload failed")
	console.Press("W").See("the archive is full").Press("esc").SeeNo("is decided")
}

func TestTheAuthorsAnswerStaysAboveAnEditFarDownThePage(t *testing.T) {
	d := newDesk(t)
	page := d.requestWith(longPage("$49"))
	reviewer := d.console(d.reviewer).Press("x").Type("Wrong price").Press("enter")
	d.Edit(d.author, page, "text", longPage("$59"))
	d.console(d.author).Press("a").Type("As in the price list").Press("enter").See("Resubmitted")

	reviewer.See("round 2").Press("enter").See("A pass costs", "As in the price list")
}

func TestAnAuthorWithoutAGrantIsToldWhyThePageIsNotShown(t *testing.T) {
	d := newDesk(t)
	d.requestWith("<p>Summer fairs</p>")
	d.console(d.reviewer).Press("x", "enter").See("Nothing waits")
	servicetest.Call(d.Workspace, d.Admin, api.RevokeGrant, api.Grant{Principal: "author", Right: "write", Path: "/content"})
	d.console(d.author).Press("enter").See("need a read grant").SeeNo("outside the workspace")
}
