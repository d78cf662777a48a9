package service_test

import (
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

// publishMistake leaves a mistake live and in the draft, with a correction of something else on top.
func (w newsroom) publishMistake() {
	w.runToEnd("publish_example", page)
	w.Edit(w.author, page, "text", "a mistake")
	w.runToEnd("publish_example", page)
	w.Edit(w.author, page, "jcr:title", "Corrected")
	w.Advance(time.Minute)
}

func (w newsroom) rollBack() {
	servicetest.Call(w.Workspace, w.Admin, api.Rollback, api.RollbackRequest{Path: page})
}

func TestAnApprovalUndoesNoRollbackOrWithdrawalUnseen(t *testing.T) {
	for how, takeBack := range map[string]func(newsroom){
		"rolled back": newsroom.rollBack,
		"withdrawn":   func(w newsroom) { w.runToEnd("unpublish_example", page) },
	} {
		w := newNewsroom(t)
		w.publishMistake()
		w.request(reviewThenPublish)
		task := w.show(w.first).ID
		takeBack(w)
		wantText(t, w.Decide(w.first, task, "Approve").Error, "withdrawn or rolled back")

		shown := w.show(w.first)
		wantText(t, fmt.Sprint(shown.Concerns, shown.Manifest), "was "+how+" by admin", "a mistake")
		w.Complete(w.first, "Approve")
		wantText(t, w.publishedFile(), "Corrected")
	}
}

func TestARollbackSendsAnApprovedRequestBackToItsReviewer(t *testing.T) {
	w := newNewsroom(t)
	w.publishMistake()
	w.request(` [{participant: first}, {wait: 1h}, {process: activate}]`)
	w.Complete(w.first, "")
	w.rollBack()
	w.Advance(time.Hour)
	if strings.Contains(w.publishedFile(), "a mistake") || len(w.Inbox(w.first)) != 1 {
		t.Errorf("with %d tasks open, the page is live as %s", len(w.Inbox(w.first)), w.publishedFile())
	}
}

func TestAReleasesReviewerReadsAgainWhatAnotherHasTakenBack(t *testing.T) {
	l := newShop(t)
	l.campaign("sale", "sale", "1h")
	l.Edit(l.ann, offers, "text", "a small change")
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "next", Paths: []string{offers}})
	l.submit(api.SubmitReleaseRequest{Name: "next"})
	l.Advance(time.Hour)
	wantText(t, l.Decide(l.rita, l.Inbox(l.rita)[0].ID, "Approve").Error, "withdrawn or rolled back")
	l.wantOffers("usual")
}

func TestAnAuthorsOwnApprovalPublishesNothingOnceTheModelCan(t *testing.T) {
	w := newNewsroom(t)
	w.Sync("id: child\nsteps: [{process: noop}]")
	id := w.request(` [{participant: author}, {wait: 1h}, {container: child}]`).ID
	w.Complete(w.author, "")
	w.Sync("id: child\nsteps: [{process: activate}]")
	w.Advance(time.Hour)
	wantEqual(t, w.publishedFile(), "")
	wantText(t, fmt.Sprint(servicetest.Call(w.Workspace, w.Admin, api.ListInstances, api.ListInstancesRequest{}).Items[0].Failure), "author approved their own change")
	wantEqual(t, string(w.Show(id).State), string(api.Running))
}

func TestAnAuthorDoesNotChooseAnApproverOutsideTheGroup(t *testing.T) {
	w := newNewsroom(t)
	w.User("friend")
	w.Grant("friend", access.Read, page)
	w.Grant("first", access.Write, page)
	w.Edit(w.first, page, "text", "my own")
	w.request(reviewThenPublish)
	delegate := func(from api.Client, to string) error {
		_, err := api.ActOnTask.Call(t.Context(), from, api.TaskActionRequest{ID: w.Inbox(from)[0].ID, Action: api.ActionDelegate, To: to})
		return err
	}
	for _, to := range []string{"friend", "first"} { // the latter could name the friend as a substitute
		if err := delegate(w.first, to); fault.CodeOf(err) != fault.Denied {
			t.Fatalf("handing it to %s gave %v", to, err)
		}
	}
	w.Must(delegate(w.first, "second"))
	w.Must(delegate(w.second, "friend"))
}

func TestAnAuthorCannotBringAReleaseForwardPastAnEarlierReview(t *testing.T) {
	for back, wantDenied := range map[string]bool{"legal": false, "marketing": true} {
		l := newLaunch(t, servicetest.Options{})
		l.draft("spring", 1)
		l.Sync(`{id: m, starters: [everyone], steps: [{id: legal, participant: reviewers}, {id: marketing, participant: reviewers},
  {or: [{route: Approve, steps: [{process: activate}]}, {route: Reject, steps: [{participant: $initiator}, {goto: ` + back + `}]}]}]}`)
		l.submit(api.SubmitReleaseRequest{Name: "spring", Model: "m", At: "9d"})
		l.Complete(l.rita, "")
		l.Complete(l.rita, "Reject")
		_, err := api.SubmitRelease.Call(t.Context(), l.ann, api.SubmitReleaseRequest{Name: "spring", At: "now"})
		if denied := fault.CodeOf(err) == fault.Denied; denied != wantDenied {
			t.Errorf("going back to %s, an author without publish got %v", back, err)
		}
	}
}

func TestATaskShowsAnOverseerOnlyTheAssetsThatTheyMayRead(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	w.Edit(w.Admin, photo, "jcr:title", "Under embargo")
	w.request(` [{participant: first}, {process: activate, args: {assets: true}}]`)
	w.Edit(w.Admin, photo, "jcr:title", "Still under embargo")
	task := w.show(w.first)
	isPhoto := func(e api.ManifestEntry) bool { return e.Path == photo }
	if !slices.ContainsFunc(task.Manifest, isPhoto) {
		t.Fatalf("the reviewer is shown %s", listed(task.Manifest))
	}
	for _, right := range []access.Right{access.Audit, access.Manage} {
		name := fmt.Sprint("holds-", right)
		overseer := w.User(name)
		w.Grant(name, right, "/content/site")
		shown := servicetest.Call(w.Workspace, overseer, api.ShowTask, api.TaskRequest{ID: task.ID, Passages: true})
		if slices.ContainsFunc(shown.Manifest, isPhoto) || strings.Contains(fmt.Sprint(shown), "embargo") {
			t.Errorf("%s is shown %+v", name, shown)
		}
	}
}
