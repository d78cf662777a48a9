package main_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/storage/postgres/pgtest"
)

var clusterPayloads = flag.Int("cluster-payloads", 1500, "the size of the run that three servers share under faults")

// member is a workspace on a shared store, and its server.
type member struct {
	*workspace
	*server
}

func onStore(t *testing.T, url string) *workspace {
	w := newWorkspace(t)
	w.write("wftui.yaml", quietSettings+"store: "+url+"\n")
	return w
}

func (w *workspace) write(name, content string) (path string) {
	path = filepath.Join(w.dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		w.t.Fatal(err)
	}
	return path
}

func (w *workspace) addPages(parent string, count int) {
	pages := make([]string, count)
	for i := range pages {
		pages[i] = fmt.Sprintf(`"p%d": {"jcr:primaryType": "cq:Page", "jcr:content": {"jcr:primaryType": "cq:PageContent"}}`, i)
	}
	w.run("import", w.write("site.json", "{"+strings.Join(pages, ",")+"}"), "--to", parent)
}

// try runs a command that may fail.
func (w *workspace) try(args ...string) (output []byte, err error) {
	ctx, cancel := context.WithTimeout(w.t.Context(), patience)
	defer cancel()
	return w.command(ctx, args...).CombinedOutput()
}

func (w *workspace) must(what string, holds func() bool) {
	w.t.Helper()
	if !eventually(holds) {
		w.t.Fatalf("gave up waiting until %s", what)
	}
}

func (w *workspace) hasPublished(page string) bool {
	_, err := os.Stat(filepath.Join(w.dir, "published", page+".json"))
	return err == nil
}

func TestServersOnOneStore(t *testing.T) {
	t.Parallel()
	url := pgtest.Start(t).NewURL()
	first, second := onStore(t, url), onStore(t, url)
	first.run("import", "testdata/fixtures/site")
	const early, page = "/content/site/en", "/content/site/en/news"
	first.run("start", "publish_example", early)
	first.run("plugin", "install", "--here", examplePlugin(t))
	first.run("model", "sync", first.write("tag.yaml", "{id: tag, steps: [{process: noop}, {process: auto-tag}, {process: noop}]}"))
	withPlugin := first.serve()
	second.serve()

	status := ask[api.Status](second, "status")
	if len(status.Servers) != 2 || len(status.Servers[0].Plugins)+len(status.Servers[1].Plugins) != 1 {
		t.Errorf("the servers are %+v", status.Servers)
	}
	if one, other := first.read("ssh_host_ed25519_key"), second.read("ssh_host_ed25519_key"); !bytes.Equal(one, other) {
		t.Error("the servers have different host keys")
	}
	second.run("start", "publish_example", page)
	first.must("each folder has all that was published", func() bool { return first.hasPublished(page) && second.hasPublished(early) })

	if done := ask[api.Instance](second, "start", "tag", page); done.State != api.Completed {
		t.Errorf("with the plugin on the other server, the instance is %+v", done)
	}
	for _, here := range []string{"--runner=serial", "--dry-run"} {
		if refusal, err := second.try("bulk", "start", "--model", "tag", here, "--query", "path=/content/site"); err == nil || !bytes.Contains(refusal, []byte("lacks auto-tag")) {
			t.Errorf("%s without the plugin gave %v: %s", here, err, refusal)
		}
	}
	if check := ask[api.ModelCheck](second, "model", "validate", filepath.Join(first.dir, "tag.yaml")); len(check.Warnings) > 0 {
		t.Errorf("a step of the other server gave the warnings %q", check.Warnings)
	}
	second.run("plugin", "pause", "auto-tag")
	held := ask[api.Instance](second, "start", "tag", page)
	second.run("plugin", "release", "auto-tag")
	if released := ask[api.Instance](second, "instance", "show", held.ID); held.State != api.Running || released.State != api.Completed {
		t.Errorf("the other server's step was %s while paused, and then %s", held.State, released.State)
	}

	withPlugin.crash()
	second.must("the server is missed", func() bool {
		return slices.ContainsFunc(ask[api.Status](second, "status").Servers, func(s api.Server) bool { return s.Left != nil })
	})
	waiting := ask[api.Instance](second, "start", "tag", page)
	if waiting.State != api.Running || !strings.Contains(waiting.Notice, "no running server has") {
		t.Errorf("with the plugin away, the instance is %+v", waiting)
	}
	second.run("start", "unpublish_example", page)
	first.serve()
	second.must("the server that is back catches up", func() bool {
		return ask[api.Instance](second, "instance", "show", waiting.ID).State == api.Completed && !first.hasPublished(page)
	})
}

func TestAnOutageThatHasPassedDoesNotFailARun(t *testing.T) {
	t.Parallel()
	database := pgtest.Start(t)
	w := onStore(t, database.NewURL())
	called, answer := make(chan struct{}, 1), make(chan struct{})
	outside := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		select {
		case called <- struct{}{}:
		default:
		}
		<-answer
	}))
	defer outside.Close()
	w.serve()
	w.addPages("/content/site", 1)
	w.run("model", "sync", w.write("ask.yaml", "{id: ask, steps: [{process: http, args: '"+outside.URL+"'}, {participant: administrators}]}"))
	run := ask[api.Run](w, "bulk", "start", "--model", "ask", "--query", "type=cq:Page&path=/content/site", "--no-wait")
	<-called
	database.Crash()
	close(answer)
	if _, err := w.try("content", "add", "/content/lost"); err == nil { // it fails with the step's commit, or soon after
		t.Error("a change succeeded without a database")
	}
	database.Resume()
	w.must("the step has been made again", func() bool {
		output, err := w.try("inbox")
		return err == nil && bytes.Contains(output, []byte("1.2"))
	})
	w.run("bulk", "resume", run.ID)
}

func (w *workspace) read(name string) []byte {
	content, err := os.ReadFile(filepath.Join(w.dir, name))
	if err != nil {
		w.t.Fatal(err)
	}
	return content
}

func TestABackupMovesRunningWorkToPostgreSQLAndBack(t *testing.T) {
	t.Parallel()
	url := pgtest.Start(t).NewURL()
	r := libraryReview(t, examplePlugin(t))
	r.flags = nil
	homes := []*workspace{onStore(t, url), newWorkspace(t)}
	for i, stage := range r.stages() {
		if stage(); i == 1 || i == 2 {
			backup := filepath.Join(t.TempDir(), "backup")
			r.run("backup", backup)
			r.workspace = homes[i-1]
			r.run("restore", backup)
			r.run("check")
			r.serve()
		}
	}
	r.checkOutcome()
}

func TestARestoredHostKeyServesTheClusterWhicheverServerStartsFirst(t *testing.T) {
	t.Parallel()
	url, backup := pgtest.Start(t).NewURL(), filepath.Join(t.TempDir(), "backup")
	original, restored, newcomer := newWorkspace(t), onStore(t, url), onStore(t, url)
	original.serve()
	original.run("backup", backup)
	restored.run("restore", backup)
	newcomer.serve()
	key := func(w *workspace) string {
		pem, err := os.ReadFile(filepath.Join(w.dir, "ssh_host_ed25519_key"))
		if err != nil {
			t.Fatal(err)
		}
		return string(pem)
	}
	if key(newcomer) != key(original) {
		t.Error("the cluster has a key that no client knows")
	}
}

// The full size is run with -cluster-payloads 100000.
func TestThreeServersShareARunThroughFaults(t *testing.T) {
	t.Parallel()
	const reviews = 6
	database, payloads := pgtest.Start(t), *clusterPayloads
	url := database.NewURL() + "&lease=2s"
	members := make([]member, 3)
	for i := range members {
		w := onStore(t, url)
		members[i] = member{w, w.serve()}
	}
	w := members[0].workspace
	w.addPages("/content/site", payloads)
	w.addPages("/content/reviewed", reviews)
	const count = `{process: set, args: {before: "${(props.before ?? 0) + 1}"}}, {process: set, args: {after: "${(props.after ?? 0) + 1}"}}`
	w.run("model", "sync", w.write("count.yaml", "{id: count, steps: ["+count+"]}"))
	w.run("model", "sync", w.write("review.yaml", "{id: review, steps: [{participant: administrators}, "+count+"]}"))
	var tasks []string
	for i := range reviews {
		tasks = append(tasks, ask[api.Instance](w, "start", "review", "/content/reviewed/p"+strconv.Itoa(i)).ID+".1")
	}
	// The rate leaves the run unfinished for every fault, however quick the machine.
	run := ask[api.Run](w, "bulk", "start", "--model", "count", "--query", "type=cq:Page&path=/content/site", "--rate", strconv.Itoa(payloads/60), "--no-wait")

	progress := func(through member) {
		t.Helper()
		before := -1
		through.must("the run goes on", func() bool {
			output, err := through.try("bulk", "show", run.ID, "--json")
			if err != nil || json.Unmarshal(output, &run) != nil {
				return false
			} else if before < 0 {
				before = run.Succeeded
			}
			return run.Succeeded >= min(before+payloads/100, payloads)
		})
	}
	race := func(task string, among ...member) { // each server's reviewer tries to complete the same task
		var reviewers sync.WaitGroup
		for _, m := range among {
			reviewers.Go(func() { _, _ = m.try("task", "complete", task, "--no-wait") }) // all but one are refused
		}
		reviewers.Wait()
	}
	for i, m := range members {
		others := slices.Delete(slices.Clone(members), i, i+1)
		_ = m.process.Signal(syscall.SIGSTOP) // a server that has exited fails the test at its end
		progress(others[0])
		race(tasks[2*i], others...)
		_ = m.process.Signal(syscall.SIGCONT)
		progress(m)
		m.crash()
		progress(others[1])
		members[i].server = m.serve()
		race(tasks[2*i+1], members...)
	}

	database.Crash()
	if output, err := w.try("content", "add", "/content/lost"); err == nil || !bytes.Contains(output, []byte("the database is not available")) {
		t.Errorf("without a database, a command gave %v: %s", err, output)
	}
	database.Resume()
	progress(members[1])
	_, _ = w.try("bulk", "pace", run.ID, "--rate", "0") // on a very slow machine, it has ended by now
	for run.State == api.RunRunning {
		progress(members[2])
	}

	w.must("the reviews have ended", func() bool { return ask[api.Status](w, "status").Instances[api.Running] == 0 })
	once := ask[[]string](w, "content", "query", "SELECT * FROM [cq:PageContent] WHERE [before] = 1 AND [after] = 1")
	if run.Succeeded != payloads || len(once) != payloads+reviews {
		t.Errorf("%d of %d pages were changed exactly once, by the run %+v", len(once), payloads+reviews, run)
	}
	w.run("check")
	for _, m := range members {
		if err := m.stop(); err != nil || strings.Contains(m.output.String(), database.Password) {
			t.Errorf("%v\n%s", err, &m.output)
		}
	}
}
