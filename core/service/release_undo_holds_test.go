package service_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

// These tests are about what is decided on a page between a release and its rollback or its end.

const renamedPage = page + "-2"

// release has the first reviewer approve a release of one member.
func (w newsroom) release(member api.ReleaseMembers, submit api.SubmitReleaseRequest) {
	w.T.Helper()
	member.Name, submit.Name = "r", "r"
	servicetest.Call(w.Workspace, w.Admin, api.CreateRelease, member)
	servicetest.Call(w.Workspace, w.Admin, api.SubmitRelease, submit)
	w.show(w.first)
	w.Complete(w.first, "Approve")
	w.Advance(time.Minute)
}

func (w newsroom) rollBackRelease(by api.Client) error {
	_, err := api.RollBackRelease.Call(w.T.Context(), by, api.RollBackReleaseRequest{Name: "r"})
	w.Advance(0)
	return err
}

func TestTakingARenameBackLeavesThePageLiveWhateverIsSaidOfALaterDraft(t *testing.T) {
	for name, takeBack := range map[string]func(newsroom){
		"the release, after a refusal": func(w newsroom) {
			w.Complete(w.first, "Reject")
			w.Must(w.rollBackRelease(w.Admin))
		},
		"the release, during the review": func(w newsroom) { w.Must(w.rollBackRelease(w.Admin)) },
		"the page, during the review": func(w newsroom) {
			servicetest.Call(w.Workspace, w.Admin, api.Rollback, api.RollbackRequest{Path: renamedPage})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			w.publishAs(page, "First")
			w.move(page, renamedPage)
			w.release(api.ReleaseMembers{Paths: []string{renamedPage}}, api.SubmitReleaseRequest{})
			w.Edit(w.Admin, renamedPage, "text", "Later")
			w.Start(w.Admin, "request_for_activation", renamedPage)
			takeBack(w)
			w.wantLive(page, "First")
		})
	}
}

func TestAReviewAtAPagesNewPathHoldsItsScheduleBackAtTheOldOne(t *testing.T) {
	w := newNewsroom(t)
	w.release(api.ReleaseMembers{Paths: []string{page}}, api.SubmitReleaseRequest{At: "1h"})
	w.move(page, renamedPage)
	w.Start(w.Admin, "request_for_activation", renamedPage)
	w.Advance(time.Hour)
	w.wantLive(page, "")
}

func TestTakingAReleaseBackBringsNoFileBackToAPageThatIsHeldOrDown(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(newsroom)
		live      string
	}{
		"nothing":   {func(newsroom) {}, "First"},
		"in review": {func(w newsroom) { w.request(reviewThenPublish) }, ""},
		"refused": {func(w newsroom) {
			w.request(reviewThenPublish)
			w.Complete(w.first, "Reject")
		}, ""},
		"withdrawn": {func(w newsroom) { w.runToEnd("unpublish_example", page) }, ""},
		"withdrawn and deleted": {func(w newsroom) {
			w.runToEnd("unpublish_example", page)
			w.remove(page)
		}, ""},
		"refused, and the file deleted": {func(w newsroom) {
			w.request(reviewThenPublish)
			w.Complete(w.first, "Reject")
			w.remove(page + "/file")
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			file := w.addPart("file")
			w.runToEnd("publish_example", page)
			w.release(api.ReleaseMembers{Paths: []string{file}, Withdraw: true}, api.SubmitReleaseRequest{})
			c.meanwhile(w)
			w.Must(w.rollBackRelease(w.Admin))
			w.wantLive(file, c.live)
		})
	}
}

func TestOnlyAnAdministratorsRollbackHasTheReleasesOverride(t *testing.T) {
	w := newNewsroom(t)
	publisher := w.User("publisher")
	w.Grant("publisher", access.Publish, "/content")
	w.publishAs(page, "First")
	w.Edit(w.author, page, "jcr:title", "Second")
	w.release(api.ReleaseMembers{Paths: []string{page}}, api.SubmitReleaseRequest{Override: "Launch day"})
	w.protect(page, "request_for_withdrawal")
	_ = w.rollBackRelease(publisher) // the job fails, whether or not the call waits for that
	w.wantLive(page, "Second")
	w.Must(w.rollBackRelease(w.Admin))
	w.wantLive(page, "First")
}

func TestOnlyAnAdministratorAddsToAReleaseThatHasAnOverride(t *testing.T) {
	w := newNewsroom(t)
	other := api.ReleaseMembers{Name: "r", Paths: []string{w.Page(page+"/other", "Other")}}
	servicetest.Call(w.Workspace, w.author, api.CreateRelease, api.ReleaseMembers{Name: "r", Paths: []string{page}})
	servicetest.Call(w.Workspace, w.Admin, api.SubmitRelease, api.SubmitReleaseRequest{Name: "r", Override: "Launch day"})
	if _, err := api.AddToRelease.Call(t.Context(), w.author, other); err == nil || !strings.Contains(err.Error(), "override") {
		t.Errorf("the author got %v", err)
	}
	servicetest.Call(w.Workspace, w.Admin, api.AddToRelease, other)
}

func TestARollbackDoesNotBringBackARefusedPageWhoseAddressTheReleaseTook(t *testing.T) {
	w := newNewsroom(t)
	w.publishAs(page, "Old")
	w.move(page, renamedPage)
	w.release(api.ReleaseMembers{Paths: []string{w.Page(page, "New")}}, api.SubmitReleaseRequest{})
	w.Edit(w.Admin, renamedPage, "text", "Later")
	w.Start(w.Admin, "request_for_activation", renamedPage)
	w.Complete(w.first, "Reject")
	w.Must(w.rollBackRelease(w.Admin))
	w.wantLive(page, "New")
}

// waysBack are the ways to take back a publication of the page's draft. Each publishes, and returns the way back.
var waysBack = map[string]func(newsroom) (takeBack func()){
	"rollback": func(w newsroom) func() {
		w.runToEnd("publish_example", page)
		return func() { w.tryRollback(page, "") }
	},
	"bulk undo": func(w newsroom) func() {
		undo := w.publishInBulk("publish_example")
		return func() { undo() }
	},
	"a release's rollback": func(w newsroom) func() {
		w.release(api.ReleaseMembers{Paths: []string{page}}, api.SubmitReleaseRequest{})
		return func() { w.Must(w.rollBackRelease(w.Admin)) }
	},
	"a release's end": func(w newsroom) func() {
		w.release(api.ReleaseMembers{Paths: []string{page}}, api.SubmitReleaseRequest{Until: "1h"})
		return func() { w.Advance(time.Hour) }
	},
}

func TestOnlyAReleaseIsTakenBackPastTheRefusalOfALaterDraft(t *testing.T) {
	for name, publish := range waysBack {
		for refused, want := range map[string]string{"Later": "First", "First": "Second"} {
			if !strings.Contains(name, "release") {
				want = "Second"
			}
			t.Run(name+"/"+refused, func(t *testing.T) {
				w := newNewsroom(t)
				w.publishAs(page, "First")
				w.Edit(w.author, page, "jcr:title", "Second")
				file := w.addFile(page+"/new.txt", "New")
				takeBack := publish(w)
				w.remove(file)
				w.Edit(w.author, page, "jcr:title", refused)
				w.request(reviewThenPublish)
				w.Complete(w.first, "Reject")
				takeBack()
				w.wantLive(page, want)
				if w.isPublished(file) != (want == "Second") {
					t.Errorf("the page is at %s, and its file is live: %t", want, w.isPublished(file))
				}
			})
		}
	}
}

func TestARenameThatCannotBeTakenBackLeavesThePageAtItsNewAddress(t *testing.T) {
	w := newNewsroom(t)
	w.publishAs(page, "First")
	w.move(page, renamedPage)
	w.release(api.ReleaseMembers{Paths: []string{renamedPage}}, api.SubmitReleaseRequest{})
	w.Start(w.Admin, "request_for_activation", renamedPage)
	w.Complete(w.first, "Reject")
	w.Must(w.rollBackRelease(w.Admin))
	w.wantLive(page, "")
	w.wantLive(renamedPage, "First")
}

func TestARollbackOfAnAddressDoesNotBringBackAPageThatIsDownAndInReview(t *testing.T) {
	w := newNewsroom(t)
	w.publishAs(page, "Old")
	w.move(page, renamedPage)
	w.publishAs(w.Page(page, "New"), "New")
	w.Edit(w.Admin, renamedPage, "text", "Later")
	w.Start(w.Admin, "request_for_activation", renamedPage)
	wantText(t, w.tryRollback(page, ""), "is in review")
	w.wantLive(page, "New")
}

func TestARollbackBringsNoDeletedPageBackBelowOneThatWasWithdrawn(t *testing.T) {
	w := newNewsroom(t)
	child := w.Page(page+"/child", "Child")
	w.publishAs(page, "First")
	w.publishAs(child, "Child")
	w.release(api.ReleaseMembers{Paths: []string{child}, Withdraw: true}, api.SubmitReleaseRequest{})
	w.remove(page)
	w.runToEnd("unpublish_example", page)
	w.Must(w.rollBackRelease(w.Admin))
	wantEqual(t, w.publicFiles(), "")
}

func TestAnAdministratorRollsAReleaseBackPastAProtection(t *testing.T) {
	w := newNewsroom(t)
	w.release(api.ReleaseMembers{Paths: []string{page}}, api.SubmitReleaseRequest{})
	w.protect(page, "request_for_withdrawal")
	request := api.RollBackReleaseRequest{Name: "r", Override: "Wrong price"}
	wantText(t, errorOf(w.Workspace, w.author, api.RollBackRelease, request), "administrator")
	shown := servicetest.Call(w.Workspace, w.Admin, api.RollBackRelease, request)
	wantEqual(t, string(shown.State), string(api.ReleaseRolledBack))
	wantEqual(t, servicetest.Call(w.Workspace, w.Admin, api.ListPublications, api.PublicationsRequest{}).Items[0].Override, request.Override)
}

func TestARollbackNamesThePagesThatItBreaks(t *testing.T) {
	w := newNewsroom(t)
	picture := w.addFile("/content/dam/picture.txt", "Picture")
	w.release(api.ReleaseMembers{Paths: []string{picture}}, api.SubmitReleaseRequest{})
	w.Edit(w.author, page, "image", picture)
	w.publishAs(page, "First")
	want := fmt.Sprint([]api.Breakage{{Page: page, Missing: picture}})
	for _, dryRun := range []bool{true, false} {
		shown := servicetest.Call(w.Workspace, w.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: "r", DryRun: dryRun})
		wantEqual(t, fmt.Sprint(shown.Breaks), want)
	}
	w.Edit(w.author, page, "image", "")
	w.publishAs(page, "Second")
	wantEqual(t, fmt.Sprint(servicetest.Call(w.Workspace, w.Admin, api.Rollback, api.RollbackRequest{Path: page}).Breaks), want)
}

func TestNoWayBackTakesAMovedPageDownWhoseOldAddressIsInUse(t *testing.T) {
	for name, publish := range waysBack {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			w.publishAs(w.move(page, renamedPage).Path, "First")
			w.move(renamedPage, page)
			takeBack := publish(w)
			w.publishAs(w.Page(renamedPage, "Successor"), "Successor")
			takeBack()
			w.wantLive(page, "First")
			w.wantLive(renamedPage, "Successor")
		})
	}
}

func TestARollbackOfAnAddressLeavesAPageAloneThatHasMovedOn(t *testing.T) {
	for _, withdrawn := range []bool{false, true} {
		w := newNewsroom(t)
		w.publishAs(page, "First")
		w.publishAs(w.move(page, renamedPage).Path, "Moved")
		if withdrawn {
			w.runToEnd("unpublish_example", renamedPage)
		}
		w.Page(page, "Successor")
		wantText(t, w.tryRollback(page, ""), "another page was live")
		w.publishAs(page, "Successor")
		wantText(t, w.tryRollback(page, ""), "another page was live")
	}
}

func TestARefusedRevisionComesBackOnlyOnceItIsApproved(t *testing.T) {
	w := newNewsroom(t)
	decide := func(title, route string) {
		w.Edit(w.author, page, "jcr:title", title)
		w.request(reviewThenPublish)
		w.Complete(w.first, route)
	}
	w.publishAs(page, "First")
	wrong := w.publishAs(page, "Wrong")
	decide("Wrong", "Reject")
	servicetest.Call(w.Workspace, w.Admin, api.Rollback, api.RollbackRequest{Path: page, Override: "It is wrong"})
	for _, route := range []string{"Reject", "Approve"} {
		decide("Revised", route)
		wantText(t, w.tryRollback(page, wrong), "was refused")
	}
	decide("Wrong", "Approve")
	decide("Later", "Approve")
	wantEqual(t, w.tryRollback(page, wrong), "<nil>")
}

func TestNoWayBackRevivesAPageThatWasWithdrawnAtItsNewAddress(t *testing.T) {
	for name, publish := range waysBack {
		if name == "rollback" { // which is asked to bring back what was withdrawn
			continue
		}
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			w.publishAs(w.move(page, renamedPage).Path, "First")
			w.move(renamedPage, page)
			takeBack := publish(w)
			w.runToEnd("unpublish_example", page)
			takeBack()
			wantEqual(t, w.publicFiles(), "")
		})
	}
}

func TestTheRollbackOfAMoveCanBeTakenBack(t *testing.T) {
	w := newNewsroom(t)
	w.publishAs(page, "First")
	w.publishAs(w.move(page, renamedPage).Path, "Moved")
	wantEqual(t, w.tryRollback(renamedPage, ""), "<nil>")
	wantEqual(t, w.tryRollback(page, ""), "<nil>")
	w.wantLive(renamedPage, "Moved")
	w.wantLive(page, "")
}
