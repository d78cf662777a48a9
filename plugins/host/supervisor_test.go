package host_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/workflow/plugin"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/host"
)

func TestOnlyThePayloadThatKillsTheProcessFails(t *testing.T) {
	f := newFixture(t, host.Settings{}).install("1")
	gate, openForAll := newGate(t)
	trigger, pull := newGate(t)
	attempts := map[string]<-chan attempt{}
	for i := range 9 {
		name := fmt.Sprint("page", i)
		attempts[name] = f.begin(name, gate)
	}
	culprit := f.begin("exit", trigger)
	for range 10 {
		<-f.arrived
	}
	pull()
	<-f.arrived // the first of the repeats
	openForAll()
	wantError(t, (<-culprit).err, "crashed", "exit status 3", "cannot stomach /content/exit")
	for name, ended := range attempts {
		if err := (<-ended).err; err != nil || f.visits(name) != 1 {
			t.Errorf("%s gives %v, and was visited %d times", name, err, f.visits(name))
		}
	}
	if f.visits("exit") != 0 {
		t.Error("the culprit's edit was kept")
	}
	must(0, f.act("after").err)
	if status := f.List()[0]; status.Health != plugin.Running || status.Restarts != 1 || status.Parts[1].Calls != 11 || status.Parts[1].Failures != 1 {
		t.Errorf("got %+v", status)
	}
}

func TestACrashReportIsShownFromItsStart(t *testing.T) {
	err := newFixture(t, host.Settings{}).install("1").act("panic").err
	if wantError(t, err, "panic: in a goroutine", "plugin_test.go"); step.IsPermanent(err) {
		t.Error("a crash is not retried")
	}
	if cause, _, _ := strings.Cut(err.Error(), "\n"); !strings.HasSuffix(cause, "): panic: in a goroutine") {
		t.Errorf("failures are grouped under %q", cause)
	}
}

func TestAHangTimesOutAndOnlyAStuckProcessIsReplaced(t *testing.T) {
	for deed, replaced := range map[string]bool{"wait": false, "hang": true, "freeze": true} {
		t.Run(deed, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, host.Settings{Timeout: "5m"}).install("1")
			before := f.act("page").Variables["pid"].String()
			ended := f.begin(deed, "")
			<-f.arrived
			f.clock.Advance(5 * time.Minute)
			wantError(t, (<-ended).err, "limited to 5m, timed out")
			after := f.act("page")
			if after.err != nil || (after.Variables["pid"].String() != before) != replaced || f.visits(deed) != 0 {
				t.Errorf("after process %s came %+v", before, after)
			}
			if replaced {
				awaitExit(before)
			}
		})
	}
}

func TestFailingStartsBackOffVisibly(t *testing.T) {
	f, broken := newFixture(t, host.Settings{}), filepath.Join(t.TempDir(), "broken")
	must(f.Install(t.Context(), script("acme", "1", fmt.Sprintf("if [ -e '%s' ]; then echo no database >&2; exit 1; fi", broken)), "acme"))
	must(0, os.WriteFile(broken, nil, 0o600))
	var pauses []time.Duration
	for range 9 {
		wantError(t, f.act("page").err, "would not start", "no database")
		wantError(t, f.act("page").err, "next try in") // without another start
		status := f.List()[0]
		if status.Health != plugin.Failing || status.Restarts != len(pauses) {
			t.Fatalf("got %+v", status)
		}
		pauses = append(pauses, f.clock.Until(status.RetryAt))
		f.clock.Advance(pauses[len(pauses)-1])
	}
	if got := fmt.Sprint(pauses); got != "[250ms 500ms 1s 2s 4s 8s 16s 30s 30s]" {
		t.Errorf("the pauses were %s", got)
	}
	must(0, os.Remove(broken))
	if err := f.act("page").err; err != nil || f.List()[0].Health != plugin.Running {
		t.Errorf("once mended, it gives %v and is %s", err, f.List()[0].Health)
	}
}

func TestCallsWaitOutThePauseAfterRepeatedCrashes(t *testing.T) {
	f := newFixture(t, host.Settings{}).install("1")
	for range 4 {
		wantError(t, f.act("exit").err, "crashed")
	}
	ended := f.begin("page", "")
	must(0, f.clock.BlockUntilContext(t.Context(), 1))
	f.clock.Advance(f.clock.Until(f.List()[0].RetryAt))
	if err := (<-ended).err; err != nil {
		t.Error(err)
	}
}

func TestCloseEndsCallsAndAllThatAPluginStarted(t *testing.T) {
	f := newFixture(t, host.Settings{}).install("1")
	spawned := f.act("spawn")
	ended := f.begin("freeze", "")
	<-f.arrived
	f.Close()
	wantError(t, (<-ended).err, "stopping")
	awaitExit(spawned.Variables["pid"].String())
	awaitExit(spawned.Variables["helper"].String())
}

const doomedHostDir = "WFTUI_TEST_DOOMED_HOST"

// runDoomedHost starts a plugin, prints the log line that says so, and waits to be killed.
func runDoomedHost(dir string) {
	h := must(host.Open(host.Config{Dir: dir}))
	nothing, _ := h.Lookup(step.KindStep, "nothing")
	must(nothing.Run(context.Background(), new(step.Call), nil))
	fmt.Println(h.List()[0].Log[0].Text)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func TestNoPluginOutlivesAKilledHost(t *testing.T) {
	sockets := must(os.MkdirTemp("", "s"))
	defer os.RemoveAll(sockets)
	doomed := exec.Command(must(os.Executable()))
	f, helper := newFixture(t, host.Settings{}), filepath.Join(t.TempDir(), "pid")
	must(f.Install(t.Context(), script("acme", "1", "sleep 3600 >/dev/null 2>&1 & printf $! >'"+helper+"'"), "acme"))
	doomed.Env = []string{doomedHostDir + "=" + f.config.Dir, "TMPDIR=" + sockets}
	defer must(doomed.StdinPipe()).Close()
	output := bufio.NewReader(must(doomed.StdoutPipe()))
	must(0, doomed.Start())
	words := strings.Fields(must(output.ReadString('\n')))
	must(0, doomed.Process.Kill())
	_ = doomed.Wait()
	awaitExit(words[len(words)-1])
	awaitExit(string(must(os.ReadFile(helper))))
	if left := must(os.ReadDir(sockets)); len(left) > 0 {
		t.Errorf("the kill left %v", left)
	}
}
