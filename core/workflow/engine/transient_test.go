package engine_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/plugins/sdk"
)

const url = "https://example.com/"

func counting(calls *atomic.Int32) *sdk.Part {
	return sdk.Step("tally", "Tally", func(context.Context, *sdk.Job, sdk.NoArgs) error {
		calls.Add(1)
		return nil
	})
}

// holding is a step that says when it is entered, and returns when it is released or cancelled.
func holding(entered chan<- struct{}, release <-chan struct{}) *sdk.Part {
	return sdk.Step("hold", "Hold", func(ctx context.Context, _ *sdk.Job, _ sdk.NoArgs) error {
		entered <- struct{}{}
		select {
		case <-release:
		case <-ctx.Done():
		}
		return nil
	})
}

func TestTransientStepsAreCalledOnce(t *testing.T) {
	const steps, instances = 200, 30
	var calls atomic.Int32
	w := servicetest.New(t, counting(&calls))
	model := w.Sync("id: m\ntransient: true\nsteps:" + strings.Repeat("\n  - process: tally", steps))
	for range instances {
		w.Start(w.Admin, model, url)
	}
	want(t, "calls", calls.Load(), steps*instances)
}

func TestSuspendedTransientInstanceMakesNoFurtherCall(t *testing.T) {
	var calls atomic.Int32
	entered, release := make(chan struct{}), make(chan struct{})
	w := servicetest.New(t, counting(&calls), holding(entered, release))
	model := w.Sync("id: m\ntransient: true\nsteps: [{process: hold}, {process: tally}]")
	var started api.Instance
	rested := make(chan struct{})
	go func() {
		defer close(rested)
		started, _ = api.Start.Call(t.Context(), w.Admin, api.StartRequest{Model: model, Payload: url})
	}()
	<-entered
	control(w, api.ActionSuspend, "1")
	close(release)
	<-rested
	want(t, "calls while suspended", calls.Load(), 0)
	want(t, "state", control(w, api.ActionResume, started.ID).State, api.Completed)
	want(t, "calls", calls.Load(), 1)
}

func TestRunningStepTimesOutWithoutAScheduler(t *testing.T) {
	for _, header := range []string{"", "transient: true\n"} {
		entered := make(chan struct{})
		w := servicetest.New(t, holding(entered, nil))
		model := w.Sync(header + "id: m\nsteps: [{process: noop}, {process: hold, timeout: {after: 10s, fail: true}}]")
		go func() {
			<-entered
			w.Clock.Advance(10 * time.Second)
		}()
		failure := w.Start(w.Admin, model, url).Failure
		if failure == nil || failure.Message != "timed out after 10s" {
			t.Errorf("%sthe step ended with %+v", header, failure)
		}
	}
}
