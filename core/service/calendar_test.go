package service_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestTheCalendarMovesAndCancelsTheOffTimeOfAPageThatIsNotLiveYet(t *testing.T) {
	w := newNewsroom(t)
	lasting := w.Page(page+"-lasting", "Lasting")
	for _, path := range []string{page, lasting} {
		w.Edit(w.author, path, "onTime", w.timeIn(time.Hour))
		w.Edit(w.author, path, "offTime", w.timeIn(2*time.Hour))
		w.runToEnd("publish_example", path)
	}
	servicetest.Call(w.Workspace, w.Admin, api.MoveCalendarEntry, api.CalendarRequest{ID: "offTime:" + page, At: "3h"})
	servicetest.Call(w.Workspace, w.Admin, api.CancelCalendarEntry, api.CalendarRequest{ID: "offTime:" + lasting})
	w.Advance(time.Hour)
	w.Advance(time.Hour)
	w.wantLive(page, "Draft")
	w.Advance(time.Hour)
	w.wantLive(page, "")
	w.wantLive(lasting, "Lasting")
}

func TestAMistypedYearMovesNothingInTheCalendar(t *testing.T) {
	w := newNewsroom(t)
	w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
	w.runToEnd("publish_example", page)
	lastYear := w.timeIn(-365 * 24 * time.Hour)
	wantText(t, errorOf(w.Workspace, w.Admin, api.MoveCalendarEntry, api.CalendarRequest{ID: "onTime:" + page, At: lastYear}), "has passed")
	w.Advance(time.Minute)
	w.wantLive(page, "")
}

func TestAReviewerIsToldThatAnOffTimeKeepsAPageFromGoingLive(t *testing.T) {
	const warning = "comes down instead of going live"
	w := newNewsroom(t)
	w.Edit(w.author, page, "offTime", w.timeIn(-time.Hour))
	w.Start(w.author, "request_for_activation", page)
	wantText(t, fmt.Sprint(w.show(w.first).Concerns), warning)

	w.Edit(w.author, page, "offTime", w.timeIn(time.Hour))
	wantEqual(t, fmt.Sprint(w.show(w.first).Concerns), "[]")

	w.Edit(w.author, page, "onTime", w.timeIn(2*time.Hour))
	wantText(t, fmt.Sprint(w.show(w.first).Concerns), warning)
	wantText(t, w.Complete(w.first, "Approve").Notice, "will not go live")
	w.Advance(2 * time.Hour)
	w.wantLive(page, "")
}

func TestTheCalendarSaysThatAScheduleHasFailed(t *testing.T) {
	w := newNewsroom(t)
	w.schedule("scheduled_activation", page, time.Hour)
	w.protect(page, "request_for_activation")
	w.Advance(time.Hour)
	wantText(t, fmt.Sprint(servicetest.Call(w.Workspace, w.Admin, api.ListCalendar, api.None{})), "has failed; scheduled_activation")
}
