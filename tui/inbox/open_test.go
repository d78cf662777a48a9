package inbox_test

import (
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/inbox"
	"github.com/wftui/wftui/tui/shell"
	"github.com/wftui/wftui/tui/tuitest"
	"github.com/wftui/wftui/tui/ui"
)

func (d *desk) consoleOn(client api.Client, task string) *tuitest.Console {
	return tuitest.OpenWith(d.T, shell.Config{Client: client, Screens: []ui.Entry{inbox.Entry()}, Start: ui.Place{Screen: ui.Inbox, ID: task}})
}

func TestAnEmailsCommandOpensItsTaskOrTheOneThatFollowed(t *testing.T) {
	d := newDesk(t)
	request := d.Start(d.author, "review", d.Page("/content/site/post", "Post"))
	review := d.Inbox(d.reviewer)[0].ID
	d.consoleOn(d.reviewer, review).See("s suggest")

	d.decideElsewhere(request, "Reject")
	d.consoleOn(d.author, review).See("has closed", "a resubmit", "e edit")
	d.consoleOn(d.reviewer, review).See("is no longer open")
}

func TestACommentTypedBeforeItsTaskHasArrivedDecidesNothing(t *testing.T) {
	d := newDesk(t)
	d.requests(1)
	d.console(d.reviewer).Burst("\rca bad title\r").See("reviewer just now", "a bad title")
	d.wantOpen(d.reviewer, "Story 1")
}
