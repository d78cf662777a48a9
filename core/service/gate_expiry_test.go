package service_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
)

func TestAStepThatRenewsOrEndsAPageSendsItBackToItsReviewer(t *testing.T) {
	for _, row := range []struct {
		draft, set time.Duration
		then       api.PublicAction
		live       string
	}{{-time.Hour, time.Hour, api.Publish, "New"}, {time.Hour, -time.Hour, api.Withdraw, ""}} {
		w := newNewsroom(t)
		w.publishAs(page, "Live")
		w.Edit(w.author, page, "jcr:title", "New")
		w.Edit(w.author, page, "offTime", w.timeIn(row.draft))
		w.request(fmt.Sprintf(` [{participant: first}, {process: set, args: {offTime: %q}}, {process: activate}]`, w.timeIn(row.set)))
		w.Complete(w.first, "")
		w.wantLive(page, "Live")

		wantEqual(t, string(w.show(w.first).Manifest[0].Action), string(row.then))
		w.Complete(w.first, "")
		w.wantLive(page, row.live)
	}
}

func TestApprovingAnExpiredPageLiftsNoRefusal(t *testing.T) {
	w := newNewsroom(t)
	w.publishAs(page, "Live")
	w.Edit(w.author, page, "jcr:title", "Refused")
	w.request(reviewThenPublish)
	w.Complete(w.second, "Reject")
	w.Edit(w.author, page, "offTime", w.timeIn(-time.Hour))
	w.request(reviewThenPublish)
	w.Complete(w.first, "Approve")
	w.wantLive(page, "")

	w.Edit(w.author, page, "offTime", w.timeIn(time.Hour))
	wantText(t, w.tryToPublish(page), "refused by second")
}

func TestAnOlderOnTimeBringsBackNoAssetOrPartThatANewerScheduleHasWithdrawn(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	w.runToEnd("publish_example", photo)
	file := w.addFile(page+"/price.txt", "10")
	w.runToEnd("publish_example", page)
	w.Edit(w.author, page, "onTime", w.timeIn(3*time.Hour))
	w.request(publishWithAssets)
	w.schedule("scheduled_deactivation", photo, time.Hour)
	w.schedule("scheduled_deactivation", file, time.Hour)
	w.Advance(time.Hour)
	w.Advance(2 * time.Hour)
	w.wantLive(page, "Draft")
	w.wantLive(photo, "")
	if w.isPublished(file) {
		t.Error("the file is live again")
	}
}
