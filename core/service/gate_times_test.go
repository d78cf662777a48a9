package service_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/mail/sink"
	"github.com/wftui/wftui/storage"
)

// errorOf returns why an operation is refused, or "<nil>".
func errorOf[Params, Result any](w *servicetest.Workspace, client api.Client, op api.Op[Params, Result], params Params) string {
	_, err := op.Call(w.T.Context(), client, params)
	return fmt.Sprint(err)
}

// atGate has something use the gate directly, as a timer does.
func atGate(w *servicetest.Workspace, use func(gate.Gate) error) error {
	return w.DB.Update(w.T.Context(), func(tx *storage.Tx) error { return use(gate.Gate{Tx: tx, Now: w.Clock.Now()}) })
}

func newsroomWithMail(t *testing.T) (newsroom, *servicetest.Mailbox) {
	box := servicetest.NewMailbox(t, sink.Options{})
	w := servicetest.NewWith(t, servicetest.Options{Configure: box.Configure})
	room := newsroom{w, w.User("author"), w.User("first", "reviewers"), w.User("second", "reviewers")}
	w.Grant("author", access.Write, "/content/site")
	w.Address("author")
	w.Page(page, "Draft")
	return room, box
}

func TestTimesCountOnThePageItself(t *testing.T) {
	w := newNewsroom(t)
	times := content.Properties{"onTime": content.String(w.timeIn(time.Hour)), "offTime": content.String(w.timeIn(2 * time.Hour))}
	w.Must(w.DB.Update(t.Context(), func(tx *storage.Tx) error {
		return repository.Writer{Tx: tx, By: "author", Time: w.Clock.Now()}.Apply(content.Edit{Op: content.OpSet, Path: page, Props: times})
	}))
	w.runToEnd("publish_example", page)
	w.wantLive(page, "")
	w.Advance(time.Hour)
	w.wantLive(page, "Draft")
	w.Advance(time.Hour)
	w.wantLive(page, "")
}

// A timer is picked outside the commit loop, so its time can be moved or called off before it fires.
func TestATimerThatIsNoLongerDueChangesNothing(t *testing.T) {
	w := newNewsroom(t)
	ending, lasting, absent := w.Page(page+"-ending", "Ending"), w.Page(page+"-lasting", "Lasting"), page+"-absent"
	w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
	w.Edit(w.author, ending, "offTime", w.timeIn(time.Hour))
	for _, path := range []string{page, ending, lasting} {
		w.runToEnd("publish_example", path)
	}
	w.Advance(time.Minute)
	review := w.request(reviewThenPublish).ID // which would call the publication off, if its time had come
	for _, path := range []string{page, ending, lasting, absent} {
		w.Must(atGate(w.Workspace, func(g gate.Gate) error {
			_, obstacle := g.Release(path)
			return errors.Join(obstacle, g.Expire(path))
		}))
	}
	w.wantLive(page, "")
	w.wantLive(ending, "Ending")
	w.wantLive(lasting, "Lasting")
	w.Must(w.terminate(w.author, review))
	wantEqual(t, errorOf(w.Workspace, w.Admin, api.MoveCalendarEntry, api.CalendarRequest{ID: "onTime:" + page, At: "30m"}), "<nil>")
	w.Advance(30 * time.Minute)
	w.wantLive(page, "Draft")
}

func TestTheOwnerOfAScheduleHearsThatItIsCalledOff(t *testing.T) {
	const later = ` [{wait: {until: 'now() + duration("1h")', pin: true}}, {process: activate}]`
	for name, c := range map[string]struct {
		steps, why string
		meanwhile  func(newsroom)
	}{
		"it lapses":      {later, "withdrawn by a newer decision", func(w newsroom) { w.runToEnd("unpublish_example", page) }},
		"it is replaced": {later, "a newer schedule by admin", func(w newsroom) { w.schedule("scheduled_activation", page, 9*time.Hour) }},
		"its onTime is overtaken": {
			` [{process: set, args: {onTime: "2027-03-01T10:00:00Z"}}, {process: activate}]`, "has been deleted", func(w newsroom) { w.remove(page) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, box := newsroomWithMail(t)
			w.request(c.steps)
			c.meanwhile(w)
			w.Advance(time.Hour)
			w.Advance(time.Minute)
			w.wantLive(page, "")
			wantText(t, fmt.Sprint(box.Take()["author@example.com"]), "Called off: "+page, c.why)
		})
	}
}

func TestTheCalendarCallsOffAnOnTimeAndKnowsNoOtherTimes(t *testing.T) {
	w := newNewsroom(t)
	lasting := w.Page(page+"-lasting", "Lasting")
	w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
	w.runToEnd("publish_example", page)
	w.runToEnd("publish_example", lasting)
	for id, want := range map[string]string{
		"onTime:" + lasting: "nothing waits", "offTime:" + lasting: "nothing with an offTime", "offTime:" + page: "nothing with an offTime",
		"other:" + lasting: "has no entry", "schedule:1": "has no entry",
	} {
		wantText(t, errorOf(w.Workspace, w.Admin, api.MoveCalendarEntry, api.CalendarRequest{ID: id, At: "1m"}), want)
	}
	wantText(t, errorOf(w.Workspace, w.first, api.CancelCalendarEntry, api.CalendarRequest{ID: "onTime:" + page}), "has no entry")
	servicetest.Call(w.Workspace, w.Admin, api.CancelCalendarEntry, api.CalendarRequest{ID: "onTime:" + page})
	wantEqual(t, fmt.Sprint(servicetest.Call(w.Workspace, w.Admin, api.ListCalendar, api.None{})), "[]")
	w.Advance(time.Hour)
	w.wantLive(page, "")
	wantEqual(t, w.request(reviewThenPublish).Notice, "")
}

func TestAnAuthorCancelsTheirOwnPublicationInTheCalendarAndNoTakeDown(t *testing.T) {
	for process, want := range map[string]string{"activate": "<nil>", "deactivate": "no publish grant"} {
		w := newNewsroom(t)
		id := w.request(` [{wait: 1h}, {process: ` + process + `}]`).ID
		wantText(t, errorOf(w.Workspace, w.author, api.CancelCalendarEntry, api.CalendarRequest{ID: "schedule:" + id}), want)
		if process == "activate" {
			wantAt(t, w.Show(id), api.Aborted)
		}
	}
}

func TestAnAssetWaitsForItsOwnOnTime(t *testing.T) {
	w := newNewsroom(t)
	w.illustrate()
	w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
	w.Edit(w.Admin, photo, "onTime", w.timeIn(2*time.Hour))
	w.request(` [{process: activate, args: {assets: true}}]`)
	w.Advance(time.Hour)
	w.wantLive(page, "Draft")
	w.wantLive(photo, "")
	w.Advance(time.Hour)
	w.wantLive(photo, "First")
}

func TestAScheduleWhosePinIsGonePublishesNothing(t *testing.T) {
	w := newNewsroom(t)
	id := w.schedule("scheduled_activation", page, time.Hour)
	w.Must(atGate(w.Workspace, func(g gate.Gate) error {
		gate.KeysOfRequests(g.Tx, []uint64{1}).Delete(g.Tx)
		return nil
	}))
	w.Advance(time.Hour)
	wantText(t, fmt.Sprint(w.Show(id).Failure), "which was scheduled, is gone")
	w.wantLive(page, "")
}

func TestAnErasedRevisionIsNeitherPublishedNorBroughtBack(t *testing.T) {
	w := newNewsroom(t)
	var drawn *manifest.Manifest
	w.Must(atGate(w.Workspace, func(g gate.Gate) (err error) {
		drawn, err = gate.Draw(g.Tx, gate.Spec{Publish: []string{page}})
		return err
	}))
	w.runToEnd("publish_example", page)
	w.runToEnd("unpublish_example", page)
	w.remove(page)
	servicetest.Call(w.Workspace, w.Admin, api.EraseContent, api.EraseRequest{Path: page})

	wantText(t, fmt.Sprint(atGate(w.Workspace, func(g gate.Gate) error {
		_, err := g.Pass(gate.Application{Manifest: drawn, User: access.Identify(g.Tx, access.Admin)})
		return err
	})), "has been erased")
	wantText(t, errorOf(w.Workspace, w.Admin, api.Rollback, api.RollbackRequest{Path: page}), "no longer kept")
}

func TestAnAuthorsMoveTakesNoScheduleAlong(t *testing.T) {
	w := newNewsroom(t)
	w.schedule("scheduled_activation", page, time.Hour)
	servicetest.Call(w.Workspace, w.author, api.MoveNode, api.MoveRequest{Path: page, To: page + "-home"})
	w.Advance(time.Hour)
	w.wantLive(page, "Draft")
	w.wantLive(page+"-home", "")
}

func TestAnAuthorsLaterTakeDownPutsNoEarlierOneOff(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	w.schedule("scheduled_deactivation", page, time.Hour)
	w.request(` [{wait: 30d}, {process: deactivate}]`)
	w.Advance(time.Hour)
	w.wantLive(page, "")
}

func TestReviewersHearOfAnEditAsTheWaitBegins(t *testing.T) {
	w := newNewsroom(t)
	id := w.request(` [{id: review, participant: first}, {participant: $initiator}, ` + embargo + `, {process: activate}]`).ID
	w.Complete(w.first, "")
	w.Edit(w.author, page, content.TitleProp, "Later")
	w.Complete(w.author, "")
	wantAt(t, w.Show(id), api.Running, "review")
}

func TestAChildsTaskThatApprovesNothingLeavesThePin(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: confirm, steps: [{participant: $initiator}, {process: activate}]}`)
	w.request(` [{participant: first}, ` + embargo + `, {container: confirm}]`)
	w.Complete(w.first, "")
	w.Edit(w.author, page, content.TitleProp, "Later")
	w.Advance(time.Hour)
	w.Complete(w.author, "") // which approves nothing, and so leaves the pin
	w.wantLive(page, "Draft")
}

func TestAnOnTimeThatIsKeptSendsNoCallOff(t *testing.T) {
	w, box := newsroomWithMail(t)
	w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
	w.request(` [{process: activate}]`)
	w.Advance(time.Hour)
	w.Advance(time.Minute)
	if told := fmt.Sprint(box.Take()); strings.Contains(told, "Called off") {
		t.Errorf("the author was told %s", told)
	}
}

func TestAPinWithoutAWaitAheadIsStillASchedule(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{wait: {until: 'now()', pin: true}}, {participant: $initiator}, {process: activate}]`)
	w.Edit(w.author, page, content.TitleProp, "Correction")
	w.runToEnd("publish_example", page)
	w.Complete(w.author, "")
	w.wantLive(page, "Correction")
}

func TestASecondWaitMovesTheScheduleThatTheCalendarShows(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{wait: 1h}, {wait: 2h}, {process: activate}]`)
	w.Advance(time.Hour)
	wantEqual(t, servicetest.Call(w.Workspace, w.Admin, api.ListCalendar, api.None{})[0].Time.Format(time.RFC3339), w.timeIn(2*time.Hour))
}
