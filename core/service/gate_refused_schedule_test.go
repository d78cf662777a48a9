package service_test

import (
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestARefusedRevisionStaysBackFromItsScheduleWhateverIsDecidedOnLaterDrafts(t *testing.T) {
	decide := func(w newsroom, route string) {
		w.Advance(time.Minute)
		w.request(reviewThenPublish)
		w.Complete(w.first, route)
	}
	submit := func(w newsroom, name string, in time.Duration) {
		servicetest.Call(w.Workspace, w.Admin, api.CreateRelease, api.ReleaseMembers{Name: name, Paths: []string{page}})
		servicetest.Call(w.Workspace, w.Admin, api.SubmitRelease, api.SubmitReleaseRequest{Name: name, Model: w.Sync("id: review\nsteps:" + reviewThenPublish), At: w.timeIn(in)})
		w.show(w.first)
		w.Complete(w.first, "Approve")
	}
	for kind, schedule := range map[string]func(newsroom){
		"an onTime": func(w newsroom) {
			w.Edit(w.author, page, "onTime", w.timeIn(time.Hour))
			decide(w, "Approve")
		},
		"a pin":     func(w newsroom) { w.schedule("scheduled_activation", page, time.Hour) },
		"a release": func(w newsroom) { submit(w, "first", time.Hour) },
	} {
		for outcome, later := range map[string]func(newsroom){
			"refused":  func(w newsroom) { decide(w, "Reject") },
			"approved": func(w newsroom) { submit(w, "second", 48*time.Hour) },
		} {
			t.Run(kind+", then a draft is "+outcome, func(t *testing.T) {
				w := newNewsroom(t)
				schedule(w)
				decide(w, "Reject")
				w.Edit(w.author, page, "text", "Corrected")
				later(w)
				w.Advance(time.Hour)
				w.wantLive(page, "")
			})
		}
	}
}
