package main_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/git/gittest"
	"github.com/wftui/wftui/fixtures/need"
	"github.com/wftui/wftui/storage/postgres/pgtest"
)

func TestGitGuide(t *testing.T) {
	t.Parallel()
	need.Program(t, "git")
	need.Program(t, "hugo")
	dir := t.TempDir()
	output := followGuide(t, "docs/git.md", dir, "GIT_CONFIG_GLOBAL="+os.DevNull)
	if !strings.Contains(output, "Author: ann <ann@example.com>") || !strings.Contains(output, "Approved-by: rita <rita@example.com>") {
		t.Errorf("the commit does not name its author and its approver:\n%s", output)
	}
	build := exec.Command("sh", "-ec", "git clone -q -b live blog.git host; hugo --quiet --source host; cat host/public/hello/index.html")
	build.Dir = dir
	if page, err := build.CombinedOutput(); err != nil || !strings.Contains(string(page), "Come early.</p>") {
		t.Errorf("Hugo gave %s: %v", page, err)
	}
}

// A command is killed during its push, once before the host has taken it and once after.
func TestAKilledPushIsNeitherLostNorDoubled(t *testing.T) {
	t.Parallel()
	w, repository := newWorkspace(t), gittest.New(t)
	backend := repository.Handler()
	var interrupt atomic.Pointer[func(push *http.Request)]
	host := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "git-receive-pack") && interrupt.Load() != nil {
			(*interrupt.Swap(nil))(r)
		} else {
			backend.ServeHTTP(answer, r)
		}
	}))
	defer host.Close()
	must(t, os.MkdirAll(w.dir, 0o700))
	settings := fmt.Sprintf("publish: {git: {site: {url: %q, from: /content/site}}}\n", host.URL+"/site.git")
	must(t, os.WriteFile(filepath.Join(w.dir, "wftui.yaml"), []byte(settings), 0o600))

	for _, page := range []string{"unsent", "sent", "last"} {
		w.run("content", "add", "/content/site/"+page, "--type", "cq:Page")
	}
	for _, page := range []string{"unsent", "sent"} {
		command, started := w.command(t.Context(), "start", "publish_example", "/content/site/"+page), make(chan *os.Process, 1)
		interrupt.Store(new(func(push *http.Request) {
			if page == "sent" {
				backend.ServeHTTP(httptest.NewRecorder(), push)
			}
			if err := (<-started).Kill(); err != nil {
				t.Error(err)
			}
		}))
		must(t, command.Start())
		started <- command.Process
		if command.Wait() == nil {
			t.Fatal("the command ended without a push")
		}
	}
	w.run("start", "publish_example", "/content/site/last")
	if log := repository.Log("live"); log != "Publish unsent.json; Publish sent.json; Publish last.json" {
		t.Errorf("the branch has %s", log)
	}
}

func TestTwoServersShareASourceAndATarget(t *testing.T) {
	t.Parallel()
	store, repository := pgtest.Start(t).NewURL(), gittest.New(t)
	host := httptest.NewServer(repository.Handler())
	defer host.Close()
	servers := []*workspace{newWorkspace(t), newWorkspace(t)}
	for _, w := range servers {
		w.write("wftui.yaml", fmt.Sprintf("%sstore: %s\npublish: {git: {site: {url: %q, from: /content/site}}}\n", quietSettings, store, host.URL+"/site.git"))
		w.serve()
	}
	repository.Push("ann", "Start", "a.md", "A", "b.md", "B", "c.md", "C", "d.md", "D")
	servers[0].run("source", "add", "site", host.URL+"/site.git", "--to", "/content/site")
	onBoth := func(times int, args func(i int) []string) {
		var running sync.WaitGroup
		for i := range times {
			running.Go(func() {
				if output, err := servers[i%2].try(args(i)...); err != nil {
					t.Errorf("%v: %s", err, output)
				}
			})
		}
		running.Wait()
	}
	onBoth(2, func(int) []string { return []string{"source", "sync", "site"} })
	tasks := ask[[]api.Task](servers[1], "inbox", "--all")
	onBoth(len(tasks), func(i int) []string { return []string{"task", "complete", tasks[i].ID, "--route", "Approve"} })
	servers[0].must("the live branch to catch up", func() bool {
		return repository.Git("branch", "--list", "live") != "" && repository.Git("diff", "main", "live") == ""
	})
	if log := repository.Log("live"); len(tasks) != 4 || strings.Count(log, "Publish") != 4 {
		t.Errorf("%d tasks gave %s", len(tasks), log)
	}
}
