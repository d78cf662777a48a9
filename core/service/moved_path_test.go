package service_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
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
