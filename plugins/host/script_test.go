package host_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/fixtures/need"
	"github.com/wftui/wftui/plugins/host"
)

// zipOf takes names and contents in turn.
func zipOf(files ...string) io.Reader {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for i := 0; i < len(files); i += 2 {
		must(io.WriteString(must(archive.Create(files[i])), files[i+1]))
	}
	must(0, archive.Close())
	return &zipped
}

func source(path string) string { return string(must(os.ReadFile(path))) }

// scriptPlugins has the files of the plugins in testdata by their interpreter. They do the same, and each brings a library along.
func scriptPlugins() map[string][]string {
	const manifest = "name: acme\nversion: 1.10\nscript: "
	return map[string][]string{
		"python3": {
			"plugin.yaml", manifest + "main.py", "main.py", source("testdata/main.py"), "wftui.py", source("../script/python/wftui.py"),
			"vendor/helper.py", "MARK = '!'\ndef fail():\n    raise ValueError('boom')\n",
		},
		"node": {
			"plugin.yaml", manifest + "main.js", "main.js", source("testdata/main.js"), "wftui.js", source("../script/node/wftui.js"),
			"node_modules/helper/index.js", "exports.MARK = '!'; exports.fail = () => { throw new RangeError('boom') }",
		},
	}
}

func inEachLanguage(t *testing.T, test func(t *testing.T, f *fixture)) {
	t.Setenv("HOST_TOKEN", "hush")
	for interpreter, files := range scriptPlugins() {
		t.Run(interpreter, func(t *testing.T) {
			need.Program(t, interpreter)
			f := newFixture(t, host.Settings{Settings: map[string]string{"region": "eu"}, Secrets: map[string]host.Secret{"token": {Env: "HOST_TOKEN"}}})
			if status := must(f.Install(t.Context(), zipOf(files...), "acme")); status.Version != "1.10" || !status.Script {
				t.Fatalf("installed %+v", status)
			}
			test(t, f)
		})
	}
}

func (f *fixture) call(kind step.Kind, name string, call step.Call) attempt {
	handler, _ := f.Lookup(kind, name)
	outcome, err := f.content.Run(f.t.Context(), handler.Run, &call)
	return attempt{outcome, err}
}

const seenByAll = `[7,"x",["b","c"],"Ä\n!",2.5,null,["page","moved","file"],["/content/moved"],200000,"eu","yes","author","key"]`

func TestAScriptCanDoWhatAStepCan(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, f *fixture) {
		const page = "/content/page"
		must(0, f.content.Commit(content.Edit{Op: content.OpAdd, Path: page, Node: content.NewPage(content.Properties{"title": content.String("Ä\n"), "old": content.Long(1)})}))
		got := f.call(step.KindStep, "all", step.Call{
			Payload: page, Args: data.Text("needed=7,tags=b,c"), Variables: data.Map{"given": data.Text("yes")}, Initiator: "author", Key: "key",
		})
		must(0, got.err)
		props := f.content.Content().Published(page).Body().Props
		did := fmt.Sprintln(got.Variables["seen"], len(props), props["when"].Type, got.Route, got.Starts, got.Mails, got.Comment, got.Log, got.Progress)
		const want = seenByAll + " 2 Date left " +
			"[{other /content/page map[n:1]}] [{[legal] [] Subject Text}] with [secret] [WARN careful] [0.5]\n"
		if did != want {
			t.Errorf("got  %swant %s", did, want)
		}
		wantError(t, f.step("all").CheckArgs(t.Context(), data.Value(`{"prefx":"a"}`)), `did you mean "prefix"?`, "needed is required")
		wantError(t, f.step("all").CheckArgs(t.Context(), data.Value(`{"needed":"many"}`)), "does not fit")

		for _, args := range []string{"legal", "fallback=legal"} {
			if chosen := f.call(step.KindChooser, "owner", step.Call{Payload: page, Args: data.Text(args)}); chosen.Assignee != "legal" {
				t.Errorf("with %s, the chooser gives %+v", args, chosen)
			}
		}
		if checked := f.call(step.KindRule, "titled", step.Call{Payload: page}); checked.err != nil || checked.Holds || checked.Comment != "No title" {
			t.Errorf("the check gives %+v", checked)
		}
		wantError(t, f.call(step.KindRule, "writes", step.Call{Payload: page}).err, "may only read")
	})
}

func TestAStepSeesTheSameInTheTestKit(t *testing.T) {
	for interpreter, kit := range map[string]struct{ file, flag, test string }{
		"python3": {"python/wftui_testing.py", "-c", `import json, sys; sys.path.append("vendor")
import main, wftui_testing
site = wftui_testing.Site({"region": "eu"}, {"property=n&property.value=1": ["/content/moved"]})
site.add_page("/content/page", {"title": "Ä\n", "old": 1})
outcome = site.run(main.everything, "/content/page", {"needed": 7, "tags": ["b", "c"]}, vars={"given": "yes"}, initiator="author", key="key")
print(json.dumps([outcome.vars["seen"], list(site.props("/content/page"))], separators=(",", ":"), ensure_ascii=False))`},
		"node": {"node/wftui_testing.js", "-e", `const { Site } = require("./wftui_testing.js");
const site = new Site({ settings: { region: "eu" }, queries: { "property=n&property.value=1": ["/content/moved"] } });
site.addPage("/content/page", { title: "Ä\n", old: 1 });
site.run(require("./main.js").all, "/content/page", { args: { needed: 7, tags: ["b", "c"] }, vars: { given: "yes" }, initiator: "author", key: "key" })
  .then(({ vars }) => console.log(JSON.stringify([vars.seen, Object.keys(site.props("/content/page"))])));`},
	} {
		t.Run(interpreter, func(t *testing.T) {
			need.Program(t, interpreter)
			test := exec.Command(interpreter, kit.flag, kit.test)
			test.Dir = t.TempDir()
			for file := range slices.Chunk(append(scriptPlugins()[interpreter], filepath.Base(kit.file), source("../script/"+kit.file)), 2) {
				must(0, os.MkdirAll(filepath.Join(test.Dir, filepath.Dir(file[0])), 0o700))
				must(0, os.WriteFile(filepath.Join(test.Dir, file[0]), []byte(file[1]), 0o600))
			}
			if output, err := test.CombinedOutput(); !strings.Contains(string(output), "["+seenByAll+`,["title","when"]]`) {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
}

func TestAScriptsFailureWritesNothingAndShowsItsOwnTrace(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, f *fixture) {
		for deed, c := range map[string]struct {
			permanent bool
			want      []string
		}{
			"raise":    {false, []string{"Error: boom\n", "helper", "main."}},
			"refuse":   {true, []string{"not this one\n"}},
			"object":   {true, []string{"property bad"}},
			"nan":      {true, []string{"cannot keep", "main."}},
			"function": {true, []string{"cannot keep", "main."}},
			"wrap":     {false, []string{"Error: outer\n", "caused by ", "Error: boom\n"}},
			"exit":     {false, []string{"cannot stomach it", "exit status 3"}},
		} {
			err := f.act(deed).err
			wantError(t, err, c.want...)
			if step.IsPermanent(err) != c.permanent || f.visits(deed) != 0 || strings.Contains(fmt.Sprint(err), "wftui.py") || strings.Contains(fmt.Sprint(err), "wftui.js") || strings.Contains(fmt.Sprint(err), f.config.Dir) {
				t.Errorf("%s left %d visits, and gives (permanent: %v) %v", deed, f.visits(deed), step.IsPermanent(err), err)
			}
		}
	})
}

func TestASlowCallOfAScriptHoldsUpNoOther(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, f *fixture) {
		hanging := f.begin("hang", "")
		<-f.arrived
		f.clock.Advance(time.Hour - time.Minute)
		gate, open := newGate(t)
		var waiting []<-chan attempt
		for i := range 3 {
			waiting = append(waiting, f.begin(fmt.Sprint("page", i), gate))
			<-f.arrived
		}
		f.clock.Advance(time.Minute)
		wantError(t, (<-hanging).err, "timed out")
		open()
		for i, ended := range waiting {
			if got := <-ended; got.err != nil || f.visits(fmt.Sprint("page", i)) != 1 {
				t.Errorf("a call beside the one that hung gives %v", got.err)
			}
		}
	})
}

func TestSlowCallsDoNotGrowAScriptPastItsMemoryLimit(t *testing.T) {
	need.Program(t, "python3")
	const heavy = `import time, wftui
TABLE = b"x" * (40 << 20)
wftui.step("act")(lambda job, gate="": time.sleep(0.25))
wftui.serve()`
	f := newFixture(t, host.Settings{Memory: "200MiB"})
	must(f.Install(t.Context(), zipOf("plugin.yaml", "{name: acme, version: 1, script: main.py}", "main.py", heavy,
		"wftui.py", source("../script/python/wftui.py")), "acme"))
	var calls []<-chan attempt
	for range 32 {
		calls = append(calls, f.begin("page", ""))
	}
	for _, ended := range calls {
		must(0, (<-ended).err)
	}
	if log := fmt.Sprint(f.List()[0].Log); strings.Contains(log, "memory") {
		t.Errorf("the log is %s", log)
	}
}

// shellPlugin speaks the line protocol with no library at all.
const shellPlugin = `echo '{"parts":[{"kind":"step","name":"act","args":[{"name":"gate"}]}]}' >&4
while read -r call <&3; do
  echo '{"do":[{"op":"set","values":{"visits":"x"}}],"return":null}' >&4
done`

func TestAnyLanguageCanSpeakTheProtocolAndItsFilesAreRestored(t *testing.T) {
	f := newFixture(t, host.Settings{})
	manifest := "\uFEFFname: acme\r\nversion: 1\r\ncommand: [sh, main.sh]\r\n"
	must(f.Install(t.Context(), zipOf("__MACOSX/acme/._main.sh", "", "acme/plugin.yaml", manifest, `acme\main.sh`, shellPlugin), "acme.zip"))
	must(0, f.act("first").err)
	f.Close()
	unpacked := must(filepath.Glob(filepath.Join(f.config.Dir, "unpacked", "*", "main.sh")))
	must(0, os.WriteFile(unpacked[0], []byte("exit 1"), 0o600))
	f.open()
	if got := f.act("second"); got.err != nil || f.visits("second") != 1 {
		t.Errorf("after its file was changed, the script gives %v", got.err)
	}
}

func TestBadScriptsAreRefused(t *testing.T) {
	f := newFixture(t, host.Settings{})
	const head = "name: acme\nversion: 1\n"
	shell := func(script string) io.Reader {
		return zipOf("plugin.yaml", head+"command: [sh, main.sh]", "main.sh", script)
	}
	for want, upload := range map[string]io.Reader{
		"not a whole zip":                                    strings.NewReader("PK and nothing else"),
		"has no plugin.yaml":                                 zipOf("main.py", ""),
		"needs a name and a version":                         zipOf("plugin.yaml", ""),
		`line 3: unknown key "scrip"; did you mean "script"`: zipOf("plugin.yaml", head+"scrip: main.py"),
		`"main.py" is not in the plugin's`:                   zipOf("plugin.yaml", head+"script: main.py"),
		"write the command as a list":                        zipOf("plugin.yaml", head+"command: ruby main.rb"),
		"neither Python nor JavaScript":                      zipOf("plugin.yaml", head+"script: main.rb", "main.rb", ""),
		"lies outside its folder":                            zipOf("plugin.yaml", head, "../main.py", ""),
		"no-such-language is not installed":                  zipOf("plugin.yaml", head+"command: [no-such-language]"),
		"its own complaint":                                  shell("echo its own complaint; exit 1"),
		"before it declared its parts":                       shell("true"),
		"does not fit the protocol":                          shell("echo hello >&4; read -r _ <&3"),
		`the argument n has the type "float"`:                shell(`echo '{"parts":[{"kind":"step","name":"a","args":[{"name":"n","type":"float"}]}]}' >&4; read -r _ <&3`),
	} {
		_, err := f.Install(t.Context(), upload, "acme.zip")
		wantError(t, err, "cannot install acme.zip", want)
	}
	if left := must(filepath.Glob(filepath.Join(f.config.Dir, "staging", "*"))); len(f.List()) > 0 || len(left) > 0 {
		t.Errorf("%v is installed, and %v is left", f.List(), left)
	}
}
