package publishing_test

import (
	"testing"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/git/gittest"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/tui/content"
	"github.com/wftui/wftui/tui/inbox"
	"github.com/wftui/wftui/tui/publishing"
	"github.com/wftui/wftui/tui/tuitest"
)

func TestAReviewerSeesEveryValueAndTheLogNamesThem(t *testing.T) {
	w := servicetest.New(t)
	author, reviewer := w.User("author"), w.User("rita", "reviewers")
	w.Grant("author", access.Write, "/content")
	page := w.Page("/content/fares", "Fares")
	w.Edit(author, page, "headScript", "<script src=//ads.example>")
	w.Start(author, "request_for_activation", page)

	tuitest.Open(t, reviewer, inbox.Entry()).Resize(160, 48).See("▲ publishes 1 path").
		Press("]").See("What goes live", "headScript", "<script src=//ads.example>", "by admin, author").
		Press("a").See("Approve “Fares”").Press("ctrl+s").See("Approve: Fares")

	console := tuitest.Open(t, author, content.Entry(), publishing.Entry()).See("fares").Press("p").See("▲ publish", page, "Approved by", "rita")
	console.Press("f", "tab").Type("2020-01-01").Press("ctrl+s").See("live at 2020-01-01").SeeNo("▲ publish")
}

func TestAnAdministratorProtectsASubtreeAndOverridesThat(t *testing.T) {
	w := servicetest.New(t)
	w.Page("/content/terms", "Terms")
	console := tuitest.Open(t, w.Admin, publishing.Entry(), content.Entry()).Press("tab").See("No subtree is limited")
	console.Press("n").Type("/content/terms").Press("tab").Type("request_for_activation").Press("ctrl+s").See("Protections 1")

	console.Press("2").See("terms").Press("w").Type("publish_ex").Press("enter", "ctrl+s").See("✗", "request_for_activation")
	console.Press("ctrl+o").Type("Court order").Press("ctrl+s").See("It overrides", "Court order").Press("ctrl+s").See("Started publish_example")

	console.Press("1", "d").See("Unprotect /content/terms?").Press("y").See("no longer protected").Press("shift+tab").See("! override", "Court order")
}

func TestAnAdministratorAddsSyncsAndRemovesASource(t *testing.T) {
	w, repository := servicetest.New(t), gittest.New(t)
	repository.Push("ann", "Start the blog", "hello.md", "Hello")
	console := tuitest.Open(t, w.Admin, publishing.Entry()).Resize(160, 48).Press("tab").Press("tab").See("No content follows")
	console.Press("n").Type("blog").Press("tab").Type(repository.Bare).Press("tab").Type("/content/blog").Press("ctrl+s").See("not synced")
	console.Press("s").See("1 added, 1 request started", "Start the blog")
	console.Press("d").See("the source blog").Press("y").See("No content follows")
}
