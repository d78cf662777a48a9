package service_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/sdk"
)

func (w newsroom) remove(path string) {
	w.T.Helper()
	servicetest.Call(w.Workspace, w.author, api.RemoveNode, api.RemoveRequest{Path: path})
}

func TestAnEarlyStageDoesNotEndALaterReviewersRefusal(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: second}, {or: [{route: Approve, steps: [{process: activate}]}, {route: Reject}]}]`)
	w.Complete(w.second, "Reject")
	// The second review can be reached, and is not asked for.
	stages := w.Sync(`{id: stages, starters: [everyone], steps: [{participant: first}, {participant: author, approval: false},
		{or: [{when: "false", steps: [{participant: second}]}, {default: true}]}, {process: activate}]}`)

	halfway := w.Start(w.author, stages, page).ID
	w.Complete(w.first, "")
	if err := w.terminate(w.author, halfway); err != nil {
		t.Fatal(err)
	}
	wantText(t, w.tryToPublish(page), "refused by second")

	w.Start(w.author, stages, page)
	w.Complete(w.first, "")
	w.Complete(w.author, "")
	w.wantLive(page, "Draft")
	wantEqual(t, w.tryToPublish(page), "")
}

func TestARefusalOutlastsMovesAndRecreationsInAnyOrder(t *testing.T) {
	w := newNewsroom(t)
	w.request(reviewThenPublish)
	w.Complete(w.first, "Reject")
	path := page
	for range 2 {
		w.remove(path)
		w.Page(path, "Again")
		wantText(t, w.tryToPublish(path), "refused by first")
		path = w.move(path, path+"-2").Path
		wantText(t, w.tryToPublish(path), "refused by first")
	}
	wantEqual(t, w.tryToPublish(w.Page(page+"-2", "Another")), "")
	w.Start(w.author, "request_for_activation", path)
	w.show(w.second)
	w.Complete(w.second, "Approve")
	wantEqual(t, w.tryToPublish(path), "")
}

func TestAnApprovalRevivesNoAssetThatWasWithdrawnDuringTheReview(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	w.runToEnd("publish_example", photo)
	w.request(` [{participant: first}, {process: activate, args: {assets: true}}]`)
	w.runToEnd("unpublish_example", photo)
	wantText(t, fmt.Sprint(w.show(w.first).LeftOut), photo+" was withdrawn")
	wantAt(t, w.Complete(w.first, ""), api.Completed)
	if w.isPublished(photo) {
		t.Error("the photo is live again")
	}

	w.Advance(time.Minute)
	w.request(` [{participant: first}, {process: activate, args: {assets: true}}]`)
	if w.Complete(w.first, ""); !w.isPublished(photo) {
		t.Error("a later request does not take the photo along")
	}
}

func TestAWithdrawalAtAPagesNewPathCallsOffItsSchedule(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: reviewers}, ` + embargo + `, {process: activate}]`)
	w.Complete(w.first, "")
	w.runToEnd("unpublish_example", w.move(page, page+"-2").Path)
	w.Advance(time.Hour)
	w.wantLive(page, "")
}

func TestAnOnTimeEndsWithItsPageOrANewerOne(t *testing.T) {
	w := newNewsroom(t)
	publishIn := func(path string, wait time.Duration) {
		w.Edit(w.author, path, "onTime", w.Clock.Now().Add(wait).Format(time.RFC3339))
		w.runToEnd("publish_example", path)
	}
	deleted := w.Page("/content/site/deleted", "Deleted")
	publishIn(deleted, time.Hour)
	w.remove(deleted)
	publishIn(page, time.Hour)
	publishIn(w.move(page, page+"-2").Path, 2*time.Hour)
	w.Advance(time.Hour)
	for _, path := range []string{deleted, page, page + "-2"} {
		w.wantLive(path, "")
	}
	w.Advance(time.Hour)
	w.wantLive(page+"-2", "Draft")
}

func TestABranchThatContentChoseThroughAVariableIsChosenAgain(t *testing.T) {
	for kind, asked := range map[string]bool{"legal": true, "plain": false} {
		w := newNewsroom(t)
		w.request(` [{process: set-variables, args: {kind: "${props.kind}"}},
			{or: [{when: 'vars.kind == "legal"', steps: [{participant: second}]}, {default: true}]}, {participant: first}, {process: activate}]`)
		w.Edit(w.author, page, "kind", kind)
		if w.decide(w.first); asked {
			w.wantLive(page, "")
			w.Complete(w.second, "")
		}
		w.wantLive(page, "Draft")
	}
}

func TestTextTypedAfterAnApprovalIsReviewedBeforeAStepPublishesIt(t *testing.T) {
	w := newNewsroom(t)
	id := w.request(` [{id: review, participant: first}, {participant: $initiator, form: [{name: headline}]},
		{process: set, args: {"` + content.TitleProp + `": "${vars.headline}"}}, {process: activate}]`).ID
	round := func() {
		w.Complete(w.first, "")
		servicetest.Call(w.Workspace, w.author, api.CompleteTasks, api.CompleteRequest{
			Tasks: []api.Shown{{ID: w.Inbox(w.author)[0].ID}}, Fields: data.Map{"headline": data.Text("Unseen")},
		})
	}
	round()
	wantAt(t, w.Show(id), api.Running, "review")
	w.wantLive(page, "")
	round()
	w.wantLive(page, "Unseen")
}

func TestABranchThatAPluginPickedIsPickedAgain(t *testing.T) {
	w := newNewsroom(t, sdk.Step("scan", "Look for a claim", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		props, err := job.Props()
		job.Route(props[content.TitleProp].Text())
		return err
	}))
	w.request(` [{process: scan}, {or: [{route: Draft}, {route: Claim, steps: [{participant: second}]}]}, {participant: first}, {process: activate}]`)
	w.Edit(w.author, page, content.TitleProp, "Claim")
	w.decide(w.first)
	w.wantLive(page, "")
	w.Complete(w.second, "")
	w.wantLive(page, "Claim")
}

func TestWhoeverHasAStepWriteTheirValuesIsAnAuthor(t *testing.T) {
	w := newNewsroom(t)
	retitle := w.Sync(`{id: retitle, starters: [everyone], inputs: [title], steps: [{process: set, args: {"` + content.TitleProp + `": "${vars.title}"}}]}`)
	w.Grant("first", access.Write, page)
	wantEqual(t, w.tryStart(w.first, api.StartRequest{Model: retitle, Payload: page, Variables: data.Map{"title": data.Text("Mine")}}), "")
	w.request(reviewThenPublish)
	wantText(t, w.Decide(w.first, w.show(w.first).ID, "Approve").Error, "you wrote part of this change")
}

func TestAFileTakesItsPagesRefusalWithItWhenItLeaves(t *testing.T) {
	w := newNewsroom(t)
	leaves, stays := w.addFile(page+"/leaves.txt", "Refused"), w.addFile(page+"/stays.txt", "Refused")
	w.request(reviewThenPublish)
	w.Complete(w.first, "Reject")
	wantText(t, w.tryToPublish(w.move(leaves, "/content/site/left.txt").Path), "refused by first")

	renamed := w.move(stays, page+"/renamed.txt").Path
	w.request(reviewThenPublish)
	if w.Complete(w.first, "Approve"); !w.isPublished(renamed) {
		t.Error("a file that was only renamed stays behind when its page is approved")
	}
}
