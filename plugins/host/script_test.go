package host_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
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

// inEachLanguage runs a test on the plugins in testdata, which do the same. Each brings a library along.
func inEachLanguage(t *testing.T, test func(t *testing.T, f *fixture)) {
	t.Setenv("HOST_TOKEN", "hush")
	const manifest = "name: acme\nversion: 1.10\nscript: "
	for interpreter, files := range map[string][]string{
		"python3": {
			"plugin.yaml", manifest + "main.py", "main.py", source("testdata/main.py"), "wftui.py", source("../script/python/wftui.py"),
			"vendor/helper.py", "MARK = '!'\ndef fail():\n    raise ValueError('boom')\n",
		},
		"node": {
			"plugin.yaml", manifest + "main.js", "main.js", source("testdata/main.js"), "wftui.js", source("../script/node/wftui.js"),
			"node_modules/helper/index.js", "exports.MARK = '!'; exports.fail = () => { throw new RangeError('boom') }",
		},
	} {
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
		const want = `[7,"x",["b","c"],"Ä\n!",2.5,null,["page","moved","file"],["/content/moved"],200000,"eu","yes","author","key"] 2 Date left ` +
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

func TestAScriptsFailureWritesNothingAndShowsItsOwnTrace(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, f *fixture) {
		for deed, c := range map[string]struct {
			permanent bool
			want      []string
		}{
			"raise":  {false, []string{"Error: boom\n", "helper", "main."}},
			"refuse": {true, []string{"not this one\n"}},
			"object": {true, []string{"property bad"}},
			"exit":   {false, []string{"cannot stomach it", "exit status 3"}},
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
