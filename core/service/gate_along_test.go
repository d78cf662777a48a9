package service_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
)

// These tests are about the times of parts, and of what goes along.

const (
	publishWithAssets = ` [{process: activate, args: {assets: true}}]`
	reviewWithAssets  = ` [{id: review, participant: reviewers}, {process: activate, args: {assets: true}}]`
)

// addPart adds a part of the page that can have times of its own.
func (w newsroom) addPart(name string) string {
	path := page + "/" + name
	servicetest.Call(w.Workspace, w.Admin, api.AddNode, api.AddRequest{Path: path, Type: content.AssetType})
	w.Edit(w.Admin, path, content.TitleProp, "First")
	return path
}

func TestAnOffTimeSparesOnlyThePartsThatItsModelMayNotWithdraw(t *testing.T) {
	for _, in := range []time.Duration{time.Hour, -time.Hour} {
		w := newNewsroom(t)
		legal, own, refused := w.addPart("legal"), w.addPart("own"), w.addPart("refused")
		w.runToEnd("publish_example", page)
		w.protect(legal, "publish_example")
		w.protect(own, w.Sync("id: m\nstarters: [everyone]\nsteps:"+reviewThenPublish))
		w.Edit(w.author, refused, content.TitleProp, "Libel")
		w.Start(w.author, "request_for_activation", refused)
		w.Complete(w.first, "Reject")
		w.Edit(w.author, page, "offTime", w.timeIn(in))
		w.request(reviewThenPublish)
		if task := w.show(w.first); in < 0 {
			wantEqual(t, listed(task.Manifest), "withdraw "+page+" requested; withdraw "+own+" part; withdraw "+refused+" part")
			wantText(t, fmt.Sprint(task.LeftOut), legal+" is protected")
		}
		w.Complete(w.first, "Approve")
		w.Advance(time.Hour)
		for path, title := range map[string]string{page: "", legal: "First", own: "", refused: ""} {
			w.wantLive(path, title)
		}
	}
}

func TestAnAssetPastItsOffTimeNamesItsUsersAndFailsTheCheck(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	w.Edit(w.author, page, "text", `<img src="`+photo+`">`)
	w.request(publishWithAssets)
	user := w.Page(page+"-user", "User")
	w.Edit(w.Admin, user, "image", photo)
	w.runToEnd("publish_example", user)
	w.Edit(w.Admin, photo, "offTime", w.timeIn(-time.Hour))
	w.request(reviewWithAssets)
	task := w.show(w.first)
	wantText(t, listed(task.Manifest), "withdraw "+photo)
	wantText(t, fmt.Sprint(task.Manifest[1].UsedBy), user)
	wantText(t, fmt.Sprint(task.Checks), photo+" is ")
}

func TestAnAssetKeepsTheOffTimeThatTheCalendarHasGivenIt(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	w.Edit(w.Admin, photo, "offTime", w.timeIn(time.Hour))
	w.runToEnd("publish_example", photo)
	servicetest.Call(w.Workspace, w.Admin, api.CancelCalendarEntry, api.CalendarRequest{ID: "offTime:" + photo})
	w.Advance(2 * time.Hour)
	w.request(publishWithAssets)
	w.wantLive(photo, "First")
}

func TestAnOlderTimeGivesWayToANewerOneWhereverItsAssetWaits(t *testing.T) {
	embargoed := func(w newsroom, path, title string, in time.Duration) {
		w.Edit(w.Admin, path, content.TitleProp, title)
		w.Edit(w.Admin, path, "onTime", w.timeIn(in))
	}
	alone := func(w newsroom) { embargoed(w, photo, "Wrong", time.Hour); w.runToEnd("publish_example", photo) }
	withPage := func(w newsroom) {
		w.Edit(w.Admin, photo, content.TitleProp, "Wrong")
		w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
		w.request(publishWithAssets)
	}
	pinned := func(w newsroom) { w.schedule("scheduled_activation", photo, time.Hour) }
	laterAlone := func(w newsroom) { embargoed(w, photo, "Right", 3*time.Hour); w.runToEnd("publish_example", photo) }
	laterWithPage := func(w newsroom) {
		embargoed(w, photo, "Right", 3*time.Hour)
		w.Edit(w.author, page, "onTime", w.timeIn(3*time.Hour))
		w.request(publishWithAssets)
	}
	laterPinned := func(w newsroom) {
		embargoed(w, photo, "Right", 0)
		w.schedule("scheduled_activation", photo, 3*time.Hour)
	}
	for name, c := range map[string]struct{ older, newer func(newsroom) }{
		"alone, then with a page": {alone, laterWithPage}, "with a page, then alone": {withPage, laterAlone},
		"alone, then pinned": {alone, laterPinned}, "with a page, then pinned": {withPage, laterPinned},
		"pinned, then alone": {pinned, laterAlone}, "pinned, then with a page": {pinned, laterWithPage},
		"moved in the calendar": {
			func(w newsroom) {
				embargoed(w, photo, "Right", time.Hour)
				w.runToEnd("publish_example", photo)
				w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
				w.request(publishWithAssets)
			},
			func(w newsroom) {
				servicetest.Call(w.Workspace, w.Admin, api.MoveCalendarEntry, api.CalendarRequest{ID: "onTime:" + photo, At: "3h"})
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			w.illustrate()
			c.older(w)
			c.newer(w)
			w.Advance(time.Hour)
			w.wantLive(photo, "")
			w.Advance(2 * time.Hour)
			w.wantLive(photo, "Right")
		})
	}
}

func TestAnAssetThatTwoPagesShareGoesLiveWithTheFirst(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
	w.request(publishWithAssets)
	later := w.Page(page+"-later", "Later")
	w.Edit(w.Admin, later, "image", photo)
	w.Edit(w.Admin, later, "onTime", w.timeIn(2*time.Hour))
	w.Start(w.Admin, "m", later)
	w.Start(w.Admin, "request_for_activation", photo)
	if concerns := fmt.Sprint(w.show(w.first).Concerns); strings.Count(concerns, "goes live at its onTime") != 2 {
		t.Errorf("the asset's task names %s", concerns)
	}
	w.Must(w.terminate(w.Admin, w.Inbox(w.first)[0].Instance))
	w.Advance(time.Hour)
	w.wantLive(photo, "First")
}

func TestNoPartIsLiveAfterItsPageHasComeDown(t *testing.T) {
	ways := map[string]func(newsroom){
		"a withdrawal":              func(w newsroom) { w.runToEnd("unpublish_example", page) },
		"a withdrawal after a move": func(w newsroom) { w.runToEnd("unpublish_example", w.move(page, page+"-2").Path) },
		"its offTime":               func(w newsroom) { w.Advance(time.Hour) },
	}
	for name, takeDown := range ways {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			embargoed := w.addPart("embargoed")
			w.Edit(w.author, embargoed, "onTime", w.timeIn(2*time.Hour))
			w.Edit(w.author, page, "offTime", w.timeIn(time.Hour))
			w.runToEnd("publish_example", page)
			alone := w.addPart("alone")
			w.runToEnd("publish_example", alone)
			takeDown(w)
			w.Advance(2 * time.Hour)
			wantEqual(t, w.publicFiles(), "")
		})
	}
}

func TestAWithdrawalShowsAndCallsOffTheSchedulesOfItsPartsUnlessTheyAreProtected(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	part := w.addPart("later")
	w.schedule("scheduled_activation", part, time.Hour)
	w.protect(part, "scheduled_activation")
	wantText(t, w.tryStart(w.Admin, api.StartRequest{Model: "unpublish_example", Payload: page}), part+" is protected")
	servicetest.Call(w.Workspace, w.Admin, api.Unprotect, api.UnprotectRequest{Path: part})
	w.request(` [{participant: reviewers}, {process: deactivate}]`)
	wantText(t, listed(w.show(w.first).Manifest), "withdraw "+part+" part")
	w.Complete(w.first, "")
	w.Advance(time.Hour)
	w.wantLive(part, "")
}

func TestAnApprovalDoesNotCoverTheLossOfAnAsset(t *testing.T) {
	for name, lose := range map[string]func(newsroom){
		"deleted": func(w newsroom) {
			servicetest.Call(w.Workspace, w.Admin, api.RemoveNode, api.RemoveRequest{Path: photo})
		},
		"moved": func(w newsroom) { w.move(photo, photo+"-2") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			w.illustrate()
			w.request(reviewWithAssets)
			task := w.show(w.first).ID
			lose(w)
			wantText(t, w.Decide(w.first, task, "").Error, "no longer at the revision", photo)
			w.show(w.first)
			w.Complete(w.first, "")
			w.wantLive(page, "Draft")
		})
	}
}
