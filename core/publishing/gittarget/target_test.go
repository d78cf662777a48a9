package gittarget_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/git/gittest"
	"github.com/wftui/wftui/core/publishing/gittarget"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
)

const root = "/content/site"

// host is a workspace that publishes to the branch main, over HTTP.
type host struct {
	*servicetest.Workspace
	*gittest.Repository
	options servicetest.Options
	isSetUp bool
	// meddle, if set, serves each request in place of the repository.
	meddle atomic.Pointer[func(w http.ResponseWriter, r *http.Request, repository http.Handler)]
}

func newHost(t *testing.T, isSetUp bool) *host {
	h := &host{Repository: gittest.New(t), isSetUp: isSetUp}
	backend := h.Handler()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if meddle := h.meddle.Load(); meddle != nil {
			(*meddle)(w, r, backend)
		} else {
			backend.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	h.options = servicetest.Options{Configure: func(config *service.Config) {
		if address, _ := git.ParseAddress(server.URL+"/site.git", ""); h.isSetUp {
			config.Git.Targets = []gittarget.Config{{Name: "live", Address: address, Branch: "main", From: root}}
		}
	}}
	h.Workspace = servicetest.NewWith(t, h.options)
	return h
}

func (h *host) publish(name, title string) {
	page := root + "/" + name
	if _, err := api.GetNode.Call(h.T.Context(), h.Admin, api.NodeRequest{Path: page}); err != nil {
		h.Page(page, title)
	}
	h.Edit(h.Admin, page, "jcr:title", title)
	h.Start(h.Admin, "publish_example", page)
}

func (h *host) wantLog(want string) {
	h.T.Helper()
	if got := h.Log("main"); got != want {
		h.T.Errorf("got %q, want %q", got, want)
	}
}

func (h *host) goDown() {
	h.meddle.Store(new(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusBadGateway) }))
}

func (h *host) recover() {
	h.meddle.Store(nil)
	h.Advance(time.Hour)
}

func isPush(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "git-receive-pack")
}

func TestANewTargetGetsThePublicFormOfWhatIsLive(t *testing.T) {
	h := newHost(t, false)
	h.publish("a", "Live")
	h.publish("gone", "Withdrawn")
	h.Start(h.Admin, "unpublish_example", root+"/gone")
	h.Edit(h.Admin, root+"/a", "jcr:title", "Draft")
	h.isSetUp = true
	h.Restart()
	h.Start(h.Admin, "publish_example", h.Page("/content/site-two", "Outside"))
	h.publish(".git", "Not allowed")
	h.publish("b", "Second")
	h.wantLog("Add what is published so far; Publish .git.json; Publish b.json")
	folder, err := os.ReadFile(filepath.Join(h.PublishDir, root, "a.json"))
	h.Must(err)
	if got := h.Git("show", "main:a.json"); got != strings.TrimSpace(string(folder)) || strings.Contains(got, "admin") || h.Files("main") != ".git.json a.json b.json" {
		t.Errorf("the branch has %s, and a.json is %s", h.Files("main"), got)
	}
}

func TestEachPublicationKeepsItsCommitThroughAnOutage(t *testing.T) {
	h := newHost(t, true)
	h.goDown()
	h.publish("a", "First")
	h.publish("a", "Second")
	h.Start(h.Admin, "unpublish_example", root+"/a")
	h.Restart()
	if backlog := fmt.Sprint(servicetest.Call(h.Workspace, h.Admin, api.GetStatus, api.None{}).Backlog); !strings.Contains(backlog, "502") {
		t.Errorf("the status has %s", backlog)
	}
	h.recover()
	h.wantLog("Publish a.json; Publish a.json; Withdraw a.json")
}

func TestAPushWhoseAnswerIsLostIsNotRepeated(t *testing.T) {
	h := newHost(t, true)
	h.goDown()
	h.publish("a", "First")
	h.publish("a", "Second")
	h.meddle.Store(new(func(w http.ResponseWriter, r *http.Request, repository http.Handler) {
		if !isPush(r) {
			repository.ServeHTTP(w, r)
			return
		}
		repository.ServeHTTP(httptest.NewRecorder(), r)
		h.goDown()
		w.WriteHeader(http.StatusBadGateway)
	}))
	h.Advance(time.Hour)
	h.InWork("pull", "origin", "main")
	h.Push("ops", "Name the domain", "CNAME", "example.com")
	h.Restart()
	h.publish("a", "Third")
	h.recover()
	h.wantLog("Publish a.json; Publish a.json; Name the domain; Publish a.json")
}

func TestARejectedPushIsRebuiltAndNeverForced(t *testing.T) {
	h := newHost(t, true)
	h.publish("a", "First")
	h.InWork("pull", "origin", "main")
	h.meddle.Store(new(func(w http.ResponseWriter, r *http.Request, repository http.Handler) {
		if isPush(r) {
			h.meddle.Store(nil)
			h.Push("ops", "Name the domain", "CNAME", "example.com")
		}
		repository.ServeHTTP(w, r)
	}))
	h.publish("b", "Second")
	h.wantLog("Publish a.json; Name the domain; Publish b.json")

	hook := filepath.Join(h.Bare, "hooks/pre-receive")
	h.Must(os.WriteFile(hook, []byte("#!/bin/sh\necho frozen until Monday\nexit 1\n"), 0o700))
	h.publish("c", "Third")
	if backlog := fmt.Sprint(servicetest.Call(h.Workspace, h.Admin, api.GetStatus, api.None{}).Backlog); !strings.Contains(backlog, "frozen until Monday") {
		t.Errorf("the status has %s", backlog)
	}
	h.Must(os.Remove(hook))
	h.recover()
	if files := h.Files("main"); files != "CNAME a.json b.json c.json" {
		t.Errorf("the branch has %s", files)
	}
}

func TestARewoundBranchIsBroughtUpToDate(t *testing.T) {
	h := newHost(t, true)
	h.publish("a", "Withdrawn later")
	first := h.Git("rev-parse", "main")
	h.publish("b", "Stays")
	h.Start(h.Admin, "unpublish_example", root+"/a")
	h.Git("update-ref", "refs/heads/main", first)
	h.publish("c", "New")
	if files := h.Files("main"); files != "b.json c.json" {
		t.Errorf("the branch has %s", files)
	}
}

func TestABulkJobSharesACommit(t *testing.T) {
	h := newHost(t, true)
	h.goDown()
	for i := range 51 {
		h.publish(fmt.Sprint("p", i), "Page")
	}
	h.recover()
	h.wantLog("Publish p0.json, and change 50 more files")
}

func TestAReleaseIsOneCommitAndSoIsItsRollback(t *testing.T) {
	h := newHost(t, true)
	h.publish("old", "Old")
	launch := api.ReleaseMembers{Name: "launch"}
	for i := range 300 { // enough to be staged in pieces
		launch.Paths = append(launch.Paths, h.Page(fmt.Sprintf("%s/p%03d", root, i), "New"))
	}
	servicetest.Call(h.Workspace, h.Admin, api.CreateRelease, launch)
	servicetest.Call(h.Workspace, h.Admin, api.AddToRelease, api.ReleaseMembers{Name: launch.Name, Paths: []string{root + "/old"}, Withdraw: true})
	rita := h.User("rita", "reviewers")
	servicetest.Call(h.Workspace, h.Admin, api.SubmitRelease, api.SubmitReleaseRequest{Name: launch.Name})
	h.wantLog("Publish old.json")

	h.Complete(rita, "Approve")
	h.Advance(time.Second)
	commits, files := h.Git("rev-list", "--count", "main"), h.Files("main")
	if commits != "2" || len(strings.Fields(files)) != len(launch.Paths) || strings.Contains(files, "old.json") {
		t.Fatalf("the branch has %s commits, and the files %s", commits, files)
	}
	if message := h.Git("log", "-1", "--format=%B", "main"); !strings.Contains(message, "launch") || !strings.Contains(message, "Approved-by: rita") {
		t.Errorf("the commit says %q", message)
	}

	servicetest.Call(h.Workspace, h.Admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: launch.Name})
	h.Advance(time.Second)
	if commits, files := h.Git("rev-list", "--count", "main"), h.Files("main"); commits != "3" || files != "old.json" {
		t.Errorf("after the rollback the branch has %s commits, and the files %s", commits, files)
	}
}

func TestARestoredWorkspaceGivesTheBranchWhatItsLogSaysIsLive(t *testing.T) {
	h := newHost(t, true)
	h.publish("a", "Before the backup")
	var archive bytes.Buffer
	h.Must(api.Backup.Download(t.Context(), h.Admin, api.BackupRequest{}, &archive))
	h.publish("a", "After the backup")

	h.Workspace = servicetest.NewWith(t, h.options)
	_, err := api.Restore.Upload(t.Context(), h.Admin, api.RestoreRequest{Name: "it"}, &archive)
	h.Must(err)
	h.Restart()
	h.publish("b", "After the restore")
	if got := h.Git("show", "main:a.json"); !strings.Contains(got, "Before the backup") {
		t.Errorf("the branch has %s", got)
	}
}

func TestACommandHearsOfAPushThatFailsSlowly(t *testing.T) {
	for name, c := range map[string]struct {
		server bool
		takes  time.Duration
	}{"alone": {false, time.Minute}, "with a server": {true, 10 * time.Second}} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t, true)
			if c.server {
				h.Schedule()
			}
			h.meddle.Store(new(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
				h.Clock.Advance(c.takes)
				w.WriteHeader(http.StatusBadGateway)
			}))
			if started := h.Start(h.Admin, "publish_example", h.Page(root+"/a", "A")); started.Trouble() == nil {
				t.Errorf("it reports no trouble: %+v", started)
			}
		})
	}
}
