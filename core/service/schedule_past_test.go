package service_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestATimeInThePastIsRefusedWhereverItIsTyped(t *testing.T) {
	w := newNewsroom(t)
	lastYear := data.Map{"at": data.Text("2026-03-02 09:00 UTC")}
	w.Sync(`{id: outer, steps: [{container: scheduled_activation}]}`)
	for _, model := range []string{"scheduled_activation", "scheduled_deactivation", "outer"} {
		wantText(t, w.tryStart(w.Admin, api.StartRequest{Model: model, Payload: page, Variables: lastYear}), "2026-03-02", "has passed")
	}
	plan := api.RunPlan{Model: "scheduled_activation", Variables: lastYear}
	wantText(t, errorOf(w.Workspace, w.Admin, api.StartRun, api.StartRunRequest{RunPlan: plan, Paths: []string{page}}), "has passed")

	asked := w.Start(w.Admin, "scheduled_activation", page).Waiting[0].Task
	outcomes := servicetest.Call(w.Workspace, w.Admin, api.CompleteTasks, api.CompleteRequest{Tasks: []api.Shown{{ID: asked}}, Fields: lastYear})
	wantText(t, outcomes[0].Error, "has passed")
	w.wantLive(page, "")

	w.schedule("scheduled_activation", page, -time.Minute)
	w.wantLive(page, "Draft")
}

func TestAReviewerIsToldThatTheTimeHasPassed(t *testing.T) {
	w := newNewsroom(t)
	w.schedule(w.Sync(`{id: m, inputs: [at], steps: [{participant: first}, {wait: {until: vars.at, pin: true}}, {process: activate}]}`), page, time.Hour)
	wantEqual(t, fmt.Sprint(w.show(w.first).Concerns), "[]")
	w.Advance(2 * time.Hour)
	wantText(t, fmt.Sprint(w.show(w.first).Concerns), string(api.ConcernLate), "2027-03-01 10:00")
	w.Complete(w.first, "")
	w.wantLive(page, "Draft")
}
