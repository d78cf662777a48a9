package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

const inFlight = 1000

// fiveSteps returns a workspace with a page for each iteration, and a model of five such steps.
func fiveSteps(b *testing.B, header, step string) (w *servicetest.Workspace, model string, pages []string) {
	w = servicetest.New(b)
	site := &content.Node{Type: content.FolderType}
	for i := range b.N {
		page := content.NewPage(content.Properties{content.TitleProp: content.String("Page")})
		page.Name = fmt.Sprintf("page-%07d", i)
		site.Children, pages = append(site.Children, page), append(pages, "/content/site/"+page.Name)
	}
	w.Must(w.DB.Update(b.Context(), func(tx *storage.Tx) error {
		return repository.Writer{Tx: tx}.Apply(content.Edit{Op: content.OpAdd, Path: "/content/site", Node: site})
	}))
	var steps []string
	for i := range 5 {
		steps = append(steps, strings.ReplaceAll(step, "#", fmt.Sprint(i)))
	}
	model = w.Sync(header + "id: five\nsteps: [" + strings.Join(steps, ", ") + "]")
	w.Restart()
	b.ReportAllocs()
	b.ResetTimer()
	return w, model, pages
}

func reportRate(b *testing.B) {
	b.StopTimer()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "instances/s")
}

// BenchmarkAuto5 is the engine without a bulk run: each instance that ends starts the next.
func BenchmarkAuto5(b *testing.B) {
	w, model, pages := fiveSteps(b, "", "{process: noop}")
	e := engine.New(engine.Config{
		Env:   scheduler.Env{DB: w.DB, Clock: w.Clock, Logger: w.Logger},
		Blobs: w.Blobs, Handlers: w.Handlers, Targets: delivery.Targets{Folder: delivery.Folder(w.PublishDir)},
	})
	startNext := func(c *engine.Change) error {
		version, err := e.Models.Version(c.Tx, model, 1)
		if err == nil && len(pages) > 0 {
			_, err = c.Start(version, flow.Instance{Payload: pages[0], Background: true}, flow.Start{})
			pages = pages[1:]
		}
		return err
	}
	completed := 0
	e.Hooks.Changed = append(e.Hooks.Changed, func(c *engine.Change, _, after *flow.Instance) error {
		if after.State != flow.Completed {
			return nil
		}
		completed++
		return startNext(c)
	})
	w.Must(e.Do(b.Context(), e.Unattended, func(c *engine.Change) (err error) {
		for i := 0; err == nil && i < inFlight; i++ {
			err = startNext(c)
		}
		return err
	}))
	w.Must(e.Unattended.Wait(b.Context()))
	reportRate(b)
	e.Close()
	for _, worker := range e.Workers() {
		worker.Close()
	}
	if completed != b.N {
		b.Fatalf("%d of %d instances completed", completed, b.N)
	}
}

func BenchmarkBulkRun(b *testing.B) {
	const noop, set = "{process: noop}", "{process: set, args: {step#: done}}"
	for _, c := range []struct{ name, header, step, runner string }{
		{"noop", "", noop, "engine"},
		{"transient", "transient: true\n", noop, "engine"},
		{"set", "", set, "engine"},
		{"set-parallel", "", set, "parallel"},
	} {
		b.Run(c.name, func(b *testing.B) {
			w, model, pages := fiveSteps(b, c.header, c.step)
			run := servicetest.Call(w, w.Admin, api.StartRun, api.StartRunRequest{RunPlan: api.RunPlan{Model: model, Runner: c.runner}, Paths: pages})
			reportRate(b)
			if run.Succeeded != b.N {
				b.Fatalf("%d of %d payloads succeeded: %+v", run.Succeeded, b.N, run.Failures)
			}
		})
	}
}
