package service_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/sdk"
)

const embargo = `{wait: {until: 'now() + duration("1h")', pin: true}}`

// decide completes a client's oldest task on the payload as it is now.
func (w newsroom) decide(client api.Client) api.Outcome {
	task := w.Inbox(client)[0]
	return servicetest.Call(w.Workspace, client, api.CompleteTasks, api.CompleteRequest{Tasks: []api.Shown{{ID: task.ID, Revision: task.Revision}}})[0]
}

func TestFourEyesHoldAcrossContainers(t *testing.T) {
	for _, steps := range []string{
		` [{participant: reviewers}, {container: strict}]`,
		` [{container: plain}, {container: strict}]`,
		` [{and: [{steps: [{container: lingering}]}, {steps: [{wait: 1m}, {participant: reviewers, four_eyes: true}]}]}]`,
	} {
		w := newNewsroom(t)
		w.Sync(`{id: plain, steps: [{participant: reviewers}]}`)
		w.Sync(`{id: lingering, steps: [{participant: reviewers}, {wait: 1d}]}`)
		w.Sync(`{id: strict, steps: [{participant: reviewers, four_eyes: true}]}`)
		w.request(steps)
		w.decide(w.first)
		w.Advance(time.Minute)
		wantText(t, w.decide(w.first).Error, "four eyes")
		if refusal := w.decide(w.second).Error; refusal != "" {
			t.Error(refusal)
		}
	}
}

func TestAChildsPinHoldsForItsParent(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: embargo, steps: [` + embargo + `]}`)
	w.request(` [{container: embargo}, {process: activate}]`)
	w.Edit(w.author, page, content.TitleProp, "Later")
	w.Advance(time.Hour)
	w.wantLive(page, "Draft")
}

func TestAChildsApprovalOvertakesItsParentsPin(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: final, steps: [{participant: second}, {process: activate}]}`)
	w.request(` [{participant: first}, ` + embargo + `, {container: final}]`)
	w.decide(w.first)
	w.Edit(w.author, page, content.TitleProp, "Later")
	w.Advance(time.Hour)
	w.decide(w.second)
	w.wantLive(page, "")

	w.decide(w.first)
	w.Advance(time.Hour)
	w.decide(w.second)
	w.wantLive(page, "Later")
}

func TestAnApprovalSurvivesTheStepsOfASiblingContainer(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: early, steps: [{participant: first}]}`)
	w.Sync(`{id: stamping, steps: [{participant: second}, {process: set, args: {stamped: "yes"}}]}`)
	w.Sync(`{id: lingering, steps: [{container: early}, {wait: 1h}]}`)
	w.request(` [{and: [{steps: [{container: lingering}]}, {steps: [{container: stamping}]}]}, {process: activate}]`)
	w.decide(w.first)
	w.decide(w.second)
	w.Advance(time.Hour)
	w.wantLive(page, "Draft")
}

func (w newsroom) restart(id string) {
	servicetest.Call(w.Workspace, w.Admin, api.ControlInstances, api.ControlRequest{Action: api.ActionRestart, IDs: []string{id}})
}

func TestARestartPublishesTheRevisionThatWasScheduled(t *testing.T) {
	var outage atomic.Bool
	outage.Store(true)
	w := newNewsroom(t, sdk.Step("announce", "Tell another system", func(context.Context, *sdk.Job, sdk.NoArgs) error {
		if outage.Load() {
			return sdk.Permanent(errors.New("it is down"))
		}
		return nil
	}))
	id := w.request(` [` + embargo + `, {process: announce}, {process: activate}]`).ID
	w.Advance(time.Hour)
	w.Edit(w.author, page, content.TitleProp, "Later")
	outage.Store(false)
	w.restart(id)
	w.Advance(time.Hour)
	w.wantLive(page, "Draft")
}

func TestARestartForgetsWhatApproversAnswered(t *testing.T) {
	w := newNewsroom(t)
	id := w.request(`
  - {goto: publish, when: vars.ok == true}
  - {id: review, participant: reviewers, form: [{name: ok, type: boolean}]}
  - {process: require, args: "false"}
  - {id: publish, process: activate}`).ID
	w.fillIn(w.first, "ok", "yes")
	w.restart(id)
	wantAt(t, w.Show(id), api.Running, "review")
}

func TestMigrationNamesATaskThatBecomesAnApprovalAfterItWasDone(t *testing.T) {
	w := newNewsroom(t)
	id := w.request(` [{id: legal, participant: first, approval: false}, {id: final, participant: second}]`).ID
	w.decide(w.first)
	w.Sync(`{id: m, steps: [{id: legal, participant: first}, {id: final, participant: second, approval: false}]}`)
	preview := servicetest.Call(w.Workspace, w.Admin, api.MigrateInstances, api.MigrateRequest{IDs: []string{id}, DryRun: true})
	wantText(t, fmt.Sprint(preview), `"legal" lies behind`)
}
