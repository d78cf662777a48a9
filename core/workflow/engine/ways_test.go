package engine_test

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/sdk"
)

// way is one way to have a model run on a payload. What the engine promises holds in all of them.
type way struct{ name, header, runner string }

var ways = []way{
	{name: "stored"},
	{name: "transient", header: "transient: true\n"},
	{name: "parallel", runner: "parallel"},
	{name: "serial", runner: "serial"},
	{name: "engine", runner: "engine"},
}

// run runs a model of these steps to its end, and returns why it failed, or "".
func (way way) run(w *servicetest.Workspace, steps, payload string) (failure string) {
	w.T.Helper()
	return way.start(w, w.Sync(way.header+"id: m\nsteps: ["+steps+"]"), payload)
}

func (way way) start(w *servicetest.Workspace, model, payload string) (failure string) {
	w.T.Helper()
	if way.runner == "" {
		instance := w.Start(w.Admin, model, payload)
		if instance.Failure != nil {
			return instance.Failure.Message
		} else if instance.State != api.Completed {
			return string(instance.State) + ": " + instance.Reason
		}
		return ""
	}
	request := api.StartRunRequest{RunPlan: api.RunPlan{Model: model, Runner: way.runner}, Paths: []string{payload}}
	if run := servicetest.Call(w, w.Admin, api.StartRun, request); run.Succeeded == 0 {
		return run.Failures[0].Cause
	}
	return ""
}

func wantFailure(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("got the failure %q, want it to hold %q", got, part)
	}
}

// forAllWays runs a test for each way, in a workspace with one page.
func forAllWays(t *testing.T, test func(t *testing.T, way way, w *servicetest.Workspace), parts ...*sdk.Part) {
	for _, way := range ways {
		t.Run(way.name, func(t *testing.T) {
			w := servicetest.New(t, parts...)
			w.Page(page, "Page")
			test(t, way, w)
		})
	}
}

func TestAConditionSeesTheEditsOfEarlierStepsAndNoLaterOnes(t *testing.T) {
	forAllWays(t, func(t *testing.T, way way, w *servicetest.Workspace) {
		steps := `{process: set, args: {stage: one}},
			{or: [{when: 'props.stage == "one"', steps: [{process: set, args: {stage: two}}]}, {default: true, steps: []}]},
			{process: set, args: {seen: "${props.stage}"}}, {process: set, args: {stage: three}}`
		want(t, "failure", way.run(w, steps, page), "")
		want(t, "what the third step saw", w.Props(page)["seen"].String(), "two")
		want(t, "stage", w.Props(page)["stage"].String(), "three")
	})
}

func TestARefusedResultFailsItsStepAndKeepsTheEarlierOnes(t *testing.T) {
	half := sdk.Step("half", "Half", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.SetProp("half", true)
		job.Remove("/content/missing")
		return nil
	})
	forAllWays(t, func(t *testing.T, way way, w *servicetest.Workspace) {
		wantFailure(t, way.run(w, count+", {process: half}, "+count, page), "no node at /content/missing")
		want(t, "count", w.Props(page)["count"].String(), "1")
		want(t, "the refused step's other edit", w.Props(page)["half"].String(), "")
	}, half)
}

func TestChildrenAndStartedWorkflowsRunOnce(t *testing.T) {
	spawn := sdk.Step("spawn", "Spawn", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.Start("outer", job.Payload(), nil)
		return nil
	})
	forAllWays(t, func(t *testing.T, way way, w *servicetest.Workspace) {
		w.Sync("id: inner\nsteps: [" + count + "]")
		w.Sync("id: outer\nsteps: [{container: inner}, " + count + "]")
		want(t, "failure", way.run(w, "{container: inner}, {process: spawn}, {container: outer}", page), "")
		want(t, "count", w.Props(page)["count"].String(), "5")
	}, spawn)
}

func TestAStepThatReadWhatHasChangedIsCalledAgain(t *testing.T) {
	var meddle func()
	copyTitle := sdk.Step("copy", "Copy", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		props, err := job.Props()
		meddle()
		job.SetProp("copy", props["jcr:title"])
		return err
	})
	forAllWays(t, func(t *testing.T, way way, w *servicetest.Workspace) {
		meddle = sync.OnceFunc(func() { w.Edit(w.Admin, page, "jcr:title", "Newer") })
		want(t, "failure", way.run(w, count+", {process: copy}", page), "")
		want(t, "copy", w.Props(page)["copy"].String(), "Newer")
		want(t, "count", w.Props(page)["count"].String(), "1")
	}, copyTitle)
}

func TestAStepNeverSeesHalfOfAChange(t *testing.T) {
	const folder = "/content/site"
	var meddle func()
	var torn atomic.Bool
	look := sdk.Step("look", "Look", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		child, err := job.Node(page)
		if err != nil {
			return err
		}
		meddle()
		parent, err := job.Node(folder)
		if err == nil && child != nil && parent == nil {
			torn.Store(true)
		}
		return err
	})
	forAllWays(t, func(t *testing.T, way way, w *servicetest.Workspace) {
		meddle = sync.OnceFunc(func() {
			servicetest.Call(w, w.Admin, api.MoveNode, api.MoveRequest{Path: folder, To: "/content/moved"})
		})
		want(t, "failure", way.run(w, "{process: look}", url), "")
		want(t, "a page without its parent was seen", torn.Load(), false)
	}, look)
}

func TestRemovingItsFolderFailsAPayloadThatIsUnderWay(t *testing.T) {
	const asset = "/content/dam/site/notes"
	var meddle func()
	w := servicetest.New(t, sdk.Step("slow", "Slow", func(context.Context, *sdk.Job, sdk.NoArgs) error {
		meddle()
		return nil
	}))
	servicetest.Call(w, w.Admin, api.AddNode, api.AddRequest{Path: asset})
	meddle = sync.OnceFunc(func() {
		servicetest.Call(w, w.Admin, api.RemoveNode, api.RemoveRequest{Path: "/content/dam/site"})
	})
	wantFailure(t, way{runner: "parallel"}.run(w, "{process: slow}, {process: set, args: {checked: true}}", asset), "there is no node at")
}

// panicking is a handler that has no SDK around it to catch its panic.
type panicking struct{}

func (panicking) Info() step.Info                             { return step.Info{Kind: step.KindStep, Name: "bug"} }
func (panicking) CheckArgs(context.Context, data.Value) error { return nil }
func (panicking) Run(context.Context, *step.Call, step.Host) (step.Result, error) {
	panic("a bug")
}

func TestAPanickingHandlerFailsOnlyItsStep(t *testing.T) {
	for _, way := range ways {
		t.Run(way.name, func(t *testing.T) {
			w := servicetest.NewWith(t, servicetest.Options{Handlers: []step.Handler{panicking{}}})
			w.Page(page, "Page")
			wantFailure(t, way.run(w, count+", {process: bug}", page), "internal error in a step: a bug")
			want(t, "a later run's failure", way.run(w, count, page), "")
			want(t, "count", w.Props(page)["count"].String(), "2")
		})
	}
}
