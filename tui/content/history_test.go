package content_test

import (
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/tui/bulk"
	"github.com/wftui/wftui/tui/content"
	"github.com/wftui/wftui/tui/publishing"
	"github.com/wftui/wftui/tui/tuitest"
)

func TestRevisionsAreComparedAndRestored(t *testing.T) {
	w := servicetest.New(t)
	page := w.Page("/content/fares", "Fares")
	for _, price := range []string{"twelve", "one", "two"} {
		w.Edit(w.Admin, page, "price", price)
		if price != "two" {
			w.Start(w.Admin, "publish_example", page)
		}
	}
	console := tuitest.Open(t, w.Admin, content.Entry(), publishing.Entry()).Resize(160, 48).See("fares").Press("v").See("History 4", "✓ live", "was live", "two")
	console.Press("j", "space", "space", "c").See("From ", "twelve", "one").Press("esc", "esc")
	console.Press("g", "j", "j", "r").See("Restore /content/fares to revision").Press("y").See("Restored", "History 5")
	if price := w.Props(page)["price"].String(); price != "twelve" {
		t.Errorf("the price is %q", price)
	}
	console.Press("esc", "p").See("▲ publish").Press("r").See("Roll back /content/fares?", "twelve").Press("y").See("Rolled back", "↶ rollback")
}

func TestADeletedPageComesBackOrIsErased(t *testing.T) {
	w := servicetest.New(t)
	for _, name := range []string{"secret", "fares"} {
		servicetest.Call(w, w.Admin, api.RemoveNode, api.RemoveRequest{Path: w.Page("/content/"+name, "A page")})
	}
	console := tuitest.Open(t, w.Admin, content.Entry()).Press("D").See("Deleted 2", "/content/fares")
	console.Press("r").See("Restore /content/fares?").Press("y").See("Deleted 1")
	console.Press("j", "X").See("Erase /content/secret?").Press("y").See("Erased", "Nothing that you may read").Press("esc").See("fares")
}

func TestTheBulkScreenUndoesARun(t *testing.T) {
	w := servicetest.New(t)
	page, model := w.Page("/content/fares", "Fares"), w.Sync("id: m\nsteps: [{process: set, args: {price: one}}]")
	servicetest.Call(w, w.Admin, api.StartRun, api.StartRunRequest{RunPlan: api.RunPlan{Model: model}, Paths: []string{page}})
	tuitest.Open(t, w.Admin, bulk.Entry()).See("Bulk runs 1").Press("x").See("Undo run 1 on 1 payload?").Press("y").See("Undid run 1", "Undo of run 1")
	if _, left := w.Props(page)["price"]; left {
		t.Error("the price is still there")
	}
}
