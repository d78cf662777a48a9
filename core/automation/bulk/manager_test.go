package bulk_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/workflow/engine"
)

func TestDrivingARunThatWasPurgedComesToRest(t *testing.T) {
	w := servicetest.New(t)
	e := engine.New(engine.Config{
		Env:   scheduler.Env{DB: w.DB, Clock: w.Clock, Logger: w.Logger},
		Blobs: w.Blobs, Handlers: w.Handlers, Targets: delivery.Targets{Folder: delivery.Folder(w.PublishDir)},
	})
	manager := bulk.NewManager(e, nil)
	if err := manager.Drive(7)(t.Context()); err != nil {
		t.Error(err)
	}
	manager.Close(e.Close)
	for _, worker := range e.Workers() {
		worker.Close()
	}
}

// A console does not open before Schedule returns. Reading an instance takes dozens of allocations.
func TestTakingARunUpReadsNoPayloadThatWaits(t *testing.T) {
	const payloads = 2000
	s := newSite(t, "engine", 0)
	for i := range payloads {
		s.pages = append(s.pages, fmt.Sprint("https://example.com/", i))
	}
	s.start(s.request(api.RunPlan{InFlight: payloads}, "{participant: admin}"))
	s.Restart()

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s.Schedule()
	runtime.ReadMemStats(&after)
	if each := (after.Mallocs - before.Mallocs) / payloads; each > 5 {
		t.Errorf("taking the run up made %d allocations for each payload that waits", each)
	}
}
