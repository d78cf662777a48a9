package main_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wftui/wftui/core/git/gittest"
	"github.com/wftui/wftui/fixtures/need"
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
