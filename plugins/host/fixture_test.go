package host_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/plugin"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/builtin"
	"github.com/wftui/wftui/plugins/host"
	"github.com/wftui/wftui/plugins/internal/sandbox"
)

type fixture struct {
	*host.Host
	t       testing.TB
	config  host.Config
	clock   *clockwork.FakeClock
	content *sandbox.Sandbox
	arrived chan struct{} // a call to act has staged its edit
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newFixture opens a host in a directory whose path is too long for a socket.
func newFixture(t testing.TB, settings host.Settings) *fixture {
	f := &fixture{t: t, clock: clockwork.NewFakeClock(), content: sandbox.New(), arrived: make(chan struct{}, 1000)}
	f.config = host.Config{
		Dir: filepath.Join(t.TempDir(), strings.Repeat("long", 40), "plugins"), Builtins: builtin.Parts(),
		Settings: map[string]host.Settings{"acme": settings}, Clock: f.clock, ScriptAdapter: []string{must(os.Executable()), adapterArgument},
	}
	f.open()
	return f
}

func (f *fixture) open() {
	opened := must(host.Open(f.config))
	f.t.Cleanup(func() { opened.Close() })
	f.Host = opened
}

// script returns a plugin that runs some shell commands and then the test binary.
func script(name, version, before string) io.Reader {
	return strings.NewReader(fmt.Sprintf("#!/bin/sh\n%s\nexec '%s' '%s' '%s'\n", before, must(os.Executable()), name, version))
}

func activate(candidate plugin.Candidate, err error) (plugin.Status, error) {
	if err != nil {
		return plugin.Status{}, err
	}
	defer candidate.Close()
	return candidate.Activate()
}

func (f *fixture) Install(ctx context.Context, upload io.Reader, name string) (plugin.Status, error) {
	return activate(f.Prepare(ctx, upload, name))
}

func (f *fixture) Rollback(name string) (plugin.Status, error) {
	return activate(f.PrepareRollback(name))
}

func (f *fixture) install(version string) *fixture {
	must(f.Install(f.t.Context(), script("acme", version, ""), "acme"))
	return f
}

func (f *fixture) step(name string) step.Handler {
	handler, found := f.Lookup(step.KindStep, name)
	if !found {
		f.t.Fatalf("no step %s", name)
	}
	return handler
}

type attempt struct {
	sandbox.Outcome
	err error
}

// begin calls act on the node /content/NAME, which it makes if need be.
func (f *fixture) begin(name, gate string) <-chan attempt {
	handler, path, ended := f.step("act"), "/content/"+name, make(chan attempt, 1)
	if f.content.Content().Find(path) == nil {
		must(0, f.content.Commit(content.Edit{Op: content.OpAdd, Path: path, Node: &content.Node{}}))
	}
	go func() {
		outcome, err := f.content.Run(f.t.Context(), func(ctx context.Context, call *step.Call, h step.Host) (step.Result, error) {
			return handler.Run(ctx, call, arrivalHost{h, h.(step.Rewinder), f.arrived})
		}, &step.Call{Payload: path, Args: data.Text("gate=" + gate)})
		ended <- attempt{outcome, err}
	}()
	return ended
}

func (f *fixture) act(name string) attempt {
	ended := <-f.begin(name, "")
	for len(f.arrived) > 0 {
		<-f.arrived
	}
	return ended
}

func (f *fixture) visits(name string) int {
	return len(f.content.Content().Find("/content/" + name).Props["visits"].Text())
}

type arrivalHost struct {
	step.Host
	step.Rewinder
	arrived chan<- struct{}
}

func (h arrivalHost) Progress(float64, string) { h.arrived <- struct{}{} }

// newGate returns a named pipe at which calls wait until it is opened, which also removes it.
func newGate(t testing.TB) (path string, open func()) {
	path = filepath.Join(t.TempDir(), "gate")
	must(0, syscall.Mkfifo(path, 0o600))
	held := must(os.OpenFile(path, os.O_RDWR, 0))
	return path, func() {
		os.Remove(path)
		held.Close()
	}
}

// awaitExit returns once a process is gone or a zombie. If it stays, the test times out.
func awaitExit(pid string) {
	for {
		state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
		if stat, err := os.ReadFile("/proc/" + pid + "/stat"); runtime.GOOS == "linux" && err == nil {
			state = stat[strings.LastIndexByte(string(stat), ')')+1:]
		}
		if s := strings.TrimSpace(string(state)); s == "" || s[0] == 'Z' {
			return
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got %v", part, err)
		}
	}
}
