package service_test

import (
	"fmt"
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

func TestAScheduledFileWaitsForWhatIsDecidedOnThePageAroundIt(t *testing.T) {
	for name, c := range map[string]struct {
		decide func(newsroom)
		live   string
	}{
		"in review": {func(newsroom) {}, ""},
		"refused":   {func(w newsroom) { w.Complete(w.first, "Reject") }, ""},
		"refused, and approved without being published": {func(w newsroom) {
			w.Complete(w.first, "Reject")
			w.request(` [{participant: reviewers}, {wait: 48h}, {process: activate}]`)
			w.show(w.first)
			w.Complete(w.first, "")
		}, "First"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			file := w.addPart("file")
			w.schedule("scheduled_activation", file, time.Hour)
			w.Advance(time.Minute)
			w.request(reviewThenPublish)
			c.decide(w)
			w.Advance(time.Hour)
			w.wantLive(file, c.live)
		})
	}
}

func TestAScheduledPageKeepsItsFileWhenALaterDraftIsRefused(t *testing.T) {
	w := newNewsroom(t)
	file := w.addPart("file")
	w.schedule("scheduled_activation", page, time.Hour)
	w.Advance(time.Minute)
	w.Edit(w.author, page, "text", "Later")
	w.request(reviewThenPublish)
	w.Complete(w.first, "Reject")
	w.Advance(time.Hour)
	w.wantLive(file, "First")
}

func TestOneReviewersApprovalLeavesAnothersRefusalOfAScheduledRevision(t *testing.T) {
	w := newNewsroom(t)
	w.schedule("scheduled_activation", page, time.Hour)
	w.Advance(time.Minute)
	decide := func(routes ...string) {
		const review = `{participant: %s}, {or: [{route: Approve, steps: [%s]}, {route: Reject}]}`
		w.request(" [" + fmt.Sprintf(review, "first", fmt.Sprintf(review, "second", "{process: activate}")) + "]")
		for i, route := range routes {
			reviewer := []api.Client{w.first, w.second}[i]
			w.show(reviewer)
			w.Complete(reviewer, route)
		}
	}
	decide("Approve", "Reject")
	decide("Reject")
	decide("Approve")
	w.Edit(w.author, page, "text", "Later")
	w.show(w.second)
	w.Complete(w.second, "Reject")
	w.Advance(time.Hour)
	w.wantLive(page, "")
}
