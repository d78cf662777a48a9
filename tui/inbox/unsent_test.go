package inbox_test

import (
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestAMarkdownEditIsMergedWithOneMadeMeanwhile(t *testing.T) {
	d := newDesk(t)
	page := d.Page("/content/site/post", "Post")
	servicetest.Call(d.Workspace, d.Admin, api.SetProperties, api.SetRequest{Path: page + "/jcr:content", Properties: data.Map{
		"site:file": data.Text("post.md"), "site:body": data.Text("First\n\nLast\n"),
	}})
	d.decideElsewhere(d.Start(d.author, "review", page), "Reject")

	console := d.console(d.author).Press("enter", "j", "e").Type(" mine")
	d.Edit(d.Admin, page, "site:body", "First\n\nLast theirs\n")
	console.Press("ctrl+s").See("has been edited", "your text is kept").Press("esc").See("theirs")
	console.Press("e").See("along with the edit").Press("ctrl+s").SeeNo("Edit “Post”")
	if got := d.Props(page)["site:body"].String(); got != "First mine\n\nLast theirs\n" {
		t.Errorf("the body is %q", got)
	}
}

func TestWhatWasTypedAboutAParagraphOutlastsItsEdit(t *testing.T) {
	d := newDesk(t)
	page := d.requestWith("<p>Summer fairs</p>")
	console := d.console(d.reviewer).Press("enter", "j", "s").Type(" are here").Press("esc", "c").Type("Which summer?")
	d.Edit(d.author, page, "text", "<p>Winter fairs</p>")
	console.Press("enter").See("has been edited").Press("esc").See("Winter")

	console.Press("c").See("Which summer?").Press("enter").See("reviewer just now")
	console.Press("s").See("Summer fairs are here", "would replace an edit")
}

func TestNoSingleKeyDiscardsWhatWasTyped(t *testing.T) {
	d := newDesk(t)
	d.requestWith("<p>Summer fairs</p>")
	console := d.console(d.reviewer).Press("enter", "c").Type("A long remark")
	console.Press("ctrl+r").SeeNo("A long remark").Press("ctrl+r").See("A long remark")
	console.Press("ctrl+c").SeeNo("A long remark").Press("c").See("A long remark")
}

func TestUnsentTextSurvivesADroppedConnection(t *testing.T) {
	d := newDesk(t)
	d.requestWith(longPage("$49"))
	dropped := d.console(d.reviewer).Press("enter", "x").Type("Too dear").Press("esc", "/").Type("costs").Press("enter")
	dropped.Press("s").Type(" Really.").Press("esc", "c").Type("Is it not $59?")

	console := d.console(d.reviewer).See("draft").Press("enter").See("c brings it back")
	wantSelected(t, console, "A pass costs $49")
	console.Press("s").See("a year. Really.").Press("ctrl+r", "esc", "x").See("Too dear").Press("esc")
	console.Press("c").See("Is it not $59?").Press("enter").See("reviewer just now")

	d.console(d.reviewer).Press("enter").SeeNo("brings it back").Press("x").See("Too dear")
}
