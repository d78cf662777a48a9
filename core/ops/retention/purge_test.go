package retention_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail/sink"
	"github.com/wftui/wftui/storage"
)

const (
	passing = "{id: passing, steps: [{process: noop}]}"
	failing = "{id: failing, steps: [{process: require, args: 'false'}]}"
)

func startRun(w *servicetest.Workspace, model, runner string, payloads int) {
	request := api.StartRunRequest{RunPlan: api.RunPlan{Model: w.Sync(model), Runner: runner}}
	for i := range payloads {
		request.Paths = append(request.Paths, fmt.Sprint("https://example.com/", i))
	}
	run := servicetest.Call(w, w.Admin, api.StartRun, request)
	servicetest.Call(w, w.Admin, api.AwaitRun, api.RunRequest{ID: run.ID})
}

func expectPurge(w *servicetest.Workspace, request api.PurgeRequest, want string) {
	w.T.Helper()
	for _, dryRun := range []bool{true, false} {
		request.DryRun = dryRun
		if got := servicetest.Call(w, w.Admin, api.PurgeInstances, request).Summary(); got != want {
			w.T.Fatalf("%+v took %s, want %s", request, got, want)
		}
	}
}

// recordsOfRuns counts the records in each table of bulk runs that has any.
func recordsOfRuns(w *servicetest.Workspace) map[string]int {
	counts := map[string]int{}
	w.Must(w.DB.View(func(r storage.Reader) error {
		for _, table := range storage.Portable(storage.Format) {
			for range table.Encoded(r) {
				if name := table.Name(); slices.Contains(strings.Fields(name), "run") {
					counts[name]++
				}
			}
		}
		return nil
	}))
	return counts
}

func TestAPurgeTakesFinishedRunsWithAllTheirRecords(t *testing.T) {
	w := servicetest.New(t)
	startRun(w, passing, "engine", 600)
	startRun(w, failing, "serial", 600)
	w.Advance(2 * text.Day)
	startRun(w, passing, "serial", 1)
	expectPurge(w, api.PurgeRequest{OlderThan: "1d", Filter: api.InstanceFilter{Payload: "https://example.com/0"}}, "1 instance")
	expectPurge(w, api.PurgeRequest{OlderThan: "1d", Filter: api.InstanceFilter{Model: "failing"}}, "0 instances and 1 bulk run")
	expectPurge(w, api.PurgeRequest{OlderThan: "1d"}, "599 instances and 1 bulk run")
	expectPurge(w, api.PurgeRequest{OlderThan: "0s"}, "0 instances and 1 bulk run")
	if left := recordsOfRuns(w); len(left) > 0 {
		t.Errorf("the purges left %v", left)
	}
	if check := servicetest.Call(w, w.Admin, api.CheckWorkspace, api.CheckWorkspaceRequest{}); check.Flawed > 0 {
		t.Errorf("the check found %+v", check.Flaws)
	}
}

func TestARunStaysWhileItHasWorkOrAnInstanceToRepair(t *testing.T) {
	w := servicetest.New(t)
	startRun(w, "{id: waiting, steps: [{participant: admin}]}", "engine", 1)
	startRun(w, failing, "engine", 1)
	expectPurge(w, api.PurgeRequest{OlderThan: "0s"}, "0 instances")
	w.Complete(w.Admin, "")
	expectPurge(w, api.PurgeRequest{OlderThan: "0s"}, "1 instance and 1 bulk run")
}

func TestTheNextPurgeFinishesAnInterruptedOne(t *testing.T) {
	w := servicetest.New(t)
	startRun(w, failing, "serial", 3)
	w.Must(w.DB.Update(t.Context(), func(tx *storage.Tx) error {
		bulk.Delete(tx, 1)
		return nil
	}))
	expectPurge(w, api.PurgeRequest{OlderThan: "30d"}, "0 instances")
	if left := recordsOfRuns(w); len(left) > 0 {
		t.Errorf("the purge left %v", left)
	}
}

func TestAPurgeTakesOldMailThatNeedsNobody(t *testing.T) {
	box := servicetest.NewMailbox(t, sink.Options{})
	w := servicetest.NewWith(t, servicetest.Options{Configure: box.Configure})
	write := func(to string) {
		w.Start(w.Admin, w.Sync("{id: write, steps: [{process: email, args: {to: ["+to+"], subject: Hello, body: Hello}}]}"), "https://example.com/")
	}
	write("old@example.com")
	write("half@example.com, nobody")
	w.Advance(2 * text.Day)
	write("young@example.com")
	expectPurge(w, api.PurgeRequest{OlderThan: "1d", Filter: api.InstanceFilter{Model: "write"}}, "2 instances")
	expectPurge(w, api.PurgeRequest{OlderThan: "1d"}, "0 instances and 1 email")
	var left []string
	for _, delivery := range servicetest.Call(w, w.Admin, api.ListMail, api.ListMailRequest{}).Items {
		left = append(left, delivery.Recipient)
	}
	if fmt.Sprint(left) != "[young@example.com half@example.com nobody]" {
		t.Errorf("the outbox still has %v", left)
	}
}
