package service_test

import (
	"fmt"
	"testing"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
)

func TestAnAssetStaysBehindIfOnlyItsReferrerMayReadIt(t *testing.T) {
	w := newNewsroom(t)
	w.addFile(secret, "Plan")
	w.Edit(w.Admin, page, "image", secret)
	w.request(` [{process: activate, args: {assets: true}}]`)
	wantEqual(t, w.publicFiles(), "site/news.json")
}

func TestABranchIsChosenAgainThoughOnlyAContainerPublishes(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{or: [{when: 'props.kind == "legal"', steps: [{participant: second}]}, {default: true}]}, {participant: first}, {container: publish_example}]`)
	w.Edit(w.author, page, "kind", "legal")
	w.decide(w.first)
	w.wantLive(page, "")
}

func TestWhoeverMayFollowAMoveReadsItInTheHistory(t *testing.T) {
	w := newNewsroom(t)
	id := w.request(reviewThenPublish).ID
	w.move(page, "/content/merger")
	wantText(t, fmt.Sprint(w.Show(id).History), "from "+page)
}

func TestARollbackTakesDownAFileThatCameLater(t *testing.T) {
	w := newNewsroom(t)
	w.publishAs(page, "First")
	w.remove(page)
	file := w.addFile(w.Page(page, "Another")+"/price.txt", "10")
	w.runToEnd("publish_example", page)
	wantEqual(t, w.tryRollback(page, ""), "<nil>")
	w.wantLive(page, "First")
	if w.isPublished(file) {
		t.Error("the file of the page that was replaced is still live")
	}
}

func TestARollbackAtAnOldAddressIsOfThePageThatIsLiveThere(t *testing.T) {
	const later = page + "-2"
	w := newNewsroom(t)
	w.publishAs(page, "First")
	w.publishAs(w.move(page, later).Path, "Second")
	w.move(later, page+"-3")
	wantEqual(t, w.tryRollback(later, ""), "<nil>")
	w.wantLive(page, "First")
}

func TestTakingAReleaseBackTakesDownItsOwnMembersWhoeverUsesThem(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	other := l.Page("/content/other", "Other")
	servicetest.Call(l.Workspace, l.ann, api.AddNode, api.AddRequest{Path: photo, Type: content.AssetType})
	servicetest.Call(l.Workspace, l.ann, api.CreateRelease, api.ReleaseMembers{Name: "spring", Paths: []string{photo}})
	l.approve(api.SubmitReleaseRequest{Name: "spring"})
	l.Edit(l.ann, other, "image", photo)
	l.Start(l.Admin, "publish_example", other)
	servicetest.Call(l.Workspace, l.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: "spring"})
	l.expect("spring", api.ReleaseRolledBack, 1)
}

func TestAReleaseThatGoesLiveEndsTheRefusalsThatItHasAnswered(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	page := l.draft("spring", 1)[0]
	bob := l.User("bob")
	l.refuse(page)
	steps := `[{participant: bob}, {or: [{when: "false", steps: [{participant: reviewers}]}, {default: true}]}, {participant: bob, approval: false},
		{or: [{when: "false", steps: [{participant: reviewers}]}, {default: true}]}, {process: activate}]`
	l.submit(api.SubmitReleaseRequest{Name: "spring", Model: l.model(steps)})
	l.Complete(bob, "")
	l.Complete(bob, "")
	l.expect("spring", api.ReleaseLive, 1)
	wantEqual(t, errorOf(l.Workspace, l.Admin, api.Start, api.StartRequest{Model: "publish_example", Payload: page}), "<nil>")
}

func TestAMemberThatIsMovedIntoOnesPartStillNeedsAGrantWhereItWas(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.Grant("ann", access.Read, l.Page("/closed", "Closed"))
	servicetest.Call(l.Workspace, l.Admin, api.CreateRelease, api.ReleaseMembers{Name: "spring", Paths: []string{"/closed"}})
	servicetest.Call(l.Workspace, l.Admin, api.MoveNode, api.MoveRequest{Path: "/closed", To: "/content/open"})
	wantText(t, l.trySubmit(api.SubmitReleaseRequest{Name: "spring"}), "no write grant on /closed")
}
