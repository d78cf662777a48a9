package service_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

func init() {
	adminOnly(api.ListFailures.Spec, api.SaveTrail.Spec)
}

const oneReview = "{id: %s, steps: [{id: look, title: Look, participant: admin}]}"

func instancesWith(w *servicetest.Workspace, filter api.InstanceFilter) api.Page[api.Instance] {
	return servicetest.Call(w, w.Admin, api.ListInstances, api.ListInstancesRequest{InstanceFilter: filter, Paging: api.Paging{Count: true}})
}

func controlOne(w *servicetest.Workspace, action api.Action, id string) api.Instance {
	return servicetest.Call(w, w.Admin, api.ControlInstances, api.ControlRequest{Action: action, IDs: []string{id}}).Instances[0]
}

// damage changes a stored instance behind the engine's back.
func damage(w *servicetest.Workspace, id string, change func(*storage.Tx, flow.Instance)) {
	number, err := strconv.ParseUint(id, 10, 64)
	w.Must(err)
	w.Must(w.DB.Update(w.T.Context(), func(tx *storage.Tx) error {
		change(tx, *engine.Get(tx, number))
		return nil
	}))
}

func TestAnActionOnOneCauseLeavesTheOthers(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	w.Sync(`{id: gates, steps: [{id: first, process: require, args: 'props.a == "yes"'}, {id: second, process: require, args: 'props.b == "yes"'}]}`)
	for i := range 5 {
		page := w.Page(fmt.Sprint("/content/p", i), "Page")
		if i < 2 {
			w.Edit(w.Admin, page, "a", "yes")
		}
		w.Start(w.Admin, "gates", page)
	}
	groups := servicetest.Call(w, w.Admin, api.ListFailures, api.FailuresRequest{})
	if len(groups) != 2 || groups[0].Step != "first" || groups[0].Count != 3 || groups[1].Count != 2 {
		t.Fatalf("the groups are %+v", groups)
	}
	for cause, want := range map[string]int{groups[0].Cause: 3, groups[1].CauseID: 2, groups[0].Cause[:5]: 0} {
		if got := instancesWith(w, api.InstanceFilter{Cause: cause}).Total; got != want {
			t.Errorf("the cause %q selects %d instances, want %d", cause, got, want)
		}
	}
	servicetest.Call(w, w.Admin, api.ControlInstances, api.ControlRequest{Action: api.ActionTerminate, All: true, Filter: groups[0].Filter()})
	if left := servicetest.Call(w, w.Admin, api.ListFailures, api.FailuresRequest{Model: "gates"}); len(left) != 1 || left[0] != groups[1] {
		t.Errorf("the groups left are %+v", left)
	}
}

func TestLostWorkAndAMissingVersionAreStaleWithTheirReasons(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	page := w.Page("/content/p", "Page")
	idle := w.Start(w.Admin, w.Sync(fmt.Sprintf(oneReview, "kept")), page).ID
	orphan := w.Start(w.Admin, w.Sync(fmt.Sprintf(oneReview, "gone")), page).ID
	damage(w, idle, func(tx *storage.Tx, i flow.Instance) {
		i.Tokens = nil
		engine.Instances.Put(tx, &i)
		catalog.Delete(tx, "gone", 1)
	})
	w.Restart()
	w.Advance(0)

	stale := instancesWith(w, api.InstanceFilter{State: api.Stale}).Items
	if len(stale) != 2 || !strings.Contains(stale[0].Reason, "version 1 of its model is missing") || !strings.Contains(stale[1].Reason, "pending work is lost") {
		t.Fatalf("the stale instances are %+v", stale)
	}
	if !strings.HasPrefix(stale[0].Remedy, "sync the model gone") || !strings.HasPrefix(stale[1].Remedy, "restart") {
		t.Errorf("the remedies are %q and %q", stale[0].Remedy, stale[1].Remedy)
	}
	controlOne(w, api.ActionRestart, idle)
	controlOne(w, api.ActionTerminate, orphan)
	if done := w.Complete(w.Admin, ""); done.ID != idle || done.State != api.Completed {
		t.Errorf("the restarted instance is %+v", done)
	}
	servicetest.Call(w, w.Admin, api.PurgeInstances, api.PurgeRequest{OlderThan: "0s", Filter: api.InstanceFilter{State: api.Aborted}})

	for _, filter := range []api.InstanceFilter{{}, {Payload: page}, {Initiator: "admin"}} {
		if left := instancesWith(w, filter); left.Total != 1 || left.Items[0].ID != idle {
			t.Errorf("%+v still lists %+v", filter, left)
		}
	}
	status, report := servicetest.Call(w, w.Admin, api.GetStatus, api.None{}), servicetest.Call(w, w.Admin, api.GetReport, api.ReportRequest{})
	groups := servicetest.Call(w, w.Admin, api.ListFailures, api.FailuresRequest{})
	if status.Instances[api.Stale]+status.Instances[api.Aborted]+status.OpenTasks+len(groups) != 0 || report.Tasks.Open != 0 {
		t.Errorf("it is still counted in %+v, %+v or %+v", status, groups, report.Tasks)
	}
	if report.Throughput.Started != 2 {
		t.Errorf("the report has lost what was purged: %+v", report.Throughput)
	}
}

func TestAContainerWithoutItsChildIsStale(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	w.Sync(fmt.Sprintf(oneReview, "inner"))
	w.Sync("{id: outer, steps: [{id: sub, container: inner}]}")
	start := func() api.Instance { return w.Start(w.Admin, "outer", "https://example.com/page") }
	bereft, unaware, healthy := start(), start(), start()
	damage(w, bereft.Waiting[0].Child, func(tx *storage.Tx, i flow.Instance) { engine.Instances.Delete(tx, engine.Key(i.ID)) })
	damage(w, unaware.Waiting[0].Child, func(tx *storage.Tx, i flow.Instance) {
		i.State, i.Tokens = flow.Completed, nil
		engine.Instances.Put(tx, &i)
	})
	w.Advance(0)
	for id, want := range map[string]string{bereft.ID: "the child of step sub is gone", unaware.ID: "the child of step sub ended"} {
		if got := w.Show(id); got.State != api.Stale || !strings.Contains(got.Reason, want) {
			t.Errorf("instance %s is %s: %q, want %q", id, got.State, got.Reason, want)
		}
		if got := controlOne(w, api.ActionRestart, id); got.State != api.Running || got.Waiting[0].Child == "" {
			t.Errorf("after a restart it is %+v", got)
		}
	}
	if got := w.Show(healthy.ID).State; got != api.Running {
		t.Errorf("the healthy parent is %s", got)
	}
}
