package service_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
)

// These tests are about what can be brought into a request, and to whom it can be handed, once it is under way.

const withAssets = `{id: with-assets, starters: [author], steps: [{participant: reviewers}, {process: activate, args: {assets: true}}]}`

func TestAnOverridePassesNoProtectionOfWhatAnAuthorLinksTo(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(withAssets)
	w.Grant("author", access.Write, "/content")
	terms := w.addFile("/content/dam/legal/terms.txt", "Draft")
	w.protect("/content/dam/legal", "request_for_withdrawal")
	w.protect(page, "request_for_withdrawal")
	wantEqual(t, w.tryStart(w.Admin, api.StartRequest{Model: "with-assets", Payload: page, Override: "Urgent"}), "")
	w.Edit(w.author, page, "link", terms)
	wantText(t, fmt.Sprint(w.show(w.first).LeftOut), terms, "protected")
	w.Complete(w.first, "")
	if w.live(page) == "" || w.isPublished(terms) {
		t.Errorf("these are public: %s", w.publicFiles())
	}
}

func TestAnAuthorCannotCarryAnOverrideIntoAProtectedSubtree(t *testing.T) {
	for name, start := range map[string]func(newsroom){
		"a request": func(w newsroom) {
			w.tryStart(w.Admin, api.StartRequest{Model: "request_for_activation", Payload: page, Override: "Urgent"})
		},
		"a release": func(w newsroom) {
			servicetest.Call(w.Workspace, w.Admin, api.CreateRelease, api.ReleaseMembers{Name: "r", Paths: []string{page}})
			servicetest.Call(w.Workspace, w.Admin, api.SubmitRelease, api.SubmitReleaseRequest{Name: "r", Override: "Urgent"})
		},
	} {
		for _, byAdmin := range []bool{false, true} {
			t.Run(fmt.Sprint(name, byAdmin), func(t *testing.T) {
				w := newNewsroom(t)
				w.protect(renamedPage, "request_for_withdrawal")
				start(w)
				w.Advance(time.Minute)
				mover := map[bool]api.Client{false: w.author, true: w.Admin}[byAdmin]
				servicetest.Call(w.Workspace, mover, api.MoveNode, api.MoveRequest{Path: page, To: renamedPage})
				w.show(w.first)
				w.Complete(w.first, "Approve")
				if isLive := w.live(renamedPage) != ""; isLive != byAdmin {
					t.Errorf("the page is live: %t", isLive)
				}
			})
		}
	}
}

func TestAnAssetThatCannotLeaveItsProtectedAddressIsLeftOut(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(withAssets)
	w.Grant("author", access.Write, "/content")
	old := w.addFile("/content/dam/legal/terms.txt", "Terms")
	w.runToEnd("publish_example", old)
	w.protect("/content/dam/legal", "request_for_withdrawal")
	moved := w.move(old, "/content/dam/terms.txt").Path
	w.Edit(w.author, page, "link", moved)
	w.Start(w.author, "with-assets", page)
	wantText(t, fmt.Sprint(w.show(w.first).LeftOut), moved, "old address")
	w.Complete(w.first, "")
	if w.live(page) == "" || w.isPublished(moved) || !w.isPublished(old) {
		t.Errorf("these are public: %s", w.publicFiles())
	}
}

func TestAnOlderOnTimeBringsBackNoAssetWhoseOffTimeWasBroughtForward(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(withAssets)
	w.Grant("author", access.Write, "/content")
	offer := w.Page("/content/experience-fragments/offer", "Offer")
	w.Edit(w.author, offer, "offTime", w.timeIn(9*time.Hour))
	w.runToEnd("publish_example", offer)
	w.Edit(w.author, page, "link", offer)
	w.Edit(w.author, page, "onTime", w.timeIn(3*time.Hour))
	w.Start(w.author, "with-assets", page)
	w.Complete(w.first, "")
	servicetest.Call(w.Workspace, w.Admin, api.MoveCalendarEntry, api.CalendarRequest{ID: string(api.OffTime) + ":" + offer, At: "1h"})
	w.Advance(time.Hour)
	w.Advance(2 * time.Hour)
	w.wantLive(page, "Draft")
	w.wantLive(offer, "")
}

func TestALiveReleaseDoesNotListWhatWasLeftOutAsPublished(t *testing.T) {
	w := newNewsroom(t)
	w.Grant("author", access.Write, "/content")
	picture := w.addFile("/content/dam/picture.txt", "Picture")
	w.Edit(w.author, page, "image", picture)
	w.release(api.ReleaseMembers{Paths: []string{page}}, api.SubmitReleaseRequest{At: "1h"})
	w.Start(w.author, "request_for_activation", picture)
	w.Complete(w.first, "Reject")
	w.Advance(time.Hour)
	shown := servicetest.Call(w.Workspace, w.Admin, api.ShowRelease, api.ReleaseRequest{Name: "r"})
	wantEqual(t, fmt.Sprint(shown.State, " ", shown.Size()), "LIVE 1 publication")
	wantText(t, fmt.Sprint(shown.LeftOut), picture, "refused")
}

func TestATaskIsNotDelegatedToAnOutsiderWhoMayNotReadItsAssets(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(withAssets)
	w.Grant("author", access.Write, "/content")
	w.User("outsider")
	w.Grant("outsider", access.Read, page)
	w.Edit(w.author, page, "image", w.addFile("/content/dam/secret.txt", "Secret"))
	w.Start(w.author, "with-assets", page)
	request := api.TaskActionRequest{ID: w.Inbox(w.first)[0].ID, Action: api.ActionDelegate, To: "outsider"}
	wantText(t, errorOf(w.Workspace, w.first, api.ActOnTask, request), "may not read /content/dam/secret.txt")
	w.Grant("outsider", access.Read, "/content/dam")
	servicetest.Call(w.Workspace, w.first, api.ActOnTask, request)
}

func TestAReviewerWhoHasEditedThePageCannotHaveAnOutsideSubstituteApproveIt(t *testing.T) {
	w := newNewsroom(t)
	editor, friend := w.User("editor", "reviewers", "club"), w.User("friend", "club")
	w.Grant("editor", access.Write, page)
	w.request(reviewThenPublish)
	task := w.Inbox(w.first)[0].ID
	servicetest.Call(w.Workspace, w.first, api.ActOnTask, api.TaskActionRequest{ID: task, Action: api.ActionDelegate, To: "editor"})
	w.Edit(editor, page, "jcr:title", "Mine")
	servicetest.Call(w.Workspace, editor, api.SetAbsence, api.AbsenceRequest{Substitute: "friend", Until: "1d"})
	w.show(friend)
	outcome := servicetest.Call(w.Workspace, friend, api.CompleteTasks, api.CompleteRequest{Tasks: []api.Shown{{ID: task}}, Route: "Approve"})[0]
	wantText(t, outcome.Error, "four eyes")
	for _, right := range []access.Right{access.Read, access.Manage} {
		w.Grant("friend", right, page)
		wantText(t, errorOf(w.Workspace, friend, api.ActOnTask, api.TaskActionRequest{ID: task, Action: api.ActionDelegate, To: "friend"}), "four eyes")
	}
	w.wantLive(page, "")
}

func TestAnOverridePassesNoRefusalThatComesAfterItsSchedule(t *testing.T) {
	for _, later := range []bool{false, true} {
		w := newNewsroom(t)
		refuse := func() {
			w.Advance(time.Minute)
			w.request(reviewThenPublish)
			w.Complete(w.first, "Reject")
		}
		if !later {
			refuse()
		}
		at := data.Map{"at": data.Text(w.timeIn(time.Hour))}
		w.tryStart(w.Admin, api.StartRequest{Model: "scheduled_activation", Payload: page, Variables: at, Override: "Urgent"})
		if later {
			refuse()
		}
		w.Advance(time.Hour)
		if isLive := w.live(page) != ""; isLive == later {
			t.Errorf("refused later: %t, and live: %t", later, isLive)
		}
	}
}

func TestAGroupsReviewThatIsReassignedToOneMemberStaysInTheGroup(t *testing.T) {
	w := newNewsroom(t)
	w.User("outsider")
	w.Grant("outsider", access.Read, page)
	w.Grant("first", access.Write, page)
	w.request(reviewThenPublish)
	servicetest.Call(w.Workspace, w.Admin, api.ReassignTasks, api.ReassignRequest{From: "reviewers", To: "first"})
	w.Edit(w.first, page, "jcr:title", "Mine")
	request := api.TaskActionRequest{ID: w.Inbox(w.first)[0].ID, Action: api.ActionDelegate, To: "outsider"}
	wantText(t, errorOf(w.Workspace, w.first, api.ActOnTask, request), "four eyes")
	request.To = "second"
	servicetest.Call(w.Workspace, w.first, api.ActOnTask, request)
}

func TestAReviewerCannotChooseAnOutsideApproverAndThenEditThePage(t *testing.T) {
	w := newNewsroom(t)
	friend := w.User("friend")
	w.Grant("friend", access.Read, page)
	w.Grant("first", access.Write, page)
	w.request(reviewThenPublish)
	task := w.Inbox(w.first)[0].ID
	delegate := func(by api.Client, to string) {
		servicetest.Call(w.Workspace, by, api.ActOnTask, api.TaskActionRequest{ID: task, Action: api.ActionDelegate, To: to})
	}
	delegate(w.first, "friend")
	w.Edit(w.first, page, "jcr:title", "Mine")
	w.show(friend)
	approval := api.CompleteRequest{Tasks: []api.Shown{{ID: task}}, Route: "Approve"}
	wantText(t, servicetest.Call(w.Workspace, friend, api.CompleteTasks, approval)[0].Error, "you have this from first")
	delegate(friend, "second")
	delegate(w.second, "friend")
	w.Complete(friend, "Approve")
	w.wantLive(page, "Mine")
}

func TestAnOlderOnTimeTakesDownNoFileThatWasPublishedSince(t *testing.T) {
	w := newNewsroom(t)
	file := w.addFile(page+"/price.txt", "10")
	w.publishAs(page, "First")
	w.remove(file)
	w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
	w.publishAs(page, "Second")
	w.runToEnd("publish_example", w.addFile(file, "20"))
	w.Advance(time.Hour)
	w.wantLive(page, "Second")
	if !w.isPublished(file) {
		t.Error("the newer file has come down")
	}
}

func TestTheCalendarSaysThatAnOnTimeHasBeenOvertaken(t *testing.T) {
	w := newNewsroom(t)
	w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
	w.publishAs(page, "First")
	note := func() string { return servicetest.Call(w.Workspace, w.Admin, api.ListCalendar, api.None{})[0].Note }
	wantEqual(t, note(), "")
	w.runToEnd("unpublish_example", page)
	wantText(t, note(), "cannot go live")
}

func TestALauncherForRemovedPagesLeavesOneLiveThatHasLostAComponent(t *testing.T) {
	w := newNewsroom(t)
	component := page + "/jcr:content/teaser"
	servicetest.Call(w.Workspace, w.author, api.AddNode, api.AddRequest{Path: component})
	w.publishAs(page, "First")
	servicetest.Call(w.Workspace, w.Admin, api.SaveLauncher, api.LauncherSource{Source: "{id: gone, event: removed, glob: /content/site, conditions: [keep!=true], model: unpublish_example}"})
	w.remove(component)
	w.wantLive(page, "First")
	w.remove(page)
	w.wantLive(page, "")
}
