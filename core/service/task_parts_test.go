package service_test

import (
	"context"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

func TestManyDecisionsCommitInPartsAndARepeatDoesTheRest(t *testing.T) {
	const tasks = 100
	w := servicetest.New(t)
	reviewer, model := w.User("rita"), w.Sync(`{id: review, steps: [{participant: rita}]}`)
	w.StartMany(tasks, func(int) api.StartRequest { return api.StartRequest{Model: model} })
	var request api.CompleteRequest
	for _, task := range servicetest.Call(w, reviewer, api.Inbox, api.InboxRequest{Paging: api.Paging{Limit: tasks}}).Items {
		request.Tasks = append(request.Tasks, api.Shown{ID: task.ID})
	}
	repeating := api.ClientFunc(func(ctx context.Context, sent api.Request) error {
		sent.ID = "many"
		return reviewer.Do(ctx, sent)
	})

	ctx, giveUp := context.WithCancel(t.Context())
	stop := engine.Instances.Observe(w.DB, func([]storage.Change[flow.Instance]) { giveUp() })
	_, err := api.CompleteTasks.Call(ctx, repeating, request)
	stop()
	if left := len(w.Inbox(reviewer)); err == nil || left == 0 {
		t.Fatalf("giving up after the first commit gives %v, and leaves %d tasks", err, left)
	}

	outcomes := servicetest.Call(w, repeating, api.CompleteTasks, request)
	for i, outcome := range outcomes {
		if outcome.Task != request.Tasks[i].ID || outcome.Error != "" || outcome.Instance.State != api.Completed {
			t.Errorf("task %s has the outcome %+v", request.Tasks[i].ID, outcome)
		}
	}
	if len(outcomes) != tasks {
		t.Errorf("there are %d outcomes", len(outcomes))
	}
}
