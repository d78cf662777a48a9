package service_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/plugins/sdk"
)

// site is a workspace with numbered pages.
type site struct {
	*servicetest.Workspace
	pages []string
}

func newSite(t *testing.T, pages int, parts ...*sdk.Part) site {
	w := site{Workspace: servicetest.New(t, parts...)}
	for i := range pages {
		w.pages = append(w.pages, w.Page(fmt.Sprintf("/content/site/p%03d", i), "Page"))
	}
	return w
}

func (w site) run(plan api.RunPlan, noWait bool) api.Run {
	w.T.Helper()
	return servicetest.Call(w.Workspace, w.Admin, api.StartRun, api.StartRunRequest{RunPlan: plan, Paths: w.pages, NoWait: noWait})
}

func (w site) control(run api.Run, action api.Action) api.Run {
	w.T.Helper()
	return servicetest.Call(w.Workspace, w.Admin, api.ControlRun, api.ControlRunRequest{ID: run.ID, Action: action})
}

func (w site) await(run api.Run) api.Run {
	w.T.Helper()
	return servicetest.Call(w.Workspace, w.Admin, api.AwaitRun, api.RunRequest{ID: run.ID})
}

func (w site) instanceCount() int {
	return servicetest.Call(w.Workspace, w.Admin, api.ListInstances, api.ListInstancesRequest{Paging: api.Paging{Limit: 1, Count: true}}).Total
}

// wantCounted checks that the step `count` ran exactly once on each page.
func (w site) wantCounted() {
	w.T.Helper()
	for _, page := range w.pages {
		if count := w.Props(page)["count"].String(); count != "1" {
			w.T.Errorf("%s was counted %q times", page, count)
		}
	}
}

const countStep = `{id: count, process: set, args: {count: "${(props.count ?? 0) + 1}"}}`

func wantRun(t *testing.T, run api.Run, state api.RunState, pending, active, succeeded, failed int) {
	t.Helper()
	got, want := fmt.Sprint(run.State, run.Pending, run.Active, run.Succeeded, run.Failed), fmt.Sprint(state, pending, active, succeeded, failed)
	if got != want || run.Pending+run.Active+run.Succeeded+run.Failed != run.Total {
		t.Fatalf("the run is %s of %d, want %s; failures: %+v", got, run.Total, want, run.Failures)
	}
}

func forEachRunner(t *testing.T, test func(t *testing.T, runner string)) {
	for _, runner := range api.Runners {
		t.Run(runner, func(t *testing.T) { test(t, runner) })
	}
}

// turnstile is a step that blocks until it is opened.
type turnstile struct {
	entered       chan struct{}
	open          chan struct{}
	inside, crowd atomic.Int32
}

func newTurnstile() *turnstile {
	return &turnstile{entered: make(chan struct{}, 1000), open: make(chan struct{})}
}

func (g *turnstile) step() *sdk.Part {
	return sdk.Step("gate", "Gate", func(ctx context.Context, _ *sdk.Job, _ sdk.NoArgs) error {
		if inside := g.inside.Add(1); inside > g.crowd.Load() {
			g.crowd.Store(inside)
		}
		defer g.inside.Add(-1)
		g.entered <- struct{}{}
		select {
		case <-g.open:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}

func (g *turnstile) awaitEntries(n int) {
	for range n {
		<-g.entered
	}
}

func TestRunOfATransientModelKeepsItsLimitAndSeesFailures(t *testing.T) {
	g := newTurnstile()
	w := newSite(t, 20, g.step())
	w.Edit(w.Admin, w.pages[3], "broken", "yes")
	w.Edit(w.Admin, w.pages[17], "broken", "yes")
	model := w.Sync("id: m\ntransient: true\nsteps: [{process: gate}, {id: check, process: require, args: 'props.broken == nil'}]")
	run := w.run(api.RunPlan{Model: model, InFlight: 5}, true)
	g.awaitEntries(5)
	wantRun(t, servicetest.Call(w.Workspace, w.Admin, api.ShowRun, api.RunRequest{ID: run.ID}), api.RunRunning, 15, 5, 0, 0)
	close(g.open)
	run = w.await(run)
	wantRun(t, run, api.RunCompleted, 0, 0, 18, 2)
	if len(run.Failures) != 1 || run.Failures[0].Step != "check" || run.Failures[0].Count != 2 || g.crowd.Load() > 5 {
		t.Errorf("failures %+v, with %d at once", run.Failures, g.crowd.Load())
	}
}

func TestRetryTouchesOnlyTheFailedAndRepeatsNoEdit(t *testing.T) {
	forEachRunner(t, func(t *testing.T, runner string) {
		w := newSite(t, 48)
		cover, gone := w.Page("/content/site/Cover(15).pdf", "Cover"), "/content/site/gone"
		w.Edit(w.Admin, cover, "broken", "yes")
		w.pages = append(w.pages, cover, gone)
		w.Sync("id: check\nsteps: [{id: check, process: require, args: 'props.broken == nil'}]")
		run := w.run(api.RunPlan{Model: w.Sync("id: m\nsteps: [" + countStep + ", {container: check}]"), Runner: runner}, false)
		wantRun(t, run, api.RunCompleted, 0, 0, 48, 2)

		var table strings.Builder
		w.Must(api.ExportRun.Download(t.Context(), w.Admin, api.RunRequest{ID: run.ID}, &table))
		wantText(t, table.String(), "Cover(15).pdf,failed,", ",check,", "there is no node at "+gone)

		w.Page(gone, "Back")
		servicetest.Call(w.Workspace, w.Admin, api.SetProperties, api.SetRequest{Path: cover + "/jcr:content", Properties: data.Map{"broken": nil}})
		run = w.control(run, api.ActionRetry)
		wantRun(t, run, api.RunCompleted, 0, 0, 50, 0)
		w.wantCounted()
		if instances := w.instanceCount(); (instances == 0) != (runner != "engine") || len(run.Failures) > 0 {
			t.Errorf("%d instances and the failures %+v are left", instances, run.Failures)
		}
	})
}

func TestStepsThatEndAtTheTimeoutGetOneStatus(t *testing.T) {
	for _, timeout := range []string{"1m", "0"} {
		forEachRunner(t, func(t *testing.T, runner string) {
			g := newTurnstile()
			w := newSite(t, 200, g.step())
			run := w.run(api.RunPlan{Model: w.Sync("id: m\nsteps: [{process: gate}]"), Runner: runner, Timeout: timeout}, true)
			g.awaitEntries(min(run.InFlight, 200))
			w.Clock.Advance(time.Minute)
			close(g.open)
			run = w.await(run)
			wantRun(t, run, api.RunCompleted, 0, 0, 200-run.Failed, run.Failed)
			if timeout == "0" && run.Failed > 0 {
				t.Errorf("without a timeout, %d failed: %+v", run.Failed, run.Failures)
			}
		})
	}
}

func TestPayloadThatHangsTimesOutAndIsRetriedFromItsStep(t *testing.T) {
	forEachRunner(t, func(t *testing.T, runner string) {
		g := newTurnstile()
		w := newSite(t, 1, g.step())
		run := w.run(api.RunPlan{Model: w.Sync("id: m\nsteps: [" + countStep + ", {process: gate}]"), Runner: runner, Timeout: "1m"}, true)
		g.awaitEntries(1)
		w.Must(w.Clock.BlockUntilContext(t.Context(), 1))
		w.Clock.Advance(time.Minute)
		run = w.await(run)
		wantRun(t, run, api.RunCompleted, 0, 0, 0, 1)
		wantText(t, run.Failures[0].Step+": "+run.Failures[0].Cause, "gate: timed out after 1m")
		close(g.open)
		wantRun(t, w.control(run, api.ActionRetry), api.RunCompleted, 0, 0, 1, 0)
		w.wantCounted()
	})
}

func TestRunnersWithoutInstancesRefuseAModelThatWaits(t *testing.T) {
	w := newSite(t, 2)
	model := w.Sync("id: m\nsteps: [{id: render, external: noop}, {id: approve, participant: reviewers}, {process: activate}]")
	for _, runner := range api.Runners[1:] {
		_, err := api.StartRun.Call(t.Context(), w.Admin, api.StartRunRequest{RunPlan: api.RunPlan{Model: model, Runner: runner}, Paths: w.pages})
		wantText(t, fmt.Sprint(err), "render", "approve", "use the engine runner")
	}
	if runs := servicetest.Call(w.Workspace, w.Admin, api.ListRuns, api.Paging{}); len(runs.Items) > 0 {
		t.Errorf("stored %+v", runs.Items)
	}
}

func TestRunnersWithoutInstancesLookIntoChildModels(t *testing.T) {
	w := newSite(t, 2)
	w.Sync("{id: waiting, steps: [{id: approve, participant: reviewers}]}")
	w.Sync("{id: lacking, steps: [{process: acme-stamp}]}")
	for child, want := range map[string]string{"waiting": "step approve of waiting", "lacking": "lacks acme-stamp"} {
		model := w.Sync("{id: parent, steps: [" + countStep + ", {container: " + child + "}]}")
		_, err := api.StartRun.Call(t.Context(), w.Admin, api.StartRunRequest{RunPlan: api.RunPlan{Model: model, Runner: "serial"}, Paths: w.pages})
		wantText(t, fmt.Sprint(err), want)
	}
}

func TestRunWithTasksBeginsMoreAsPeopleDecide(t *testing.T) {
	w := newSite(t, 3)
	reviewer := w.User("reviewer", "reviewers")
	run := w.run(api.RunPlan{Model: "request_for_activation", InFlight: 1}, false)
	for done := range 3 {
		wantRun(t, w.await(run), api.RunRunning, 2-done, 1, done, 0)
		w.Complete(reviewer, "Approve")
		w.Restart()
	}
	wantRun(t, w.await(run), api.RunCompleted, 0, 0, 3, 0)
}

func TestTrialStopsAndResumes(t *testing.T) {
	forEachRunner(t, func(t *testing.T, runner string) {
		w := newSite(t, 70)
		run := w.run(api.RunPlan{Model: w.Sync("id: m\nsteps: [" + countStep + "]"), Runner: runner, Trial: 3, Purge: true}, false)
		wantRun(t, run, api.RunStopped, 67, 0, 3, 0)
		wantRun(t, w.control(run, api.ActionResume), api.RunCompleted, 0, 0, 70, 0)
		w.wantCounted()
		if left := w.instanceCount(); left != 0 {
			t.Errorf("%d instances were not purged", left)
		}
	})
}

func TestRunRetriesByItselfAndStopsPastItsFailureShare(t *testing.T) {
	forEachRunner(t, func(t *testing.T, runner string) {
		var calls atomic.Int32
		w := newSite(t, 40, sdk.Step("broken", "Broken", func(context.Context, *sdk.Job, sdk.NoArgs) error {
			calls.Add(1)
			return sdk.Permanent(errors.New("=broken"))
		}))
		run := w.run(api.RunPlan{Model: w.Sync("id: m\nsteps: [{process: broken}]"), Runner: runner, InFlight: 1, Retries: 2, FailureShare: 0.5}, false)
		wantRun(t, run, api.RunStopped, 30, 0, 0, 10)
		if calls.Load() != 30 {
			t.Errorf("the step was called %d times, want 3 for each of 10 payloads", calls.Load())
		}
		var table strings.Builder
		w.Must(api.ExportRun.Download(t.Context(), w.Admin, api.RunRequest{ID: run.ID}, &table))
		wantText(t, table.String(), ",'=broken")
	})
}

func TestRateLimitsHowFastPayloadsBegin(t *testing.T) {
	w := newSite(t, 3)
	run := w.run(api.RunPlan{Model: w.Sync("id: m\nsteps: [{participant: reviewers}]"), Rate: 0.1}, true)
	w.Must(w.Clock.BlockUntilContext(t.Context(), 1))
	wantRun(t, servicetest.Call(w.Workspace, w.Admin, api.ShowRun, api.RunRequest{ID: run.ID}), api.RunRunning, 2, 1, 0, 0)
	servicetest.Call(w.Workspace, w.Admin, api.ControlRun, api.ControlRunRequest{ID: run.ID, Action: api.ActionPace, Rate: new(0.0)})
	wantRun(t, w.await(run), api.RunRunning, 0, 3, 0, 0)
}

func TestRunCarriesOnAfterARestart(t *testing.T) {
	forEachRunner(t, func(t *testing.T, runner string) {
		w := newSite(t, 150)
		run := w.run(api.RunPlan{Model: w.Sync("id: m\nsteps: [{process: noop}, " + countStep + ", {process: noop}]"), Runner: runner, InFlight: 7}, true)
		for range 3 {
			w.Restart()
			w.Schedule()
		}
		wantRun(t, w.await(run), api.RunCompleted, 0, 0, 150, 0)
		w.wantCounted()
	})
}

func TestDryRunWritesNothingAndCallsNothingOutside(t *testing.T) {
	w := newSite(t, 3, sdk.Step("call-out", "Call out", func(context.Context, *sdk.Job, sdk.NoArgs) error {
		t.Error("a dry run called outside")
		return nil
	}, sdk.Outside()))
	model := w.Sync("id: m\nsteps: [" + countStep + ", {process: call-out}, {process: activate}, {id: review, participant: reviewers}]")
	run := servicetest.Call(w.Workspace, w.Admin, api.StartRun, api.StartRunRequest{
		RunPlan: api.RunPlan{Model: model, Query: "type=cq:PageContent", Relative: ".."}, DryRun: true, Sample: 2,
	})
	if run.Total != 3 || len(run.Samples) != 2 {
		t.Fatalf("foresaw %d of %d payloads", len(run.Samples), run.Total)
	}
	wantText(t, fmt.Sprintf("%+v", run.Samples[0]), "p000/jcr:content Property:count", "Published:[/content/site/p000]", "Skipped:[call-out]", "WaitsAt:review")
	status := servicetest.Call(w.Workspace, w.Admin, api.GetStatus, api.None{})
	if w.Props(w.pages[0])["count"] != nil || w.instanceCount() > 0 || status.Published > 0 {
		t.Error("the dry run wrote something")
	}
}

func TestADryRunReadsBackTheFilesThatItWrites(t *testing.T) {
	w := newSite(t, 1, sdk.Step("write", "Write", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		return job.WriteFile(job.Payload()+"/note.txt", "text/plain", strings.NewReader("A note"))
	}), sdk.Step("read", "Read", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		node, err := job.Node(job.Payload() + "/note.txt")
		if err != nil {
			return err
		}
		binary, _, _ := node.File()
		file, err := job.Open(binary)
		if err != nil {
			return err
		}
		return file.Close()
	}))
	plan := api.RunPlan{Model: w.Sync("{id: m, steps: [{process: write}, {process: read}]}")}
	run := servicetest.Call(w.Workspace, w.Admin, api.StartRun, api.StartRunRequest{RunPlan: plan, Paths: w.pages, DryRun: true})
	if left, _ := filepath.Glob(filepath.Join(w.Dir, "blobs/*/*")); run.Samples[0].Failure != nil || len(left) > 0 {
		t.Errorf("got %+v, and the files %v", run.Samples[0].Failure, left)
	}
}

func init() {
	adminOnly(api.PurgeInstances.Spec)
}

func TestTimeoutOfAContainerHoldsUnderEveryRunner(t *testing.T) {
	forEachRunner(t, func(t *testing.T, runner string) {
		g := newTurnstile()
		w := newSite(t, 1, g.step())
		w.Sync("id: child\nsteps: [{process: gate}]")
		model := w.Sync("id: m\nsteps: [{id: inner, container: child, timeout: {after: 1m, fail: true}}]")
		run := w.run(api.RunPlan{Model: model, Runner: runner}, true)
		g.awaitEntries(1)
		w.Advance(time.Minute)
		run = w.await(run)
		wantRun(t, run, api.RunCompleted, 0, 0, 0, 1)
		wantText(t, run.Failures[0].Step+": "+run.Failures[0].Cause, "inner: timed out after 1m")
	})
}

func TestEditSucceedsEvenIfItsLaunchRemovesTheNode(t *testing.T) {
	w := newSite(t, 1)
	source := "{id: tidy, event: modified, node_type: 'cq:PageContent', glob: '/content/site/.*', model: " + w.Sync("id: m\nsteps: [{process: delete}]") + "}"
	servicetest.Call(w.Workspace, w.Admin, api.SaveLauncher, api.LauncherSource{Source: source})
	node := servicetest.Call(w.Workspace, w.Admin, api.SetProperties, api.SetRequest{Path: w.pages[0] + "/jcr:content", Properties: data.Map{"expired": data.Text("yes")}})
	wantText(t, fmt.Sprint(node.Warnings), "moved or removed")
}

func TestATerminatedPayloadSaysByWhom(t *testing.T) {
	w := newSite(t, 1)
	run := w.run(api.RunPlan{Model: w.Sync("id: m\nsteps: [{participant: admin}]")}, false)
	servicetest.Call(w.Workspace, w.Admin, api.ControlInstances, api.ControlRequest{Action: api.ActionTerminate, IDs: []string{run.ActiveItems[0].Instance}, Comment: "x"})
	if failures := w.await(run).Failures; len(failures) != 1 || failures[0].Cause != "terminated by admin: x" {
		t.Errorf("the failures are %+v", failures)
	}
}

func TestAPayloadThatIsDeletedUnderWayFails(t *testing.T) {
	forEachRunner(t, func(t *testing.T, runner string) {
		for _, last := range []string{"noop", "delete"} {
			g := newTurnstile()
			w := newSite(t, 1, g.step())
			run := w.run(api.RunPlan{Model: w.Sync("id: m\nsteps: [{process: gate}, {process: " + last + "}]"), Runner: runner}, true)
			g.awaitEntries(1)
			w.Start(w.Admin, w.Sync("id: remove\nsteps: [{process: delete}]"), "/content/site")
			close(g.open)
			wantRun(t, w.await(run), api.RunCompleted, 0, 0, 0, 1)
		}
	})
}
