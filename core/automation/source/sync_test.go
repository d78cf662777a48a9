package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestACommitGoesThroughReviewToTheLiveBranch(t *testing.T) {
	s := newSite(t, "a.md", text("A"), "b.md", text("B"), ".env", "SECRET=1")
	ann, before := s.person("ann", "reviewers"), s.Git("rev-parse", "live")
	s.Push("ann", "Add to A", "a.md", text("A")+"More.\n")
	s.Push("stranger", "Add yet more", "a.md", text("A")+"Yet more.\n", "b.md", text("B")+"Never approved.\n")
	s.want("the sync", s.sync().Summary()[18:], ": 2 changed, 2 requests started")
	s.want("the live branch before a review", s.Git("rev-parse", "live"), before)

	for _, task := range s.Inbox(s.rita) {
		if task.Payload != root+"/a" {
			continue
		}
		if outcome := s.Decide(ann, task.ID, "Approve"); outcome.Error == "" {
			t.Fatal("the author of an earlier commit has approved the change")
		}
		s.Decide(s.rita, task.ID, "Approve")
	}
	s.want("what differs", s.Git("diff", "--name-only", "main", "live"), ".env\nb.md")
	s.want("the commits", s.Git("log", "--format=%an <%ae>%n%B", before+"..live"),
		"stranger <stranger@example.com>\nPublish a.md\n\nCo-authored-by: ann <ANN@example.com>\nApproved-by: rita <RITA@example.com>")
	s.want("a second sync", s.sync().Summary()[18:], ": nothing new")
}

func TestAnAuthorIsTheRequesterAndGetsNoRights(t *testing.T) {
	s := newSite(t, "a.md", text("A"))
	boss := s.person("boss", access.Administrators, "reviewers")
	_, err := api.Import.Upload(t.Context(), boss, api.ImportRequest{Name: "plans.txt", To: "/content/dam/secret"}, strings.NewReader("plans"))
	s.Must(err)
	s.Sync("id: with-assets\nsteps:\n  - {id: review, participant: reviewers}\n  - {id: publish, process: activate, args: {assets: true}}\n")
	servicetest.Call(s.Workspace, s.Admin, api.RemoveSource, api.SourceRequest{Name: "blog"})
	servicetest.Call(s.Workspace, s.Admin, api.AddSource, api.AddSourceRequest{Name: "blog", URL: s.Bare, To: root, Branch: "main", Model: "with-assets"})
	s.Push("boss", "Anyone can write that name", "a.md", "---\nimage: /content/dam/secret/plans.txt\n---\n")
	s.sync()

	task := servicetest.Call(s.Workspace, s.rita, api.ShowTask, api.TaskRequest{ID: s.Inbox(s.rita)[0].ID})
	s.want("the request", fmt.Sprint(task.Initiator, task.Manifest[0].Authors, len(task.Manifest), len(task.LeftOut)), "boss[boss] 1 1")
}

func TestAFixAfterARefusalGoesBackToReview(t *testing.T) {
	s := newSite(t, "a.md", text("A"))
	ann := s.person("ann")
	s.Push("ann", "Err", "a.md", "Wrong")
	s.sync()
	s.decideAll("Reject")
	s.want("the author's tasks", fmt.Sprint(len(s.Inbox(ann))), "1")
	s.Push("ann", "Mend", "a.md", "Right")
	s.want("the sync", s.sync().Summary()[18:], ": 1 changed, 1 in review already")
	s.decideAll("Approve")
	s.wantAllLive()
}

func TestARenameIsAMove(t *testing.T) {
	s := newSite(t, "a.md", text("A"), "trip/index.md", text("Trip"), "trip/map.svg", "<svg/>", "trip/old.txt", "Old", "part/_index.md", text("Part"), "part/stays.md", text("Stays"))
	idOf := func(path string) string {
		return servicetest.Call(s.Workspace, s.Admin, api.GetNode, api.NodeRequest{Path: root + path}).ID
	}
	page, picture, before := idOf("/a"), idOf("/trip/map.svg"), s.Files("live")
	s.Write("new/deep/keep.txt", "Kept", "other/keep.txt", "Other")
	s.InWork("mv", "a.md", "new/deep/b.md")
	s.InWork("rm", "trip/old.txt")
	s.InWork("mv", "trip", "journey")
	s.InWork("mv", "part/_index.md", "other/_index.md")
	s.Push("ann", "Rearrange", "new/deep/b.md", text("A")+"Edited too.\n")
	s.sync()
	s.want("the ids", idOf("/new/deep/b")+idOf("/journey/map.svg"), page+picture)
	s.want("the live files before a review", s.Files("live"), before)
	s.decideAll("Approve")
	s.wantAllLive()
	s.want("the move's commit", s.Git("log", "-1", "--full-diff", "--name-status", "--no-renames", "--format=", "live", "--", "a.md"), "D\ta.md\nA\tnew/deep/b.md")
}

func TestDeletionsAreReviewed(t *testing.T) {
	s := newSite(t, "a.md", text("A"), "b.md", text("B"), "c.md", text("C"), "trip/index.md", text("Trip"), "trip/map.svg", "<svg/>",
		"old/_index.md", text("Old"), "old/x.md", text("X"), "old/y.md", text("Y"))
	all := s.Files("live")
	s.InWork("rm", "a.md")
	s.Push("ann", "Delete what must stay")
	s.sync()
	s.decideAll("Reject")
	s.InWork("rm", "-r", "b.md", "trip", "old/_index.md", "old/x.md")
	s.InWork("mv", "c.md", "d.md")
	s.Push("ann", "Delete more")
	s.sync()
	s.wantTasks("b d old old/x trip")
	s.InWork("rm", "-r", "old", "d.md")
	s.Push("ann", "Change my mind", "b.md", text("B"))
	s.sync()
	s.wantTasks("b c old old/x old/y trip")
	s.want("the live files before a review", s.Files("live"), all)
	s.decideAll("Approve")
	s.want("the live files", s.Files("live"), "a.md b.md")
}

func TestABadCommitChangesNothing(t *testing.T) {
	s := newSite(t, "a.md", text("A"), "b.md", text("B"))
	s.InWork("mv", "a.md", "c.md")
	s.Push("ann", "Break", "b.md", "---\ntitle: [\n---\n")
	_, err := api.SyncSource.Call(t.Context(), s.Admin, api.SyncSourceRequest{Name: "blog"})
	listed := servicetest.Call(s.Workspace, s.Admin, api.ListSources, api.None{})[0]
	if fault.CodeOf(err) != fault.Invalid || !strings.Contains(listed.Problem, "blog/b.md:") {
		t.Errorf("the sync gave %v, and the source has %+v", err, listed)
	}
	servicetest.Call(s.Workspace, s.Admin, api.GetNode, api.NodeRequest{Path: root + "/a"})

	s.InWork("reset", "--hard", "HEAD~")
	s.InWork("commit", "--amend", "-m", "Rewrite the history")
	s.InWork("push", "--force", "origin", "main")
	s.Push("ann", "Mend", "b.md", "Mended")
	s.sync()
	s.wantTasks("b")
}

func TestAServerSyncsOnItsScheduleAndOnTheWebhook(t *testing.T) {
	s := newSite(t, "a.md", text("A"))
	s.Push("ann", "Add B", "b.md", text("B"))
	s.Advance(4 * time.Minute)
	s.wantTasks("")
	s.Advance(time.Minute)
	s.wantTasks("b")

	s.Push("ann", "Add C", "c.md", text("C"))
	outdated := servicetest.Call(s.Workspace, s.Admin, api.HookSource, api.SourceRequest{Name: "blog"})
	hook, stranger := servicetest.Call(s.Workspace, s.Admin, api.HookSource, api.SourceRequest{Name: "blog"}), s.Client(service.Caller{})
	if _, err := api.NotifySource.Call(t.Context(), stranger, api.SourceNotice{Token: outdated.Token}); fault.CodeOf(err) != fault.NotFound {
		t.Errorf("a replaced webhook gave %v", err)
	}
	servicetest.Call(s.Workspace, stranger, api.NotifySource, api.SourceNotice{Token: hook.Token})
	s.Advance(0)
	s.wantTasks("b c")
}

func TestWhoMayAddAndSyncWhat(t *testing.T) {
	s := newSite(t, "a.md", text("A"))
	for want, request := range map[string]api.AddSourceRequest{
		"cannot share":      {Name: "x", URL: s.Bare, To: root + "/part"},
		"is the target":     {Name: "x", URL: s.Bare, To: "/content/x", Branch: "live"},
		"publishes nothing": {Name: "x", URL: s.Bare, To: "/content/x", Model: "unpublish_example"},
		"top page":          {Name: "x", URL: s.Bare, To: "/content"},
		"no folder":         {Name: "x", URL: s.Bare, To: "/content/x", Folder: "../x"},
		"source's name":     {Name: "../x", URL: s.Bare, To: "/content/x"},
	} {
		if _, err := api.AddSource.Call(t.Context(), s.Admin, request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, afar := api.AddSource.Call(t.Context(), s.Client(service.Caller{User: access.Admin}), api.AddSourceRequest{Name: "x", URL: s.Bare, To: "/content/x"})
	_, hidden := api.SyncSource.Call(t.Context(), s.rita, api.SyncSourceRequest{Name: "blog"})
	s.Grant("rita", access.Write, root)
	servicetest.Call(s.Workspace, s.rita, api.SyncSource, api.SyncSourceRequest{Name: "blog"})
	_, unreviewed := api.SyncSource.Call(t.Context(), s.rita, api.SyncSourceRequest{Name: "blog", Publish: true})
	if fault.CodeOf(afar) != fault.Denied || fault.CodeOf(hidden) != fault.NotFound || fault.CodeOf(unreviewed) != fault.Denied {
		t.Errorf("got %v; %v; %v", afar, hidden, unreviewed)
	}
}

func TestTheExecutableBitGoesThroughReviewToTheLiveBranch(t *testing.T) {
	s := newSite(t, "a.md", text("A"), "tools/build.sh", "#!/bin/sh\n")
	modeOf := func(name string) string { return s.Git("ls-tree", "--format=%(objectmode)", "live", name) }
	setMode := func(name string, mode os.FileMode) {
		s.Must(os.Chmod(filepath.Join(s.InWork("rev-parse", "--show-toplevel"), name), mode))
	}
	publish := func(message string) {
		s.Push("ann", message)
		s.sync()
		s.decideAll("Approve")
		s.wantAllLive()
	}
	setMode("tools/build.sh", 0o755)
	publish("Make it executable")
	s.want("the mode", modeOf("tools/build.sh"), "100755")
	s.want("the author", s.Git("log", "-1", "--format=%an", "live"), "ann")

	s.InWork("mv", "tools/build.sh", "tools/make.sh")
	publish("Rename it")
	s.want("the mode after a move", modeOf("tools/make.sh"), "100755")

	setMode("tools/make.sh", 0o644)
	publish("Make it plain")
	s.want("the last mode", modeOf("tools/make.sh"), "100644")
}

func TestASyncReportsTheWorkThatItHasLeftUndone(t *testing.T) {
	s := newSite(t, "a.md", text("A"))
	publish := func() error {
		return servicetest.Call(s.Workspace, s.Admin, api.SyncSource, api.SyncSourceRequest{Name: "blog", Publish: true}).Trouble()
	}
	s.Push("ann", "Add B", "b.md", text("B"))
	s.Must(publish())

	servicetest.Call(s.Workspace, s.Admin, api.Protect, api.Protection{Path: root + "/c", Models: []string{"request_for_activation"}})
	s.Push("ann", "Add C", "c.md", text("C"))
	s.want("the trouble", fmt.Sprint(publish()), "the commit is imported, but 1 request failed")

	s.Git("symbolic-ref", "HEAD", "refs/heads/live")
	s.Git("config", "core.bare", "false") // a branch that is checked out takes no push
	s.Push("ann", "Add D", "d.md", text("D"))
	if err := publish(); err == nil || !strings.Contains(err.Error(), "has not reached the Git target live") {
		t.Errorf("with a broken target it gives %v", err)
	}
}
