package launcher_test

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestALaunchOpensNoSecondReviewAndCanBeRestartedAfterTheFirst(t *testing.T) {
	w := newSite(t)
	rita, lea := w.User("rita", "reviewers"), w.User("lea")
	w.launch("legal", launcher.Modified, `{participant: lea}, {process: activate}`)
	w.Start(w.Admin, "request_for_activation", news)
	w.Edit(w.Admin, news, "text", "first")
	w.Edit(w.Admin, news, "text", "second")
	refused := w.expect("legal", 1)[0]
	if refused.State != api.Stale || !strings.Contains(refused.Reason, "is in review in instance 1") {
		t.Fatalf("the launch is %s: %s", refused.State, refused.Reason)
	}
	restart := api.ControlRequest{Action: api.ActionRestart, IDs: []string{refused.ID}}
	if _, err := api.ControlInstances.Call(t.Context(), w.Admin, restart); err == nil {
		t.Fatal("a restart has opened a second review")
	}

	servicetest.Call(w.Workspace, rita, api.ShowTask, api.TaskRequest{ID: w.Inbox(rita)[0].ID})
	if first := w.Complete(rita, "Approve"); first.State != api.Completed {
		t.Fatalf("the first review is %s: %+v", first.State, first.Failure)
	}
	servicetest.Call(w.Workspace, w.Admin, api.ControlInstances, restart)
	if second := w.Complete(lea, ""); second.State != api.Completed {
		t.Errorf("the launcher's review is %s: %+v", second.State, second.Failure)
	}
}

func TestTheEditsOfAReviewedRequestLaunchNoOtherReview(t *testing.T) {
	w := newSite(t)
	rita := w.User("rita")
	w.launch("legal", launcher.Modified, `{participant: rita}, {process: activate}`)
	w.Start(w.Admin, w.Sync(`{id: stamped, steps: [{process: set, args: {asked: true}}, {participant: rita},
		{process: set, args: {approved: true}}, {process: activate}]}`), news)
	if request := w.Complete(rita, ""); request.State != api.Completed {
		t.Errorf("the request is %s: %+v", request.State, request.Failure)
	}
	w.expect("legal", 0)
}
