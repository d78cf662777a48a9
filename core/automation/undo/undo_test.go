package undo_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service/servicetest"
)

type site struct{ *servicetest.Workspace }

const root = "/content/site"

func newSite(t *testing.T, pages ...string) site {
	s := site{servicetest.New(t)}
	for _, page := range pages {
		s.Edit(s.Admin, s.Page(root+"/"+page, page), "text", "right")
	}
	return s
}

func call[Params, Result any](s site, op api.Op[Params, Result], params Params) Result {
	s.T.Helper()
	s.Clock.Advance(time.Second)
	return servicetest.Call(s.Workspace, s.Admin, op, params)
}

func (s site) run(runner, steps string) string {
	s.T.Helper()
	plan := api.RunPlan{Model: s.Sync("id: m\nsteps: [" + steps + "]"), Runner: runner, Query: "type=cq:Page&path.flat=true&path=" + root}
	run := call(s, api.StartRun, api.StartRunRequest{RunPlan: plan})
	if run.Failed > 0 {
		s.T.Fatalf("the run failed: %+v", run.Failures)
	}
	return run.ID
}

// undo also checks that a dry run foresees it.
func (s site) undo(run string, undone, conflicts int) api.Undo {
	s.T.Helper()
	before := s.export()
	foreseen := call(s, api.UndoRun, api.UndoRequest{ID: run, DryRun: true})
	if s.export() != before {
		s.T.Fatal("the dry run has changed the site")
	}
	done := call(s, api.UndoRun, api.UndoRequest{ID: run})
	if done.Undone != undone || done.Conflicts != conflicts || foreseen.Undone != undone || foreseen.Conflicts != conflicts {
		s.T.Fatalf("foreseen %+v, done %+v; want %d undone and %d conflicts", foreseen, done, undone, conflicts)
	}
	return done
}

func (s site) export() string {
	var exported bytes.Buffer
	s.Must(api.ExportContent.Download(s.T.Context(), s.Admin, api.ExportRequest{Path: root}, &exported))
	return exported.String()
}

func (s site) expect(page, draft, live string) {
	s.T.Helper()
	if got := s.Props(root + "/" + page)["text"].String(); got != draft {
		s.T.Errorf("%s has the text %q, want %q", page, got, draft)
	}
	file, err := os.ReadFile(filepath.Join(s.PublishDir, root, page+".json"))
	if (err == nil) != (live != "") || !strings.Contains(string(file), live) {
		s.T.Errorf("%s is live as %q, want %q", page, file, live)
	}
}

func (s site) publish(page string) { s.Start(s.Admin, "publish_example", root+"/"+page) }

func (s site) checkIsClean() {
	s.T.Helper()
	if flaws := call(s, api.CheckWorkspace, api.CheckWorkspaceRequest{}).Flaws; len(flaws) > 0 {
		s.T.Errorf("check finds %+v", flaws)
	}
}

func TestAnUndoKeepsLaterEditsAndCanBeUndone(t *testing.T) {
	for _, runner := range api.Runners {
		t.Run(runner, func(t *testing.T) {
			s := newSite(t, "a", "b", "c", "d")
			s.publish("a")
			run := s.run(runner, "{process: set, args: {text: wrong}}, {process: activate}")
			s.Edit(s.Admin, root+"/b", "note", "later")
			s.Edit(s.Admin, root+"/c", "text", "mended")
			s.Edit(s.Admin, root+"/d", "note", "later")
			s.publish("d")

			undo := s.undo(run, 2, 2)
			s.expect("a", "right", "right")
			s.expect("b", "right", "")
			s.expect("c", "mended", "")
			s.expect("d", "right", "wrong")
			if s.Props(root + "/b")["note"].String() != "later" || !strings.Contains(undo.Left[0].Reason, "jcr:content/text") {
				t.Errorf("b has %v, and the conflicts are %+v", s.Props(root+"/b"), undo.Left)
			}
			if failed := call(s, api.ListItems, api.ListItemsRequest{ID: undo.ID, Status: api.ItemFailed}).Items; len(failed) != 2 {
				t.Errorf("the undo's run lists the conflicts %+v", failed)
			}
			s.undo(run, 0, 2)

			s.undo(undo.ID, 4, 0)
			s.expect("a", "wrong", "wrong")
			s.expect("b", "wrong", "wrong")
			s.undo(run, 2, 2)
			s.expect("a", "right", "right")
			s.checkIsClean()
		})
	}
}

func TestAnUndoBringsBackBigSubtreesThatARunDeleted(t *testing.T) {
	s := newSite(t, "a", "b")
	for i := range 70 {
		s.Page(fmt.Sprint(root, "/a/p", i), "Below")
	}
	before := s.export()
	undo := s.undo(s.run("parallel", "{process: set, args: {text: wrong}}, {process: delete}"), 2, 0)
	if after := s.export(); after != before {
		t.Errorf("the site is\n%s, want\n%s", after, before)
	}
	s.checkIsClean()
	s.undo(undo.ID, 2, 0)
	if left := call(s, api.ListChildren, api.ListChildrenRequest{Path: root}).Items; len(left) > 0 {
		t.Errorf("undoing the undo leaves %+v", left)
	}
	s.checkIsClean()
}

func TestATreeGoesBackToATime(t *testing.T) {
	s := newSite(t, "a", "a/x", "b", "c", "d")
	then := s.Clock.Now().Format(time.RFC3339)
	call(s, api.MoveNode, api.MoveRequest{Path: root + "/b", To: "/content/elsewhere"})
	s.Edit(s.Admin, root+"/a/x", "text", "wrong")
	call(s, api.RemoveNode, api.RemoveRequest{Path: root + "/a"})
	call(s, api.MoveNode, api.MoveRequest{Path: root + "/c", To: root + "/a"})
	s.Page(root+"/b/new", "New")
	s.Edit(s.Admin, "/content/elsewhere", "text", "wrong")

	request := api.RestoreContentRequest{Path: root, At: then, Tree: true, DryRun: true}
	foreseen := call(s, api.RestoreContent, request)
	request.DryRun = false
	done := call(s, api.RestoreContent, request)
	if want := "2 edited, 1 brought back, 2 moved back, 2 deleted"; done.Summary() != want || foreseen.Summary() != want {
		t.Errorf("foreseen %+v, done %+v; want %s", foreseen, done, want)
	}
	for _, page := range []string{"a", "a/x", "b", "c", "d"} {
		s.expect(page, "right", "")
	}
	s.checkIsClean()
}

func TestADeletedPageIsListedReadAndRestoredWithinGrants(t *testing.T) {
	s := newSite(t, "a", "a/x")
	author, outsider := s.User("ann"), s.User("otto")
	s.Grant("ann", access.Write, root)
	s.Edit(author, root+"/a/x", "text", "wrong")
	call(s, api.RemoveNode, api.RemoveRequest{Path: root + "/a"})

	versions := servicetest.Call(s.Workspace, author, api.ListVersions, api.NodeRequest{Path: root + "/a/x"})
	if len(versions) != 3 || versions[0].By != "ann" {
		t.Fatalf("the revisions are %+v", versions)
	}
	old := api.NodeRequest{Path: root + "/a/x/jcr:content", Revision: versions[1].Revision[:8]}
	if got := servicetest.Call(s.Workspace, author, api.GetNode, old).Properties["text"].String(); got != "right" {
		t.Errorf("the earlier text is %q", got)
	}
	if _, err := api.GetNode.Call(t.Context(), outsider, old); fault.CodeOf(err) != fault.NotFound {
		t.Errorf("without a grant, reading it gives %v", err)
	}
	if listed := servicetest.Call(s.Workspace, outsider, api.ListDeleted, api.ListDeletedRequest{}).Items; len(listed) > 0 {
		t.Errorf("without a grant, %+v is listed", listed)
	}
	servicetest.Call(s.Workspace, author, api.RestoreContent, api.RestoreContentRequest{Path: root + "/a"})
	s.expect("a/x", "wrong", "")
	servicetest.Call(s.Workspace, author, api.RestoreContent, api.RestoreContentRequest{Path: root + "/a/x", Revision: old.Revision})
	s.expect("a/x", "right", "")
}

func TestARollbackPutsBackOnlyWhatWasLiveAndPassesTheGate(t *testing.T) {
	s := newSite(t, "a")
	page := root + "/a"
	refused := func(code fault.Code, request api.RollbackRequest) {
		t.Helper()
		if _, err := api.Rollback.Call(t.Context(), s.Admin, request); fault.CodeOf(err) != code {
			t.Errorf("%+v gives %v, want %s", request, err, code)
		}
	}
	call(s, api.AddNode, api.AddRequest{Path: page + "/old-part"})
	s.publish("a")
	refused(fault.NotFound, api.RollbackRequest{Path: page})
	s.Edit(s.Admin, page, "text", "draft")
	draft := call(s, api.ListVersions, api.NodeRequest{Path: page})[0].Revision
	s.Edit(s.Admin, page, "text", "wrong")
	call(s, api.MoveNode, api.MoveRequest{Path: page + "/old-part", To: page + "/new-part"})
	s.publish("a")
	s.publish("a")
	refused(fault.NotFound, api.RollbackRequest{Path: page, To: draft})

	call(s, api.Protect, api.Protection{Path: root, Models: []string{"request_for_activation"}})
	refused(fault.Denied, api.RollbackRequest{Path: page})
	call(s, api.Rollback, api.RollbackRequest{Path: page, Override: "it is urgent"})
	s.expect("a", "wrong", "right")
	if children := call(s, api.GetNode, api.NodeRequest{Path: page, Published: true}).Children; !slices.Equal(children, []string{"jcr:content", "old-part"}) {
		t.Errorf("it is live with %v", children)
	}

	reviewer := s.User("rita", "reviewers")
	s.Start(s.Admin, "request_for_activation", page)
	servicetest.Call(s.Workspace, reviewer, api.CompleteTasks, api.CompleteRequest{Tasks: []api.Shown{{ID: s.Inbox(reviewer)[0].ID}}, Route: "Reject", Comment: "No"})
	call(s, api.Unprotect, api.UnprotectRequest{Path: root})
	refused(fault.Conflict, api.RollbackRequest{Path: page})
	s.expect("a", "wrong", "right")
}
