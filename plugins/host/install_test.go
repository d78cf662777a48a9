package host_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/plugin"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/host"
	"github.com/wftui/wftui/plugins/inprocess"
)

func (f *fixture) binaries() []string {
	return must(filepath.Glob(filepath.Join(f.config.Dir, "bin", "*")))
}

func TestBadBinariesAreRefusedAndTheGoodOneLoads(t *testing.T) {
	f := newFixture(t, host.Settings{}).install("1.0")
	for _, c := range []struct {
		binary io.Reader
		want   []string
	}{
		{script("chatty", "1", "echo warming up"), []string{`"warming up"`, "print nothing before"}},
		{script("old", "1", "echo '1|0|unix|none|grpc'; read _"), []string{"version 0", "version 1", "rebuild"}},
		{script("dying", "1", "echo no licence >&2; exit 4"), []string{"exit status 4", "no licence"}},
		{strings.NewReader("package main\n"), []string{"not a program", "go build"}},
		{strings.NewReader(""), []string{"not a program"}},
		{script("Two Words", "1", ""), []string{`"Two Words"`, "lower-case"}},
		{script("rival", "1", ""), []string{"rival and acme both claim the step nothing"}},
	} {
		_, err := f.Install(t.Context(), c.binary, "./the-binary")
		wantError(t, err, append(c.want, "./the-binary")...)
		if strings.Contains(fmt.Sprint(err), "no such file") {
			t.Errorf("the plugin's socket directory went before the plugin: %v", err)
		}
	}
	if got := f.act("page"); got.err != nil || len(f.List()) != 1 || len(f.binaries()) != 1 {
		t.Errorf("got %v, with %v in %v", got.err, f.List(), f.binaries())
	}
}

func TestABuiltInNameCannotBeClaimed(t *testing.T) {
	f := newFixture(t, host.Settings{})
	f.config.Builtins = []step.Handler{inprocess.Handler(testParts("")[0])}
	f.open()
	_, err := f.Install(t.Context(), script("acme", "1", ""), "acme")
	wantError(t, err, "the step nothing is built in")
}

func TestOpenKnowsThePartsAndStartsNothing(t *testing.T) {
	f := newFixture(t, host.Settings{}).install("1.0")
	f.Close()
	f.open()
	want := inprocess.Handler(testParts("")[1]).Info()
	want.Plugin, want.Version = "acme", "1.0"
	if got := f.step("act").Info(); fmt.Sprint(got) != fmt.Sprint(want) || f.List()[0].Health != plugin.Idle {
		t.Errorf("got %+v, which is %s", got, f.List()[0].Health)
	}
	wantError(t, f.step("act").CheckArgs(t.Context(), data.Text("gait=1")), `did you mean "gate"?`)
}

func TestAChangedBinaryIsRefusedUntilInstalledAgain(t *testing.T) {
	f := newFixture(t, host.Settings{}).install("1.0")
	must(0, os.WriteFile(f.binaries()[0], must(io.ReadAll(script("acme", "6.6", ""))), 0o700))
	wantError(t, f.act("page").err, "has changed since it was installed")
	if got := f.install("1.0").act("page"); got.err != nil {
		t.Error(got.err)
	}
}

func TestCallsUnderWayOutliveUpgradeAndRollback(t *testing.T) {
	f := newFixture(t, host.Settings{}).install("1")
	gate, open := newGate(t)
	early := f.begin("early", gate)
	<-f.arrived
	upgraded := f.install("2").act("page")
	earlier := f.List()[0].Earlier
	must(f.Rollback("acme"))
	rolledBack := f.act("page")
	open()
	var versions []string
	for _, a := range []attempt{<-early, upgraded, rolledBack} {
		versions = append(versions, must(a.Variables, a.err)["version"].String())
		if len(versions) < 3 {
			awaitExit(a.Variables["pid"].String())
		}
	}
	if !slices.Equal(versions, []string{"1", "2", "1"}) || !slices.Equal(earlier, []string{"1"}) {
		t.Errorf("the versions %v ran, and %v could be rolled back to", versions, earlier)
	}
	_, err := f.Rollback("acme")
	wantError(t, err, "no earlier version")
}

func TestRemove(t *testing.T) {
	f := newFixture(t, host.Settings{}).install("1").install("2")
	pid := f.act("page").Variables["pid"].String()
	wantError(t, f.Remove("acmee"), `did you mean "acme"?`)
	must(0, f.Remove("acme"))
	awaitExit(pid)
	f.open()
	if _, found := f.Lookup(step.KindStep, "act"); found || len(f.binaries()) > 0 {
		t.Errorf("the step is found: %v; binaries: %v", found, f.binaries())
	}
}

func TestABundledPluginRunsOutOfProcessAndGivesWay(t *testing.T) {
	f := newFixture(t, host.Settings{})
	f.config.Bundled = []host.Bundled{{Name: "acme", Version: "0", Parts: testParts("0"), Path: must(os.Executable()), Args: []string{"acme", "0"}}}
	f.open()
	if err := f.step("act").CheckArgs(t.Context(), nil); err != nil || f.List()[0].Health != plugin.Idle {
		t.Errorf("checking args gives %v, and leaves it %s", err, f.List()[0].Health)
	}
	if got := f.act("page"); got.err != nil || got.Variables["pid"].String() == fmt.Sprint(os.Getpid()) {
		t.Errorf("got %+v", got)
	}
	wantError(t, f.Remove("acme"), "part of wftui")
	if got := f.install("1").act("page").Variables["version"].String(); got != "1" {
		t.Errorf("version %s ran", got)
	}
}

func TestSettingsAndSecrets(t *testing.T) {
	t.Setenv("HOST_KEY", "from-env")
	f := newFixture(t, host.Settings{
		Settings: map[string]string{"region": "eu"}, Env: map[string]string{"GIVEN": "yes"},
		Secrets: map[string]host.Secret{"token": {File: "token.txt"}, "key": {Env: "HOST_KEY"}},
	}).install("1")
	wantError(t, f.act("settings").err, "its secret token cannot be read")
	must(0, os.WriteFile(filepath.Join(f.config.Dir, "..", "token.txt"), []byte("\uFEFFfrom-file\r\n"), 0o600))
	f.clock.Advance(f.clock.Until(f.List()[0].RetryAt))
	if got := f.act("settings"); got.Variables["seen"].String() != `["eu","from-file","from-env","yes",""]` || got.Comment != "signed in with [secret]" {
		t.Errorf("the plugin saw %s, and said %q", got.Variables["seen"], got.Comment)
	}
	leak := f.act("leak")
	if shown := fmt.Sprint(leak.err, leak.Log, f.List()[0].Log); strings.Contains(shown, "from-file") || strings.Count(shown, "[secret]") != 4 {
		t.Errorf("people see %s", shown)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for want, settings := range map[string]host.Settings{
		"plugins.acme.timeout":       {Timeout: "soon"},
		"plugins.acme.memory":        {Memory: "512"},
		"plugins.acme.concurrency":   {Concurrency: -1},
		"plugins.acme.secrets.token": {Secrets: map[string]host.Secret{"token": {}}},
	} {
		_, err := host.Open(host.Config{Dir: t.TempDir(), Settings: map[string]host.Settings{"acme": settings}})
		wantError(t, err, want)
	}
}

func TestAMisspeltSectionIsNamedInThePluginsLog(t *testing.T) {
	f := newFixture(t, host.Settings{}).install("1")
	f.Close()
	f.config.Settings = map[string]host.Settings{"acmee": {}}
	f.open()
	if log := fmt.Sprint(f.List()[0].Log); !strings.Contains(log, `plugins.acmee in wftui.yaml names no installed plugin; did you mean "acme"?`) {
		t.Errorf("the log is %s", log)
	}
}

func TestAPluginThatPassesItsMemoryLimitIsStopped(t *testing.T) {
	f := newFixture(t, host.Settings{Memory: "64MiB"}).install("1")
	wantError(t, f.act("hoard").err, "more than 64 MiB of memory", "plugins.acme.memory")
	if got := f.act("page"); got.err != nil || f.visits("hoard") != 0 {
		t.Errorf("the next call gives %v, and the stopped one left %d visits", got.err, f.visits("hoard"))
	}
	if log := fmt.Sprint(f.List()[0].Log); !strings.Contains(log, "was stopped for using more than 64 MiB") {
		t.Errorf("the log is %s", log)
	}
}

func TestHealthCountsAndLogOutliveTheHostButNotTheVersion(t *testing.T) {
	f := newFixture(t, host.Settings{}).install("1")
	f.act("page")
	f.act("exit")
	f.Close()
	f.open()
	status := f.List()[0]
	if act := status.Parts[1]; act.Calls != 2 || act.Failures != 1 || !strings.Contains(fmt.Sprint(status.Log), "cannot stomach") {
		t.Errorf("after a restart: %+v", status)
	}
	if status := f.install("2").List()[0]; status.Parts[1].Calls != 0 || len(status.Log) != 0 || status.Health != plugin.Idle {
		t.Errorf("after an upgrade: %+v", status)
	}
}
