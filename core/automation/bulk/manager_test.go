package bulk_test

import (
	"testing"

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
