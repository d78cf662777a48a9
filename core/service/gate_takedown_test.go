package service_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/storage"
)

func (w newsroom) protect(path string, models ...string) {
	w.T.Helper()
	servicetest.Call(w.Workspace, w.Admin, api.Protect, api.Protection{Path: path, Models: models})
}

// serviceUser adds a user for run_as, who may publish at one path.
func (w newsroom) serviceUser(name, path string) {
	w.T.Helper()
	w.Must(w.DB.Update(w.T.Context(), func(tx *storage.Tx) error { return access.Add(tx, name, access.Service) }))
	w.Grant(name, access.Publish, path)
}

func TestNothingAtAPagesNewPathKeepsItsOldAddressUp(t *testing.T) {
	const moved = "/content/site/legal"
	for name, runAs := range map[string]string{"a protection": "workflow-service", "a missing right": "newsdesk"} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			w.serviceUser("newsdesk", page)
			if runAs != "newsdesk" {
				w.protect(moved, "request_for_activation")
			}
			w.runToEnd("publish_example", page)
			id := w.Start(w.Admin, w.Sync(`{id: m, run_as: `+runAs+`, steps: [{wait: 1h}, {process: deactivate}]}`), page).ID
			w.move(page, moved)
			w.Advance(time.Hour)
			wantAt(t, w.Show(id), api.Completed)
			w.wantLive(page, "")
		})
	}
}

func TestATakeDownCallsOffNothingBehindAProtection(t *testing.T) {
	const moved = "/content/site/legal"
	w := newNewsroom(t)
	w.protect(moved, "scheduled_activation")
	w.runToEnd("publish_example", page)
	id := w.request(` [{participant: first}, {process: deactivate}]`).ID
	w.move(page, moved)
	w.schedule("scheduled_activation", moved, time.Hour)
	wantText(t, fmt.Sprint(w.show(w.first).LeftOut), moved+" is protected")
	w.Complete(w.first, "")
	wantAt(t, w.Show(id), api.Completed)
	w.wantLive(page, "")
	w.Advance(time.Hour)
	w.wantLive(moved, "Draft")
}
