package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/plugins/sdk"
)

const (
	page  = "/content/site/page"
	count = `{process: set, args: {count: "${(props.count ?? 0) + 1}"}}`
)

func events(instance api.Instance) string {
	var names []string
	for _, event := range instance.History {
		names = append(names, event.Event)
	}
	return strings.Join(names, " ")
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

func control(w *servicetest.Workspace, action api.Action, id string) api.Instance {
	w.T.Helper()
	return servicetest.Call(w, w.Admin, api.ControlInstances, api.ControlRequest{Action: action, IDs: []string{id}}).Instances[0]
}

func TestStepsThatRaceOnOnePageLoseNoEdit(t *testing.T) {
	for _, header := range []string{"", "transient: true\n"} {
		w := servicetest.New(t)
		w.Page(page, "Page")
		model := w.Sync(header + "id: m\nsteps: [" + count + ", {and: [{steps: [" + count + "]}, {steps: [" + count + "]}]}]")
		var starts sync.WaitGroup
		for range 20 {
			starts.Go(func() {
				instance, err := api.Start.Call(t.Context(), w.Admin, api.StartRequest{Model: model, Payload: page})
				want(t, fmt.Sprint("state, after ", err), instance.State, api.Completed)
			})
		}
		starts.Wait()
		want(t, header+"count", w.Props(page)["count"].String(), "60")
	}
}

func TestRestartsAtRandomMomentsDoubleNoEdit(t *testing.T) {
	const instances = 30
	random, w := rand.New(rand.NewPCG(3, 4)), servicetest.New(t)
	w.Sync("id: child\ntransient: true\nsteps: [" + count + ", " + count + "]")
	model := w.Sync("id: m\nsteps: [" + count + ", {and: [{steps: [{container: child}]}, {steps: [{wait: 1h}, " + count + "]}]}, " + count + "]")
	for i := range instances {
		servicetest.Call(w, w.Admin, api.Start, api.StartRequest{Model: model, Payload: w.Page(fmt.Sprint(page, i), "Page"), NoWait: true})
		w.Clock.Advance(time.Duration(random.IntN(30)) * time.Minute)
		if random.IntN(3) == 0 {
			w.Restart()
			w.Schedule()
		}
	}
	w.Restart()
	w.Advance(0)
	w.Advance(time.Hour)
	for i := range instances {
		want(t, "count", w.Props(fmt.Sprint(page, i))["count"].String(), "5")
	}
}

func TestFailingStepBacksOffThenFailsVisiblyAndKeepsItsKey(t *testing.T) {
	var mended atomic.Bool
	var keys sync.Map
	w := servicetest.New(t, sdk.Step("flaky", "Flaky", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		keys.Store(job.Key(), true)
		job.SetProp("attempt", job.Attempt())
		if mended.Load() {
			return nil
		}
		return errors.New("not yet")
	}))
	id := w.Start(w.Admin, w.Sync("id: m\nsteps: [{process: flaky, retry: {attempts: 3, backoff: 1m}}]"), w.Page(page, "Page")).ID
	w.Advance(time.Minute)
	w.Advance(time.Minute)
	want(t, "history before the doubled backoff ends", events(w.Show(id)), "started retrying retrying")
	w.Advance(time.Minute)
	failed := w.Show(id)
	want(t, "state", failed.State, api.Running)
	want(t, "failure", *failed.Failure, api.Failure{Step: "flaky", Message: "not yet"})
	want(t, "a failed attempt's edit", w.Props(page)["attempt"].String(), "")

	mended.Store(true)
	want(t, "state after the retry", control(w, api.ActionRetry, id).State, api.Completed)
	distinct := 0
	for range keys.Range {
		distinct++
	}
	want(t, "idempotency keys", distinct, 1)
}

func TestTransientInstanceKeepsOnlyItsStartAndOutcomeUntilItWaits(t *testing.T) {
	w := servicetest.New(t)
	w.Page(page, "Page")
	quick := w.Start(w.Admin, w.Sync("id: quick\ntransient: true\nsteps: ["+count+", "+count+"]"), page)
	want(t, "history", events(quick), "started finished")

	slow := w.Start(w.Admin, w.Sync("id: slow\ntransient: true\nsteps: ["+count+", {wait: 1h}, "+count+"]"), page)
	want(t, "count at the wait", w.Props(page)["count"].String(), "3")
	w.Restart()
	w.Advance(3 * time.Hour)
	slow = w.Show(slow.ID)
	want(t, "history", events(slow), "started completed waiting completed completed finished")
	want(t, "lateness", slow.History[3].Detail, "2h late")
	want(t, "count", w.Props(page)["count"].String(), "4")
}

func TestTaskEscalatesAfterThreeDaysButNotWhileSuspended(t *testing.T) {
	w := servicetest.New(t)
	w.User("counsel", "legal")
	lead := w.User("lead", "legal-leads")
	id := w.Start(w.Admin, w.Sync("id: m\nsteps: [{participant: legal, timeout: {after: 3d, reassign: legal-leads}}]"), w.Page(page, "Page")).ID
	w.Advance(3*text.Day - time.Second)
	want(t, "the lead's tasks before the deadline", len(w.Inbox(lead)), 0)
	control(w, api.ActionSuspend, id)
	w.Advance(time.Hour)
	want(t, "history", events(control(w, api.ActionResume, id)), "started opened suspended resumed")
	w.Advance(0)
	want(t, "the lead's tasks on resuming", len(w.Inbox(lead)), 0)
	w.Advance(time.Second)
	want(t, "state", w.Complete(lead, "").State, api.Completed)
}

func TestTerminateCancelsARunningStepAndDropsItsEdits(t *testing.T) {
	entered := make(chan struct{})
	w := servicetest.New(t, sdk.Step("slow", "Slow", func(ctx context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.SetProp("late", true)
		close(entered)
		<-ctx.Done()
		return nil
	}))
	w.Sync("id: child\nsteps: [{process: slow}]")
	request := api.StartRequest{Model: w.Sync("id: m\nsteps: [{container: child}]"), Payload: w.Page(page, "Page"), NoWait: true}
	parent := servicetest.Call(w, w.Admin, api.Start, request)
	<-entered
	control(w, api.ActionTerminate, parent.ID)
	w.Restart()
	want(t, "the child", w.Show(parent.Waiting[0].Child).State, api.Aborted)
	want(t, "the edit", w.Props(page)["late"].String(), "")
}

func TestInstancesFollowTheirPayload(t *testing.T) {
	w := servicetest.New(t)
	waiting := w.Start(w.Admin, "request_for_activation", w.Page(page, "Page")).ID
	servicetest.Call(w, w.Admin, api.MoveNode, api.MoveRequest{Path: "/content/site", To: "/content/moved"})
	want(t, "payload", w.Show(waiting).Payload, "/content/moved/page")

	remover := w.Start(w.Admin, w.Sync("id: m\nsteps: [{process: delete}, {process: noop}]"), "/content/moved/page")
	want(t, "the instance that deleted it", remover.State, api.Completed)
	want(t, "the other", w.Show(waiting).Reason, "its payload was deleted by workflow-service")
}

func TestLongHistoryIsKeptWhole(t *testing.T) {
	w := servicetest.New(t)
	model := w.Sync(`{id: m, variables: {n: 0}, steps: [{id: top, process: set-variables, args: {n: "${vars.n + 1}"}}, {goto: top, when: vars.n < 100}]}`)
	id := w.Start(w.Admin, model, "https://example.com/feed").ID
	w.Restart()
	want(t, "history", events(w.Show(id)), "started "+strings.Repeat("completed jumped ", 99)+"completed completed finished")
}

func TestEndlessLoopsAreStopped(t *testing.T) {
	w := servicetest.New(t)
	spin := w.Start(w.Admin, w.Sync("id: spin\nsteps: [{id: top, wait: {until: now()}}, {goto: top, when: 'true'}]"), "https://example.com/")
	if spin.Failure == nil || !strings.Contains(spin.Failure.Message, "limit") {
		t.Errorf("the loop ended with %+v", spin.Failure)
	}
	w.Sync("id: pong\nsteps: [{container: ping}]")
	w.Start(w.Admin, w.Sync("id: ping\nsteps: [{container: pong}]"), "https://example.com/")
	want(t, "failed instances", servicetest.Call(w, w.Admin, api.GetStatus, api.None{}).Failed, 2)
}
