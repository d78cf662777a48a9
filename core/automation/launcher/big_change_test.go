package launcher_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestLaunchersAndInstancesFollowABigMoveAndRemoval(t *testing.T) {
	const pages = 90
	w := newSite(t)
	for i := range pages {
		w.Page(fmt.Sprint("/content/drafts/p", i), "Draft")
	}
	w.launch("arrived", launcher.Created, `{participant: admin}`)
	w.launch("left", launcher.Removed, `{process: noop}`)
	review := w.Start(w.Admin, w.Sync("{id: review, steps: [{participant: admin}]}"), "/content/drafts/p7")

	servicetest.Call(w.Workspace, w.Admin, api.MoveNode, api.MoveRequest{Path: "/content/drafts", To: "/content/site/fresh"})
	for _, instance := range w.expect("arrived", pages) {
		if !strings.HasPrefix(instance.Payload, "/content/site/fresh/p") {
			t.Errorf("a launch was for %s", instance.Payload)
		}
	}
	if payload := w.Show(review.ID).Payload; payload != "/content/site/fresh/p7" {
		t.Errorf("the review is now of %s", payload)
	}

	removal := servicetest.Call(w.Workspace, w.Admin, api.RemoveNode, api.RemoveRequest{Path: "/content/site/fresh"})
	if removal.Nodes != 2*pages+1 || removal.Aborted != pages+1 {
		t.Errorf("the removal took %d nodes, and aborted %d instances", removal.Nodes, removal.Aborted)
	}
	w.expect("left", pages)
}
