package service_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/release"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/mail/sink"
	"github.com/wftui/wftui/storage"
)

func TestABigReleaseHasOneTimeInTheLog(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	pages := l.draft("big", 100)
	l.submit(api.SubmitReleaseRequest{Name: "big"})
	stop := release.Releases.Observe(l.DB, func([]storage.Change[release.Release]) { l.Clock.Advance(time.Millisecond) })
	defer stop()
	l.Complete(l.rita, "Approve")
	l.expect("big", api.ReleaseLive, len(pages))

	moments := map[int64]int{}
	l.Must(l.DB.View(func(r storage.Reader) error {
		for _, row := range live.RowsAfter(r, 0) {
			moments[row.Time.UnixMilli()]++
		}
		return nil
	}))
	if len(moments) != 1 {
		t.Errorf("the log has it going live in parts: %v", moments)
	}
}

func TestTheRequesterHearsThatABigReleaseIsLive(t *testing.T) {
	box := servicetest.NewMailbox(t, sink.Options{})
	l := newLaunch(t, servicetest.Options{Configure: box.Configure})
	l.Address("ann")
	l.draft("big", 50)
	l.submit(api.SubmitReleaseRequest{Name: "big", At: "2h"})
	l.Complete(l.rita, "Approve")
	for _, wanted := range []bool{false, true, false} {
		l.Advance(time.Hour)
		l.Advance(30 * time.Minute)
		if told := fmt.Sprint(box.Take()); strings.Contains(told, "The release big is live") != wanted {
			t.Errorf("at %s the requester was told %s", l.Clock.Now(), told)
		}
	}
}

func TestAnotherAuthorsParentPageGoesAlongOnlyAfterAReview(t *testing.T) {
	for name, steps := range map[string]string{
		"no review":        `[{process: activate}]`,
		"a skipped review": `[{or: [{when: 'props.legal == "yes"', steps: [{participant: reviewers}]}, {default: true, steps: []}]}, {process: activate}]`,
	} {
		t.Run(name, func(t *testing.T) {
			l := newLaunch(t, servicetest.Options{})
			bob := l.User("bob")
			parent, own := l.Page("/content/news", "a draft"), l.Page("/content/news/bob", "first")
			l.Grant("bob", access.Read, parent)
			l.Grant("bob", access.Write, own)
			l.Sync("id: m\nstarters: [everyone]\nsteps: " + steps)
			servicetest.Call(l.Workspace, bob, api.CreateRelease, api.ReleaseMembers{Name: "r", Paths: []string{own}})
			submitted, err := api.SubmitRelease.Call(t.Context(), bob, api.SubmitReleaseRequest{Name: "r", Model: "m"})
			if told := fmt.Sprint(err, submitted.Problem); !strings.Contains(told, "only after a review") {
				t.Fatalf("bob was told %q", told)
			}
			servicetest.Call(l.Workspace, bob, api.SubmitRelease, api.SubmitReleaseRequest{Name: "r"})
			l.expect("r", api.ReleaseInReview, 0)
			l.Complete(l.rita, "Approve")
			l.expect("r", api.ReleaseLive, 2)
		})
	}
}

func TestAnotherAuthorsAssetJoinsAnUnreviewedReleaseOnlyIfItsModelTakesAssets(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	bob, own := l.User("bob"), l.Page("/content/bob", "first")
	servicetest.Call(l.Workspace, l.Admin, api.AddNode, api.AddRequest{Path: "/content/dam/z", Type: "dam:Asset"})
	l.Grant("bob", access.Read, "/content/dam")
	l.Grant("bob", access.Write, own)
	l.Edit(bob, own, "image", "/content/dam/z")
	l.Sync("id: plain\nstarters: [everyone]\nsteps: [{process: activate}]")
	l.Sync("id: assets\nstarters: [everyone]\nsteps: [{process: activate, args: {assets: true}}]")
	servicetest.Call(l.Workspace, bob, api.CreateRelease, api.ReleaseMembers{Name: "r", Paths: []string{own}})
	if _, err := api.SubmitRelease.Call(t.Context(), bob, api.SubmitReleaseRequest{Name: "r", Model: "plain"}); fault.CodeOf(err) != fault.Denied {
		t.Fatalf("bob got %v", err)
	}
	servicetest.Call(l.Workspace, bob, api.SubmitRelease, api.SubmitReleaseRequest{Name: "r", Model: "assets"})
	l.expect("r", api.ReleaseLive, 2)
}

func TestAnAuthorCannotBringAnApprovedReleaseForward(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.draft("spring", 1)
	l.Sync("id: m\nstarters: [everyone]\nsteps: [{participant: reviewers}, {participant: $initiator, approval: false}, {process: activate}]")
	l.submit(api.SubmitReleaseRequest{Name: "spring", Model: "m", At: "9d"})
	l.Complete(l.rita, "")
	if _, err := api.SubmitRelease.Call(t.Context(), l.ann, api.SubmitReleaseRequest{Name: "spring", At: "now"}); fault.CodeOf(err) != fault.Denied {
		t.Errorf("an author without publish got %v", err)
	}
	l.submit(api.SubmitReleaseRequest{Name: "spring"})
	l.expect("spring", api.ReleaseScheduled, 0)
}

func TestAReleasesOwnerIsNotToldPathsThatTheyMayNotRead(t *testing.T) {
	l := newLaunch(t, servicetest.Options{})
	l.draft("spring", 1)
	closed := l.Page("/board/merger", "first")
	l.Grant("workflow-service", access.Publish, closed)
	servicetest.Call(l.Workspace, l.Admin, api.AddToRelease, api.ReleaseMembers{Name: "spring", Paths: []string{closed}})
	servicetest.Call(l.Workspace, l.Admin, api.SubmitRelease, api.SubmitReleaseRequest{Name: "spring", At: "1h"})
	l.Complete(l.rita, "Approve")
	l.Edit(l.Admin, closed, "jcr:title", "corrected")
	l.Start(l.Admin, "publish_example", closed)
	l.Advance(time.Hour)
	if problem := l.expect("spring", api.ReleaseDraft, 1).Problem; !strings.Contains(problem, closed) {
		t.Errorf("the problem is %q", problem)
	}
	shown := servicetest.Call(l.Workspace, l.ann, api.ShowRelease, api.ReleaseRequest{Name: "spring"})
	if told := fmt.Sprintf("%+v", shown); shown.Problem == "" || strings.Contains(told, "merger") {
		t.Errorf("the owner sees %s", told)
	}
}
