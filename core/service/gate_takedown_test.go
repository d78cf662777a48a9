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

func TestOnlyAnAdministratorMovesAProtectedSubtreeAndItStaysProtected(t *testing.T) {
	w := newNewsroom(t)
	w.Page("/content/site/en/legal/terms", "Terms")
	w.protect("/content/site/en/legal", "request_for_activation")
	for _, from := range []string{"/content/site/en/legal", "/content/site/en"} {
		wantText(t, errorOf(w.Workspace, w.author, api.MoveNode, api.MoveRequest{Path: from, To: "/content/site/open"}), "/content/site/en/legal is protected")
	}
	servicetest.Call(w.Workspace, w.author, api.MoveNode, api.MoveRequest{Path: "/content/site/en/legal/terms", To: "/content/site/en/legal/rules"})

	w.move("/content/site/en", "/content/site/uk")
	wantText(t, w.tryToPublish("/content/site/uk/legal/rules"), "/content/site/uk/legal, which is protected")
	wantText(t, w.tryToPublish(w.Page("/content/site/en/legal/terms", "Again")), "/content/site/en/legal, which is protected")
}

func TestAnAuthorAsksForTheWithdrawalOfAPageThatTheyHaveDeleted(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	wantText(t, w.tryStart(w.first, api.StartRequest{Model: "request_for_withdrawal", Payload: page}), page)
	w.remove(page)
	w.Start(w.author, "request_for_withdrawal", page)
	w.wantLive(page, "Draft")
	w.Complete(w.first, "Approve")
	w.wantLive(page, "")
}

func TestATakeDownOfAVacantPathIsNotAimedAtAPageThatPassesThrough(t *testing.T) {
	for name, vacate := range map[string]func(newsroom){
		"deleted": func(w newsroom) { w.remove(page) },
		"moved":   func(w newsroom) { w.move(page, page+"-new") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			home := w.Page("/content/site/home", "Home")
			w.runToEnd("publish_example", page)
			w.runToEnd("publish_example", home)
			vacate(w)
			w.schedule("scheduled_deactivation", page, time.Hour)
			w.move(home, page)
			w.move(page, home)
			w.schedule("scheduled_deactivation", home, 48*time.Hour) // which must not replace the first
			w.Advance(time.Hour)
			w.wantLive(home, "Home")
			w.wantLive(page, "")
		})
	}
}
