package service_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/sdk"
)

func (w newsroom) timeIn(wait time.Duration) string {
	return w.Clock.Now().Add(wait).Format(time.RFC3339)
}

func TestAnOffTimeDoesNotCallOffTheRevisionThatSucceedsIt(t *testing.T) {
	for _, due := range []time.Duration{time.Hour, 2 * time.Hour} {
		w := newNewsroom(t)
		other := w.Page(page+"-2", "Draft")
		for _, path := range []string{page, other} {
			w.Edit(w.author, path, "offTime", w.timeIn(2*time.Hour))
			w.runToEnd("publish_example", path)
			w.Edit(w.author, path, "offTime", "")
			w.Edit(w.author, path, content.TitleProp, "Successor")
		}
		w.Edit(w.author, page, "onTime", w.timeIn(due))
		w.runToEnd("publish_example", page)
		// Being suspended makes it certain that the offTime comes first.
		control := api.ControlRequest{Action: api.ActionSuspend, IDs: []string{w.schedule("scheduled_activation", other, due)}}
		servicetest.Call(w.Workspace, w.Admin, api.ControlInstances, control)
		w.Advance(3 * time.Hour)
		control.Action = api.ActionResume
		servicetest.Call(w.Workspace, w.Admin, api.ControlInstances, control)
		w.Advance(time.Second)
		w.wantLive(page, "Successor")
		w.wantLive(other, "Successor")
	}
}

func TestAnOnTimeIsStoppedByARefusalOrAProtectionThatComesLater(t *testing.T) {
	for _, stop := range []func(w newsroom){
		func(w newsroom) { w.request(reviewThenPublish); w.Complete(w.first, "Reject") },
		func(w newsroom) {
			servicetest.Call(w.Workspace, w.Admin, api.Protect, api.Protection{Path: page, Models: []string{"request_for_activation"}})
		},
	} {
		w := newNewsroom(t)
		w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
		w.runToEnd("publish_example", page)
		w.Advance(time.Minute)
		stop(w)
		w.Advance(time.Hour)
		w.wantLive(page, "")
	}
}

func TestAScheduleLapsesWhenItsPageIsPublishedAtANewPath(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: first}, ` + embargo + `, {process: activate}]`)
	w.Complete(w.first, "")
	moved := w.move(page, page+"-2").Path
	w.runToEnd("publish_example", moved)
	w.Advance(time.Hour)
	w.wantLive(page, "")
	w.wantLive(moved, "Draft")
}

func TestAFileIsHeldWithThePageAroundIt(t *testing.T) {
	w := newNewsroom(t)
	file := w.addFile(page+"/price.txt", "10")
	w.request(reviewThenPublish)
	wantText(t, w.tryToPublish(file), "lies in "+page, "in review")
	w.Complete(w.first, "Reject")
	wantText(t, w.tryToPublish(file), "lies in "+page, "refused by first")
}

func TestOneOfTwoApprovalsEndsNoRefusal(t *testing.T) {
	w := newNewsroom(t)
	w.request(reviewThenPublish)
	w.Complete(w.first, "Reject")
	id := w.request(` [{participant: reviewers, approvals: 2}, {process: activate}]`).ID
	w.Complete(w.first, "")
	w.Must(w.terminate(w.author, id))
	wantText(t, w.tryToPublish(page), "refused by first")
}

func TestAProtectedAssetStaysBehind(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	servicetest.Call(w.Workspace, w.Admin, api.Protect, api.Protection{Path: photo, Models: []string{"request_for_activation"}})
	w.request(` [{participant: first}, {process: activate, args: {assets: true}}]`)
	wantText(t, fmt.Sprint(w.show(w.first).LeftOut), photo+" is protected")
	w.Complete(w.first, "")
	w.wantLive(page, "Draft")
	w.wantLive(photo, "")
}

func TestAnAssetThatNoTaskShowedDoesNotGoAlong(t *testing.T) {
	push := sdk.Step("push", "Publish the payload with its assets", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.ActivateWithAssets(job.Payload())
		return nil
	})
	const activate = `, {process: activate, args: {assets: true}}]`
	for name, c := range map[string]struct{ steps, live string }{
		"a plugin asks for it": {` [{participant: first}, {process: set, args: {image: "` + photo + `"}}, {process: push}]`, "Draft"},
		"a step refers to it":  {` [{participant: first}, {process: set, args: {image: "` + photo + `"}}` + activate, ""},
		"a form refers to it":  {` [{participant: first, form: [{name: image, save: payload}]}` + activate, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t, push)
			w.illustrate()
			w.Edit(w.author, page, "text", "No picture")
			w.Grant("first", access.Read, photo)
			if w.request(c.steps); strings.Contains(c.steps, "form") {
				w.fill(w.first, "image", photo)
			} else {
				w.Complete(w.first, "")
			}
			w.wantLive(page, c.live)
			w.wantLive(photo, "")
		})
	}
}

func TestTooManyReferencesAreRefused(t *testing.T) {
	w := newNewsroom(t)
	var html strings.Builder
	for i := range 1001 {
		asset := fmt.Sprintf("/content/dam/%d.png", i)
		servicetest.Call(w.Workspace, w.Admin, api.AddNode, api.AddRequest{Path: asset, Type: content.AssetType})
		fmt.Fprintf(&html, `<img src="%s">`, asset)
	}
	w.Edit(w.Admin, page, "text", html.String())
	model := w.Sync(`{id: m, steps: [{process: activate, args: {assets: true}}]}`)
	wantText(t, w.tryStart(w.Admin, api.StartRequest{Model: model, Payload: page}), "too many to take along")
}

func TestWhoeverHasLostAPageIsNotToldWhereItMoves(t *testing.T) {
	w := newNewsroom(t)
	id := w.Start(w.author, "request_for_activation", page).ID
	w.Complete(w.first, "Reject")
	w.move(w.move(page, "/content/merger").Path, "/content/merger-final")
	seen := fmt.Sprint(w.show(w.author), w.Inbox(w.author), w.Complete(w.author, ""),
		servicetest.Call(w.Workspace, w.author, api.ListDecisions, api.Paging{}))
	if wantText(t, seen, page); strings.Contains(seen, "merger") {
		t.Errorf("the author sees %s", seen)
	}
	wantEqual(t, w.show(w.first).Payload+" "+w.Show(id).Payload, "/content/merger-final /content/merger-final")
}
