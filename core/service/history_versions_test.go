package service_test

import (
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestHistoryTellsAReorderingFromAMove(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	w.Page("/content/site/first", "First")
	page := w.Page("/content/site/second", "Second")
	servicetest.Call(w, w.Admin, api.MoveNode, api.MoveRequest{Path: page, To: page, Before: "first"})
	moved := servicetest.Call(w, w.Admin, api.MoveNode, api.MoveRequest{Path: page, To: "/content/site/third"})

	versions := servicetest.Call(w, w.Admin, api.ListVersions, api.NodeRequest{Path: moved.Path})
	if versions[0].Action != "moved" || versions[1].Action != "reordered" {
		t.Errorf("the revisions are %+v", versions)
	}
}
