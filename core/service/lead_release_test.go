package service_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service/servicetest"
)

const northPage, southPage = "/content/north/offers", "/content/south/offers"

// newSpring has the release "spring" of some of two pages in review.
func newSpring(t *testing.T, members ...string) launch {
	l := newLaunch(t, servicetest.Options{})
	l.Page(northPage, "North")
	l.Page(southPage, "South")
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "spring", Paths: members})
	l.submit(api.SubmitReleaseRequest{Name: "spring", Comment: "for Easter"})
	return l
}

func (l launch) overseer(name string, right access.Right, roots ...string) api.Client {
	client := l.User(name)
	for _, root := range roots {
		l.Grant(name, right, root)
	}
	return client
}

// sights is how much of the work each list shows someone.
type sights struct{ tasks, instances, onPage, reported, trailed int }

func (l launch) expectSights(client api.Client, page string, want sights) {
	l.T.Helper()
	w := l.Workspace
	got := sights{
		tasks:     len(servicetest.Call(w, client, api.Inbox, api.InboxRequest{All: true}).Items),
		instances: len(servicetest.Call(w, client, api.ListInstances, api.ListInstancesRequest{}).Items),
		onPage:    len(servicetest.Call(w, client, api.ListInstances, api.ListInstancesRequest{InstanceFilter: api.InstanceFilter{Payload: page}}).Items),
		reported:  servicetest.Call(w, client, api.GetReport, api.ReportRequest{Payload: page}).Throughput.Started,
	}
	for _, entry := range servicetest.Call(w, client, api.ListTrail, api.ListTrailRequest{Payload: page}).Items {
		if entry.Source == "workflow" && entry.Event == "started" {
			got.trailed++
		}
	}
	if got != want {
		l.T.Errorf("with %s, got %+v, want %+v", page, got, want)
	}
}

func TestAReleasesReviewShowsToThoseWhoOverseeAllOfIt(t *testing.T) {
	t.Parallel()
	l := newSpring(t, northPage, southPage)
	w, task := l.Workspace, l.Inbox(l.rita)[0].ID
	leads := l.overseer("both", access.Manage, "/content/north", "/content/south")
	auditors := l.overseer("audits", access.Audit, "/content")
	partial := l.overseer("north", access.Manage, "/content/north")
	l.User("deputy")
	l.Start(l.Admin, l.Sync(instantModel), l.Page("/other/page", "Newer, and hidden from them all"))

	for _, client := range []api.Client{leads, auditors} {
		l.expectSights(client, northPage, sights{1, 1, 1, 1, 1})
		if shown := servicetest.Call(w, client, api.ShowTask, api.TaskRequest{ID: task}); len(shown.Manifest) < 2 || shown.Actions[api.ActionComplete].Allowed {
			t.Errorf("the task is %+v", shown)
		}
	}
	l.expectSights(partial, northPage, sights{})
	if _, err := api.ShowTask.Call(t.Context(), partial, api.TaskRequest{ID: task}); fault.CodeOf(err) != fault.NotFound {
		t.Errorf("showing it to the lead of a part gave %v", err)
	}
	reassign := api.ReassignRequest{From: "reviewers", To: "deputy"}
	if moved := servicetest.Call(w, partial, api.ReassignTasks, reassign); moved.Count != 0 {
		t.Errorf("the lead of a part has moved %+v", moved)
	}
	if moved := servicetest.Call(w, leads, api.ReassignTasks, reassign); moved.Count != 1 {
		t.Errorf("the lead has moved %+v", moved)
	}
}

func TestAReleasesReviewInAContainerLiesWhereTheReleaseDoes(t *testing.T) {
	t.Parallel()
	l := newLaunch(t, servicetest.Options{})
	page := l.draft("spring", 2)[0]
	l.Sync("{id: inner, steps: [{participant: reviewers}]}")
	l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.Sync("{id: outer, starters: [everyone], steps: [{container: inner}, {process: activate}]}")})
	l.expectSights(l.overseer("all", access.Manage, "/content/spring"), page, sights{1, 2, 2, 2, 2})
	l.expectSights(l.overseer("one", access.Manage, page), page, sights{})
}

func TestAPagesTrailKeepsItsReleasesReviewAfterAMove(t *testing.T) {
	t.Parallel()
	l := newSpring(t, northPage)
	auditors := l.overseer("audits", access.Audit, "/content")
	l.Complete(l.rita, "Approve")
	l.Advance(time.Minute)
	servicetest.Call(l.Workspace, l.Admin, api.MoveNode, api.MoveRequest{Path: northPage, To: "/content/east/offers"})

	l.expectSights(auditors, "/content/east", sights{0, 1, 0, 1, 1})
	l.expectSights(auditors, southPage, sights{instances: 1})
	trail := servicetest.Call(l.Workspace, auditors, api.ListTrail, api.ListTrailRequest{Payload: "/content/east/offers"}).Items
	if !slices.ContainsFunc(trail, func(e api.TrailEntry) bool { return e.By == "rita" && e.Route == "Approve" }) {
		t.Errorf("the trail is %+v", trail)
	}
}

func TestEachSubmissionOfAReleaseKeepsTheMembersThatItHasHad(t *testing.T) {
	t.Parallel()
	l := newSpring(t, northPage)
	w, south := l.Workspace, api.ReleaseMembers{Name: "spring", Paths: []string{southPage}}
	partial, auditors := l.overseer("north", access.Manage, "/content/north"), l.overseer("audits", access.Audit, "/content")
	l.expectSights(partial, northPage, sights{1, 1, 1, 1, 1})

	servicetest.Call(w, l.ann, api.AddToRelease, south)
	servicetest.Call(w, l.ann, api.RemoveFromRelease, south)
	l.expectSights(partial, northPage, sights{})

	first := servicetest.Call(w, l.ann, api.ShowRelease, api.ReleaseRequest{Name: "spring"}).Instance
	servicetest.Call(w, l.Admin, api.ControlInstances, api.ControlRequest{Action: api.ActionTerminate, IDs: []string{first}})
	l.submit(api.SubmitReleaseRequest{Name: "spring"})
	servicetest.Call(w, l.ann, api.CancelRelease, api.ReleaseRequest{Name: "spring"})
	l.expectSights(partial, northPage, sights{0, 1, 1, 1, 1})
	l.expectSights(auditors, northPage, sights{0, 2, 2, 2, 2})
	l.expectSights(auditors, southPage, sights{0, 2, 1, 1, 1})
}

func TestALeadHearsOfAReleasesReviewAndIsQuotedOnlyWhatTheyMayRead(t *testing.T) {
	t.Parallel()
	l := newLaunch(t, servicetest.Options{})
	l.Page("/content/site", "Unannounced merger")
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "spring", Paths: []string{l.Page("/content/site/north", "North")}})
	l.submit(api.SubmitReleaseRequest{Name: "spring"})
	leads, task := l.overseer("north", access.Manage, "/content/site/north"), l.Inbox(l.rita)[0].ID
	cursor := servicetest.Call(l.Workspace, leads, api.Watch, api.WatchRequest{}).Cursor

	servicetest.Call(l.Workspace, l.rita, api.CommentOnTask, api.CommentRequest{ID: task, Quote: "Unannounced merger", Text: "Too early?"})
	over, end := context.WithCancel(t.Context())
	end() // so that Watch does not wait if nothing has changed
	if changes, _ := api.Watch.Call(over, leads, api.WatchRequest{Cursor: cursor}); !slices.Contains(changes.Topics, api.TopicTasks) {
		t.Errorf("the lead heard of %+v", changes)
	}
	if shown := fmt.Sprintf("%+v", servicetest.Call(l.Workspace, leads, api.ShowTask, api.TaskRequest{ID: task, Passages: true})); strings.Contains(shown, "merger") {
		t.Errorf("the lead sees the parent page's draft in %s", shown)
	}
}

func TestATaskIsNotHandedUnnoticedToSomeoneWhoCannotApproveIt(t *testing.T) {
	t.Parallel()
	l := newSpring(t, northPage)
	task := l.Inbox(l.rita)[0].ID
	_, err := api.ActOnTask.Call(t.Context(), l.Admin, api.TaskActionRequest{ID: task, Action: api.ActionDelegate, To: "ann"})
	if fault.CodeOf(err) != fault.Denied {
		t.Errorf("delegating to the requester gave %v", err)
	}
	if offered := servicetest.Call(l.Workspace, l.Admin, api.ListDelegates, api.TaskRequest{ID: task}); slices.Contains(offered, "ann") || !slices.Contains(offered, "rita") {
		t.Errorf("the delegates are %v", offered)
	}
	for to, barred := range map[string]int{"ann": 1, "rita": 0} {
		moved := servicetest.Call(l.Workspace, l.Admin, api.ReassignTasks, api.ReassignRequest{From: "reviewers", To: to, DryRun: true})
		if moved.Count != 1 || len(moved.Caveats()) != barred {
			t.Errorf("reassigning to %s gave %+v", to, moved)
		}
	}
}
