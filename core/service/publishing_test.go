package service_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
)

func (w newsroom) fillIn(client api.Client, field, value string) api.Outcome {
	request := api.CompleteRequest{Tasks: []api.Shown{{ID: w.Inbox(client)[0].ID}}, Fields: data.Map{field: data.Text(value)}}
	return servicetest.Call(w.Workspace, client, api.CompleteTasks, request)[0]
}

// live returns a published title, or "" for what is not published.
func (w newsroom) live(path string) string {
	node, _ := api.GetNode.Call(w.T.Context(), w.Admin, api.NodeRequest{Path: path + "/jcr:content", Published: true})
	return node.Properties[content.TitleProp].String()
}

func (w newsroom) wantLive(path, title string) {
	w.T.Helper()
	if got := w.live(path); got != title {
		w.T.Fatalf("%s is published as %q, want %q", path, got, title)
	}
}

// example has the author start one of the example models.
func (w newsroom) example(name string, variables data.Map) api.Instance {
	source, err := os.ReadFile("../../fixtures/examples/" + name + ".yaml")
	w.Must(err)
	servicetest.Call(w.Workspace, w.Admin, api.ChangeUser, api.ChangeUserRequest{Name: "author", Join: []string{"content-authors"}})
	return servicetest.Call(w.Workspace, w.author, api.Start, api.StartRequest{Model: w.Sync(string(source)), Payload: page, Variables: variables})
}

const photo, secret = "/content/dam/open/photo.png", "/content/dam/closed/plan.png"

// illustrate has the author refer to an asset that they may read, and to one that they may not.
func (w newsroom) illustrate() {
	for _, asset := range []string{photo, secret} {
		servicetest.Call(w.Workspace, w.Admin, api.AddNode, api.AddRequest{Path: asset, Type: content.AssetType})
		w.Edit(w.Admin, asset, content.TitleProp, "First")
	}
	w.Grant("author", access.Read, "/content/dam/open")
	w.Edit(w.author, page, "text", fmt.Sprintf(`<p><img src="%s"><img src="%s"></p>`, photo, secret))
}

func TestAScheduledActivationPublishesWhatWasScheduledOnceAfterDowntime(t *testing.T) {
	w := newNewsroom(t)
	id := w.Start(w.Admin, "scheduled_activation", page).ID
	for written, problem := range map[string]string{
		"2027-02-30 09:00 Europe/Berlin": "is not a time", "2027-03-02 09:00": "no time zone", "2027-03-02": "no time zone",
		"2027-03-28 02:30 Europe/Berlin": "does not exist", "2027-10-31 02:30 Europe/Berlin": "comes twice",
	} {
		wantText(t, w.fillIn(w.Admin, "at", written).FieldErrors["at"], problem)
	}
	waiting := w.fillIn(w.Admin, "at", "2027-03-02 09:00 Europe/Berlin").Instance.Waiting[0]
	wantText(t, waiting.Due.UTC().String(), "2027-03-02 08:00")
	w.Edit(w.author, page, content.TitleProp, "Later")
	w.wantLive(page, "")

	w.Clock.Advance(26 * time.Hour)
	w.Restart()
	w.Advance(0)
	wantAt(t, w.Show(id), api.Completed)
	wantText(t, fmt.Sprint(w.Show(id).History), "3h late")
	wantText(t, w.publishedFile(), "Draft")

	w.Start(w.Admin, "unpublish_example", page)
	w.Restart()
	w.Advance(time.Hour)
	w.wantLive(page, "")
}

func TestAnEditBeforeThePinVoidsTheApproval(t *testing.T) {
	w := newNewsroom(t)
	id := w.request(" [{id: review, participant: reviewers}, {wait: 1h}, {container: scheduled_activation}]").ID
	w.Complete(w.first, "")
	w.Edit(w.author, page, content.TitleProp, "Unseen")
	w.Advance(time.Hour)
	w.fillIn(w.author, "at", "2027-03-01T12:00Z")
	w.Edit(w.author, page, content.TitleProp, "Draft")
	w.Advance(3 * time.Hour)
	wantAt(t, w.Show(id), api.Running, "review")
	w.wantLive(page, "")
}

func TestAssetsGoAlongOnlyAsShownAndOnlyIfTheirReferrerMayReadThem(t *testing.T) {
	for _, byAdmin := range []bool{false, true} {
		w := newNewsroom(t)
		w.illustrate()
		starter := map[bool]api.Client{false: w.author, true: w.Admin}[byAdmin]
		w.Sync("id: child\nsteps: [{process: activate, args: {assets: true}}]")
		id := w.Start(starter, w.Sync("id: m\nstarters: [everyone]\nsteps: [{id: review, participant: reviewers}, {wait: 1h}, {container: child}]"), page).ID
		sees := func(path string) bool {
			_, err := api.GetNode.Call(t.Context(), w.first, api.NodeRequest{Path: path})
			return err == nil
		}
		if !sees(photo) || sees(secret) {
			t.Fatalf("the reviewer sees the photo: %t, the secret: %t", sees(photo), sees(secret))
		}
		w.Edit(w.Admin, photo, content.TitleProp, "Second")
		wantText(t, w.Decide(w.first, w.Inbox(w.first)[0].ID, "").Error, "photo.png", "Second")
		task := w.show(w.first)
		wantText(t, fmt.Sprint(task.Preview.Assets), string(api.AssetNew), secret+"  "+string(api.AssetWithheld))
		servicetest.Call(w.Workspace, w.first, api.CompleteTasks, api.CompleteRequest{Tasks: []api.Shown{{ID: task.ID, Revision: task.Revision}}})
		if sees(photo) {
			t.Error("the reviewer still sees the photo")
		}

		w.Edit(w.Admin, photo, content.TitleProp, "Third")
		w.Advance(time.Hour)
		wantAt(t, w.Show(id), api.Running, "review")
		w.wantLive(photo, "")
		w.Complete(w.first, "")
		w.Advance(time.Hour)
		w.wantLive(photo, "Third")
		w.wantLive(secret, "")
	}
}

func TestTheSignOffExample(t *testing.T) {
	w := newNewsroom(t)
	legal, marketing := w.User("counsel", "legal"), w.User("marketer", "marketing")
	wantAt(t, w.example("sign-off", nil), api.Running, "legal", "marketing")
	w.Complete(legal, "Approve")
	wantAt(t, w.Complete(marketing, "Reject"), api.Running, "revise")
	w.Complete(w.author, "")
	w.Complete(marketing, "Approve")
	w.wantLive(page, "")
	wantAt(t, w.Complete(legal, "Approve"), api.Completed)
	w.wantLive(page, "Draft")
}

func TestTheCampaignExample(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	marketing := w.User("marketer", "marketing")
	id := w.example("campaign", data.Map{"launch": data.Text("2027-03-01 12:00 UTC"), "end": data.Text("2027-03-02 12:00 Asia/Tokyo")}).ID
	wantAt(t, w.Complete(marketing, "Approve"), api.Running, "embargo")
	w.Edit(w.author, page, content.TitleProp, "Later")
	w.Edit(w.Admin, photo, content.TitleProp, "Later")
	w.Advance(3 * time.Hour)
	w.wantLive(page, "Draft")
	w.wantLive(photo, "First")
	w.Advance(24 * time.Hour)
	wantAt(t, w.Show(id), api.Completed)
	w.wantLive(page, "")
}

func TestTheDecommissionExample(t *testing.T) {
	w := newNewsroom(t)
	child := w.Page(page+"/child", "Child")
	w.Start(w.Admin, "publish_example", page)
	w.Start(w.Admin, "publish_example", child)
	w.example("decommission", data.Map{"reason": data.Text("Out of date")})
	wantAt(t, w.Complete(w.first, "Approve"), api.Running, "grace")
	w.wantLive(page, "")
	w.Advance(30 * 24 * time.Hour)
	wantAt(t, w.Complete(w.author, "Delete"), api.Completed)
	w.wantLive(child, "")
	if _, err := api.GetNode.Call(t.Context(), w.Admin, api.NodeRequest{Path: page}); err == nil {
		t.Error("the page is still there")
	}
}

func init() {
	probe(api.ExportXLIFF, outcomes{outsider: fault.NotFound, reviewer: fault.NotFound, admin: fault.Invalid}, api.NodeRequest{Path: hiddenPage})
}

func init() {
	adminOnly(api.Protect.Spec, api.Unprotect.Spec)
	probe(api.ListProtections, forAll, api.None{})
	probe(api.ListPublications, forAll, api.PublicationsRequest{Paging: counted})
	probe(api.ListPublications, forAll, api.PublicationsRequest{Path: hiddenPage, Paging: counted})
}
