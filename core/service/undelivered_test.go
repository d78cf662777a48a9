package service_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/gate"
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

func TestARetryRemovesWhatEveryStateThatWasMissedHad(t *testing.T) {
	var up atomic.Bool
	var deleted atomic.Int64
	w := withTargets(t, map[string]http.HandlerFunc{"edge": func(w http.ResponseWriter, r *http.Request) {
		if !up.Load() {
			w.WriteHeader(http.StatusBadGateway)
		} else if r.Method == http.MethodDelete && strings.HasSuffix(r.URL.Path, "/post.md") {
			deleted.Add(1)
		}
	}})
	room := newsroom{Workspace: w}
	const post = "/content/blog/post"
	w.Must(room.importSite(map[string]string{"post.md": "Post"}, false))
	room.runToEnd("publish_example", post)
	room.runToEnd("unpublish_example", post)
	servicetest.Call(w, w.Admin, api.RemoveNode, api.RemoveRequest{Path: "/content/blog"})
	room.runToEnd("publish_example", w.Page(post, "No longer Markdown"))
	up.Store(true)
	if w.Advance(time.Minute); deleted.Load() != 1 {
		t.Errorf("the Markdown file was deleted %d times, want once", deleted.Load())
	}
}

func TestARetryToTheFolderRemovesWhatWasWithdrawnBeforeIt(t *testing.T) {
	const post = "/content/blog/post"
	w := newNewsroom(t)
	w.Must(w.importSite(map[string]string{"post.md": "Post"}, false))
	w.runToEnd("publish_example", post)
	w.Must(atGate(w.Workspace, func(g gate.Gate) error { // which leaves its delivery waiting
		drawn, err := gate.Draw(g.Tx, gate.Spec{Withdraw: []gate.TakeDown{{Path: post}}})
		if err == nil {
			_, err = g.Pass(gate.Application{Manifest: drawn, User: access.Identify(g.Tx, access.Admin)})
		}
		return err
	}))
	servicetest.Call(w.Workspace, w.Admin, api.RemoveNode, api.RemoveRequest{Path: "/content/blog"})
	w.runToEnd("publish_example", w.Page(post, "No longer Markdown"))
	wantEqual(t, w.publicFiles(), "blog/post.json")
}
