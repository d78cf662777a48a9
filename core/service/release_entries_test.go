package service_test

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/plugins/inprocess"
	"github.com/wftui/wftui/plugins/sdk"
)

func (l launch) add(name string, paths ...string) {
	l.T.Helper()
	servicetest.Call(l.Workspace, l.ann, api.AddToRelease, api.ReleaseMembers{Name: name, Paths: paths})
}

func (l launch) create(name string, paths ...string) {
	l.T.Helper()
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: name, Paths: paths})
}

// rows returns the log within a path, newest first.
func (l launch) rows(path string) []api.Publication {
	l.T.Helper()
	return servicetest.Call(l.Workspace, l.Admin, api.ListPublications, api.PublicationsRequest{Path: path}).Items
}

func TestAMemberThatIsAlsoAPartIsPublishedOnce(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	part := l.withParts(0) + "/a"
	l.add("spring", part)
	l.approve(api.SubmitReleaseRequest{Name: "spring"})
	wantEqual(t, fmt.Sprint(len(l.rows(part)), " row"), "1 row")
}

func TestAReleasePublishesWhatHasReplacedOrJoinedALivePart(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page := l.withParts(0)
	l.Start(l.Admin, "publish_example", page)
	l.asset(page + "/a/new")
	l.delete(page + "/b")
	l.Edit(l.ann, l.asset(page+"/b"), "jcr:title", "made again")
	l.approve(api.SubmitReleaseRequest{Name: "spring"})
	wantEqual(t, l.liveTitle(page+"/b"), "made again")
	l.Start(l.Admin, "unpublish_example", page) // which finds the new part only if its parent lists it
	l.expect("spring", api.ReleaseLive, 0)
}

func TestAPageThatWasMadeAgainAlikeHasItsAuthorsInTheLog(t *testing.T) {
	l := newShop(t)
	l.delete(offers)
	l.create("spring", l.Page(offers, "usual"))
	l.approve(api.SubmitReleaseRequest{Name: "spring"})
	wantEqual(t, fmt.Sprint(l.rows(offers)[0].Authors), "[admin]")
}

func TestAReleaseDoesNotGoLiveWithoutAWithdrawalWhosePathAnotherPageHasTaken(t *testing.T) {
	l := newShop(t)
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "spring", Paths: []string{offers}, Withdraw: true})
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	l.delete(offers)
	l.Start(l.Admin, "publish_example", l.Page(offers, "successor"))
	l.Advance(time.Hour)
	wantText(t, l.expect("spring", api.ReleaseDraft, 1).Problem, "would take down")
}

func TestAReleaseNeedsThePagesAboveAParentThatGoesAlong(t *testing.T) {
	l := newShop(t)
	l.Page(offers+"/sale", "parent")
	l.create("spring", l.Page(offers+"/sale/terms", "member"))
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	l.Start(l.Admin, "unpublish_example", offers)
	l.Advance(time.Hour)
	wantText(t, l.expect("spring", api.ReleaseDraft, 0).Problem, offers+" is no longer live")
}

func TestAMemberThatMovesAfterTheApprovalGoesLiveWhereItWasApproved(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page := l.draft("spring", 1)[0]
	l.approve(api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	servicetest.Call(l.Workspace, l.ann, api.MoveNode, api.MoveRequest{Path: page, To: "/content/moved"})
	l.Advance(time.Hour)
	if _, err := os.Stat(l.PublishDir + page + ".json"); err != nil {
		t.Error(err)
	}
}

func TestAReleaseThatAPluginActivatesIsFixedThoughAReviewFollows(t *testing.T) {
	launcher := sdk.Step("launch", "Activate the payload", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.Activate(job.Payload())
		return nil
	})
	l := newLaunch(t, servicetest.Options{Handlers: inprocess.Handlers(launcher)})
	page := l.draft("spring", 1)[0]
	l.submit(api.SubmitReleaseRequest{Name: "spring", At: "1h", Model: l.model(`[{participant: reviewers}, {process: launch}, {participant: reviewers}]`)})
	l.Complete(l.rita, "")
	l.Edit(l.ann, page, "jcr:title", "unapproved")
	servicetest.Call(l.Workspace, l.rita, api.ShowTask, api.TaskRequest{ID: l.Inbox(l.rita)[0].ID})
	l.Advance(time.Hour)
	wantEqual(t, l.liveTitle(page), "first")
}

func TestATaskSaysThatAReleasesModelEndsIt(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.draft("spring", 1)
	l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.model(`[{participant: reviewers}, {process: activate}, {wait: 1h}, {process: deactivate}]`)})
	if !servicetest.Call(l.Workspace, l.rita, api.ShowTask, api.TaskRequest{ID: l.Inbox(l.rita)[0].ID}).ThenWithdraws {
		t.Error("the task says nothing of the end")
	}
}

func TestOneMemberDecidesForTheStricterReview(t *testing.T) {
	for name, steps := range map[string]string{
		"both branches review": `{or: [{when: 'props.legal == "yes"', steps: [{participant: legal}]}, {default: true, steps: [{participant: reviewers}]}]}`,
		"after another review": `{participant: reviewers}, {or: [{when: 'props.legal != "yes"', steps: [{process: noop}]}, {default: true, steps: [{participant: legal}]}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			l := newLaunch(t, servicetest.Options{})
			lou := l.User("lou", "legal")
			l.Edit(l.ann, l.draft("spring", 2)[1], "legal", "yes")
			l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.model(`[` + steps + `, {process: activate}]`)})
			if len(l.Inbox(l.rita)) > 0 {
				l.Complete(l.rita, "")
			}
			l.expect("spring", api.ReleaseInReview, 0)
			l.Complete(lou, "")
		})
	}
}

func TestAnAuthorMovesNoEndThatAnEarlierReviewerHasApproved(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.draft("spring", 1)
	l.submit(api.SubmitReleaseRequest{Name: "spring", At: "1d", Until: "3d", Model: l.model(`[{participant: reviewers}, {id: marketing, participant: reviewers},
  {or: [{route: Approve, steps: [{process: activate}]}, {route: Reject, steps: [{participant: $initiator}, {goto: marketing}]}]}]`)})
	l.Complete(l.rita, "")
	l.Complete(l.rita, "Reject")
	wantText(t, l.trySubmit(api.SubmitReleaseRequest{Name: "spring", At: "2d", Until: "90d"}), "publish grant")
}

func TestMovingAReleasesEndLeavesItsModelsWait(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.draft("spring", 1)
	l.submit(api.SubmitReleaseRequest{Name: "spring", At: "10m", Model: l.model(`[{wait: 1h}, {process: activate}]`)})
	wantEqual(t, l.reschedule("", "9h"), "<nil>")
	l.Advance(10 * time.Minute)
	l.expect("spring", api.ReleaseScheduled, 0)
}

func TestAReleasesTaskShowsNothingOnceItsGrantHasGone(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.draft("spring", 1)
	l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.model(`[{participant: $initiator}, {participant: reviewers}, {process: activate}]`)})
	servicetest.Call(l.Workspace, l.Admin, api.RevokeGrant, api.Grant{Principal: "ann", Right: "write", Path: "/content"})
	if task := servicetest.Call(l.Workspace, l.ann, api.ShowTask, api.TaskRequest{ID: l.Inbox(l.ann)[0].ID}); !task.Withheld || len(task.Manifest) > 0 {
		t.Errorf("the task is %+v", task)
	}
}
