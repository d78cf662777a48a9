package service_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestNoSearchOrOrderGivesAwayWhereAPageHasMoved(t *testing.T) {
	w := newNewsroom(t)
	w.request(` [{and: [{steps: [{participant: $initiator}]}, {steps: [{participant: first}]}]}]`)
	w.move(page, "/content/merger")
	inbox := func(client api.Client, request api.InboxRequest) []api.Task {
		return servicetest.Call(w.Workspace, client, api.Inbox, request).Items
	}
	for _, c := range []struct {
		who    string
		client api.Client
		search string
		want   int
	}{
		{"the author", w.author, "merger", 0},
		{"the author", w.author, "site/news", 1},
		{"the reviewer", w.first, "merger", 1},
		{"the reviewer", w.first, "site/news", 0},
	} {
		if found := inbox(c.client, api.InboxRequest{Search: c.search}); len(found) != c.want {
			t.Errorf("%s finds %d tasks by %q, want %d", c.who, len(found), c.search, c.want)
		}
	}
	if seen := fmt.Sprint(inbox(w.author, api.InboxRequest{GroupBy: "payload"})); strings.Contains(seen, "merger") {
		t.Errorf("grouped by payload, the author sees %s", seen)
	}
	below := api.ListInstancesRequest{InstanceFilter: api.InstanceFilter{Payload: "/content/merger"}}
	if found := servicetest.Call(w.Workspace, w.author, api.ListInstances, below).Items; len(found) != 0 {
		t.Errorf("the author finds %v by its new path", found)
	}
}

func TestARollbackDoesNotGiveAwayWhereAPageHasMoved(t *testing.T) {
	l := newShop(t)
	pat := l.User("pat")
	l.Grant("pat", access.Publish, offers)
	servicetest.Call(l.Workspace, l.Admin, api.MoveNode, api.MoveRequest{Path: offers, To: "/content/merger"})
	l.Start(l.Admin, "publish_example", "/content/merger")
	_, err := api.Rollback.Call(t.Context(), pat, api.RollbackRequest{Path: offers})
	if fault.CodeOf(err) != fault.Denied || strings.Contains(err.Error(), "merger") {
		t.Errorf("the rollback gives %v", err)
	}
}

func TestARestoreAndItsDryRunCountAPageThatHasMovedOutOfReachOnce(t *testing.T) {
	l := newShop(t)
	pat, moved := l.User("pat"), l.Page(offers+"/sale", "first")
	l.Grant("pat", access.Write, offers)
	l.Advance(2 * time.Hour)
	l.Edit(l.Admin, moved, "jcr:title", "second")
	servicetest.Call(l.Workspace, l.Admin, api.MoveNode, api.MoveRequest{Path: moved, To: "/content/merger"})
	l.Edit(l.Admin, offers, "jcr:title", "second")
	for _, dryRun := range []bool{true, false} {
		result := servicetest.Call(l.Workspace, pat, api.RestoreContent, api.RestoreContentRequest{Path: offers, Tree: true, At: "1h", DryRun: dryRun})
		if result.Edited != 1 || result.Conflicts != 1 || len(result.Left) != 1 {
			t.Errorf("with DryRun %v, it gives %+v", dryRun, result)
		}
	}
}
