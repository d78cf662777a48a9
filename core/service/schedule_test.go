package service_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
)

func TestAScheduleLapsesBeforeANewerDecision(t *testing.T) {
	for model, want := range map[string]string{"publish_example": "Corrected", "unpublish_example": ""} {
		w := newNewsroom(t)
		id := w.schedule("scheduled_activation", page, time.Hour)
		w.Edit(w.author, page, content.TitleProp, "Corrected")
		w.runToEnd(model, page)
		w.Advance(time.Hour)
		w.wantLive(page, want)
		wantAt(t, w.Show(id), api.Aborted)
		wantText(t, w.Show(id).Reason, "has lapsed")
	}
}

func TestALapsedCampaignStillEndsAndRevivesNoAsset(t *testing.T) {
	campaign := ` [{participant: first}, ` + embargo + `, {process: activate, args: {assets: true}}, {wait: 1d}, {process: deactivate}]`
	for overtaken, want := range map[string]string{photo: "Draft", page: "Corrected"} {
		w := newNewsroom(t)
		w.illustrate()
		w.request(campaign)
		w.Complete(w.first, "")
		w.Edit(w.Admin, overtaken, content.TitleProp, "Corrected")
		w.runToEnd("publish_example", overtaken)
		w.Advance(time.Hour)
		w.wantLive(page, want)
		w.wantLive(overtaken, "Corrected")
		w.Advance(24 * time.Hour)
		w.wantLive(page, "")
	}
}

func TestANewScheduleReplacesTheOldOneOfItsKind(t *testing.T) {
	w := newNewsroom(t)
	first, takeDown := w.schedule("scheduled_activation", page, time.Hour), w.schedule("scheduled_deactivation", page, 5*time.Hour)
	w.schedule("scheduled_activation", page, 3*time.Hour)
	wantText(t, w.Show(first).Reason, "has replaced it")
	w.request(` [{wait: 9h}, {process: deactivate}]`) // its author may not put the take-down off
	w.Advance(2 * time.Hour)
	w.wantLive(page, "")
	w.Advance(time.Hour)
	w.wantLive(page, "Draft")
	w.Advance(2 * time.Hour)
	wantAt(t, w.Show(takeDown), api.Completed)
	w.wantLive(page, "")
}

func TestOverdueSchedulesEndAsTheLatestHasIt(t *testing.T) {
	w := newNewsroom(t)
	want := map[string]string{}
	for i := range 16 {
		path, models := w.Page(fmt.Sprint(page, i), "Sale"), []string{"scheduled_activation", "scheduled_deactivation"}
		if i%2 == 0 {
			slices.Reverse(models)
			want[path] = "Sale"
		}
		w.schedule(models[0], path, time.Hour)
		w.schedule(models[1], path, 2*time.Hour)
	}
	w.Advance(3 * time.Hour)
	for i := range 16 {
		w.wantLive(fmt.Sprint(page, i), want[fmt.Sprint(page, i)])
	}
}

func TestATakeDownBelongsToThePublicAddress(t *testing.T) {
	const home = "/content/site/home"
	move := func(w newsroom, from, to string) {
		servicetest.Call(w.Workspace, w.author, api.MoveNode, api.MoveRequest{Path: from, To: to})
	}
	remove := func(w newsroom) {
		servicetest.Call(w.Workspace, w.author, api.RemoveNode, api.RemoveRequest{Path: page})
	}
	for name, tamper := range map[string]func(w newsroom){
		"it is moved over another page": func(w newsroom) { move(w, home, home+"-old"); move(w, page, home) },
		"it is deleted":                 remove,
		"another page takes its place":  func(w newsroom) { remove(w); move(w, home, page) },
		"a successor is published":      func(w newsroom) { move(w, page, page+"-2"); w.runToEnd("publish_example", w.Page(page, "Successor")) },
		"it is published elsewhere":     func(w newsroom) { move(w, page, page+"-2"); w.runToEnd("publish_example", page+"-2") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			for _, path := range []string{page, w.Page(home, "Home"), w.Page(page+"/child", "Child")} {
				w.runToEnd("publish_example", path)
			}
			id := w.request(` [{participant: reviewers}, {wait: 1h}, {process: deactivate}]`).ID
			w.Complete(w.first, "")
			wantText(t, fmt.Sprint(w.terminate(w.author, id)), "publish grant")
			tamper(w)
			w.Advance(time.Hour)
			for path, title := range map[string]string{page: "", page + "-2": "", home: "Home", page + "/child": "Child"} {
				w.wantLive(path, title)
			}
		})
	}
}

func TestAPinnedPageGoesLiveWhereItWasCleared(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{participant: reviewers}, ` + embargo + `, {process: activate}]`)
	w.Complete(w.first, "")
	other := w.Page("/content/site/other", "Other")
	w.schedule("scheduled_activation", other, time.Hour)
	w.move(page, page+"-2")
	w.move(other, other+"-2")
	w.Advance(time.Hour)
	for path, title := range map[string]string{page: "Draft", page + "-2": "", other: "", other + "-2": "Other"} {
		w.wantLive(path, title)
	}
}

func TestOnTimeAndOffTimeCountFromThePublishedRevision(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	in := func(d time.Duration) string { return w.Clock.Now().Add(d).Format(time.RFC3339) }
	w.Edit(w.author, page, content.TitleProp, "Sale")
	w.Edit(w.author, page, "offTime", "next week")
	wantText(t, w.tryToPublish(page), `offTime "next week" is not a time`)
	w.Edit(w.author, page, "onTime", in(time.Hour))
	w.Edit(w.author, page, "offTime", in(2*time.Hour))
	w.Start(w.author, "request_for_activation", page)
	wantText(t, w.Complete(w.first, "Approve").Notice, "goes live at its onTime")
	w.Edit(w.author, page, "offTime", in(100*time.Hour))
	w.wantLive(page, "Draft")

	w.Restart()
	w.Advance(time.Hour)
	w.wantLive(page, "Sale")
	wantText(t, w.log(api.PublicationsRequest{At: "0s"}), "[author] [first]")
	w.Advance(time.Hour)
	w.wantLive(page, "")
}

func TestAPartDoesNotKeepAnOffTimeThatItsPageHasLost(t *testing.T) {
	w := newNewsroom(t)
	file := w.addFile(page+"/terms.txt", "Terms")
	for _, offTime := range []string{w.Clock.Now().Add(time.Hour).Format(time.RFC3339), ""} {
		w.Edit(w.author, page, "offTime", offTime)
		w.runToEnd("publish_example", page)
	}
	if w.Advance(time.Hour); !w.isPublished(file) {
		t.Error("the part was withdrawn")
	}
}

func TestAWithdrawalCallsOffAnOnTime(t *testing.T) {
	w := newNewsroom(t)
	w.Edit(w.author, page, "onTime", w.Clock.Now().Add(time.Hour).Format(time.RFC3339))
	w.runToEnd("publish_example", page)
	w.runToEnd("unpublish_example", page)
	w.Advance(time.Hour)
	w.wantLive(page, "")
}

func TestSuspendedTimeDoesNotCount(t *testing.T) {
	for _, steps := range []string{
		` [{participant: reviewers, timeout: [{after: 30m, notify: first}, {after: 1h, route: Approve}]}, {or: [{route: Approve, steps: [{process: activate}]}]}]`,
		` [{wait: 1h}, {process: activate}]`,
	} {
		w := newNewsroom(t)
		id := w.request(steps).ID
		for _, action := range []api.Action{api.ActionSuspend, api.ActionResume} {
			w.Advance(20 * time.Minute)
			servicetest.Call(w.Workspace, w.Admin, api.ControlInstances, api.ControlRequest{Action: action, IDs: []string{id}})
		}
		w.Advance(39 * time.Minute)
		w.wantLive(page, "")
		w.Advance(time.Minute)
		w.wantLive(page, "Draft")
	}
}
