package engine_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/plugins/sdk"
)

func TestManyPayloadsInOnePageAreNotRepeatedForEachOther(t *testing.T) {
	const components = 60
	for _, runner := range api.Runners {
		t.Run(runner, func(t *testing.T) {
			var calls atomic.Int32
			w := servicetest.New(t, sdk.Step("mark", "Mark", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
				calls.Add(1)
				props, err := job.Props()
				job.SetProp("properties", len(props))
				return err
			}))
			request := api.StartRunRequest{RunPlan: api.RunPlan{Model: w.Sync("id: m\nsteps: [{process: mark}]"), Runner: runner}}
			w.Page(page, "Page")
			for i := range components {
				request.Paths = append(request.Paths, fmt.Sprint(page, "/jcr:content/text", i))
				servicetest.Call(w, w.Admin, api.AddNode, api.AddRequest{Path: request.Paths[i]})
			}
			want(t, "succeeded", servicetest.Call(w, w.Admin, api.StartRun, request).Succeeded, components)
			// A first try, a second in turn, and one more for each first try that got in between.
			if got := calls.Load(); got > 3*components {
				t.Errorf("%d payloads took %d calls", components, got)
			}
		})
	}
}
