package requests_test

import (
	"testing"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/tui/inbox"
	"github.com/wftui/wftui/tui/requests"
	"github.com/wftui/wftui/tui/tuitest"
)

func TestARequestIsStartedFollowedAndWithdrawn(t *testing.T) {
	w := servicetest.New(t)
	author, reviewer := w.User("author"), w.User("reviewer", "reviewers")
	w.Grant("author", access.Write, "/content")
	w.Page("/content/fares", "Fares")
	console := tuitest.Open(t, author, requests.Entry(), inbox.Entry()).See("Press n to start a request")

	console.Press("n").Type("activ").Press("enter").Type("/content/faresx").Press("ctrl+s").See("✗", "Start Request for activation")
	console.Press("backspace", "tab").Type("high").Press("ctrl+s").See("Requests 1", "● running", "Review", "with reviewers")
	if priority := w.Inbox(reviewer)[0].Priority; priority != "high" {
		t.Errorf("the priority is %q", priority)
	}

	w.Complete(reviewer, "Reject")
	console.See("with author").Press("t").See("a resubmit", "Revise · /content/fares")
	console.Press("1", "x").Type("Next season").Press("enter").See("Withdraw the request for /content/fares?").Press("y").See("■ aborted", "Next season")

	tuitest.Open(t, reviewer, requests.Entry()).Press("tab").See("Decisions 1", "Reject", "■ aborted", "terminated")
}

func TestARequestSaysThatItsChildFailed(t *testing.T) {
	w := servicetest.New(t)
	author := w.User("author")
	w.Grant("author", access.Write, "/content")
	w.Sync(`{id: inner, steps: [{id: check, process: require, args: "false"}]}`)
	w.Start(author, w.Sync(`{id: outer, starters: [everyone], steps: [{container: inner}]}`), w.Page("/content/a", "A"))
	tuitest.Open(t, author, requests.Entry()).See("! held up", "has failed: check: ")
}

func TestRequestsAreFoundByTitleAndLatestComment(t *testing.T) {
	w := servicetest.New(t)
	author, reviewer := w.User("author"), w.User("rob", "reviewers")
	w.Grant("author", access.Write, "/content")
	task := w.Start(author, "request_for_activation", w.Page("/content/a", "Summer fares")).Waiting[0].Task
	w.Start(author, "request_for_activation", w.Page("/content/b", "Timetable"))
	for _, comment := range []string{"looking", "too dear"} {
		servicetest.Call(w, reviewer, api.ActOnTask, api.TaskActionRequest{Action: api.ActionComment, ID: task, Comment: comment})
	}
	console := tuitest.Open(t, author, requests.Entry()).See("Summer fares", "Timetable", "rob: too dear")
	console.Press("/").Type("DEAR summer").See("Requests 1", "Summer fares").Press("esc").See("Requests 2")

	servicetest.Call(w, w.Admin, api.RevokeGrant, api.Grant{Principal: "author", Right: "read", Path: "/content"})
	console.See("/content/a").SeeNo("Summer fares").Press("/").Type("summer").See("No request matches")
}
