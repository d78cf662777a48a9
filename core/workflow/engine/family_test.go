package engine_test

import (
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestChildOfAStaleParentPublishesNothing(t *testing.T) {
	w := servicetest.New(t)
	w.Sync("id: later\nsteps: [{wait: 1h}, {process: activate}]")
	w.Start(w.Admin, w.Sync("id: m\nsteps: [{participant: admin}, {container: later}]"), w.Page(page, "Page"))
	child := w.Complete(w.Admin, "").Waiting[0].Child
	servicetest.Call(w, w.Admin, api.DeleteModel, api.DeleteModelRequest{ID: "m"})
	w.Edit(w.Admin, page, "jcr:title", "Never reviewed")
	w.Advance(time.Hour)
	want(t, "the child", w.Show(child).State, api.Suspended)
}

func TestModelsThatContainEachOtherFailAtOnce(t *testing.T) {
	w := servicetest.New(t)
	w.Sync("id: pong\nsteps: [{and: [{steps: [{container: ping}]}, {steps: [{container: ping}]}]}]")
	w.Start(w.Admin, w.Sync("id: ping\nsteps: [{container: pong}]"), url)
	instances := servicetest.Call(w, w.Admin, api.ListInstances, api.ListInstancesRequest{}).Items
	want(t, "instances", len(instances), 2)
	want(t, "failure", instances[0].Failure.Message, `the model "ping" cannot contain itself, even through other models`)
}
