package service_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
)

// refusing returns a workspace whose target "edge" refuses every file with some text in its name.
func refusing(t *testing.T, text string) *servicetest.Workspace {
	return withTargets(t, map[string]http.HandlerFunc{
		"edge": func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, text) {
				w.WriteHeader(http.StatusBadGateway)
			}
		},
		"mirror": func(http.ResponseWriter, *http.Request) {},
	})
}

func TestWhoeverPublishesIsToldOfATargetThatFails(t *testing.T) {
	w := refusing(t, page)
	wantEdge := func(what string, got api.Undelivered) {
		t.Helper()
		if fmt.Sprint(got) != "[edge]" {
			t.Errorf("%s has not reached %v, want edge", what, got)
		}
	}
	wantEdge("a publication", w.Start(w.Admin, "publish_example", page).Undelivered)

	w.Edit(w.Admin, page, content.TitleProp, "Second")
	run := servicetest.Call(w, w.Admin, api.StartRun, api.StartRunRequest{RunPlan: api.RunPlan{Model: "publish_example", Runner: "serial"}, Paths: []string{page}})
	wantEdge("a bulk run", run.Undelivered)
	wantEdge("its undo", servicetest.Call(w, w.Admin, api.UndoRun, api.UndoRequest{ID: run.ID}).Undelivered)
	wantEdge("a rollback", servicetest.Call(w, w.Admin, api.Rollback, api.RollbackRequest{Path: page}).Undelivered)
	wantEdge("a withdrawal", w.Start(w.Admin, "unpublish_example", page).Undelivered)

	servicetest.Call(w, w.Admin, api.CreateRelease, api.ReleaseMembers{Name: "spring", Paths: []string{page}})
	wantEdge("a release", servicetest.Call(w, w.Admin, api.SubmitRelease, api.SubmitReleaseRequest{Name: "spring", Model: "publish_example"}).Request.Undelivered)
	wantEdge("its rollback", servicetest.Call(w, w.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: "spring"}).Undelivered)

	for _, unaffected := range []api.Instance{
		w.Start(w.Admin, "request_for_activation", page),
		w.Start(w.Admin, "publish_example", w.Page("/content/site/other", "Other")),
	} {
		if err := unaffected.Trouble(); err != nil {
			t.Errorf("%s fails for what others have published: %v", unaffected.Model, err)
		}
	}
}

func TestATargetThatFailsOnlyWhatGoesAlongIsReportedToo(t *testing.T) {
	w := refusing(t, "logo")
	servicetest.Call(w, w.Admin, api.AddNode, api.AddRequest{Path: "/content/dam/logo.png", Type: content.AssetType})
	w.Edit(w.Admin, page, "image", "/content/dam/logo.png")
	published := w.Start(w.Admin, w.Sync(`{id: m, steps: [{process: activate, args: {assets: true}}]}`), page)
	wantText(t, fmt.Sprint(published.Trouble()), "has not reached edge")
}
