package sdk_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/plugins/sdk"
	"github.com/wftui/wftui/plugins/sdktest"
)

const page = "/content/site/page"

func stepOf(run func(*sdk.Job) error) *sdk.Part {
	return sdk.Step("test", "", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error { return run(job) })
}

func newSite(t *testing.T) *sdktest.Site {
	site := sdktest.New(t)
	site.AddPage(page, sdktest.Values{"jcr:title": "Before", "old": true})
	return site
}

func TestReadsSeeEarlierWrites(t *testing.T) {
	site := newSite(t)
	outcome := site.MustRun(stepOf(func(job *sdk.Job) error {
		job.SetProp("jcr:title", "After")
		props, err := job.Props()
		job.Add(page+"/draft", "nt:unstructured")
		job.Move(page+"/draft", page+"/final")
		children, err2 := job.Children(page)
		job.Comment(fmt.Sprint(props["jcr:title"].Text(), children))
		return errors.Join(err, err2)
	}), sdktest.Call{Payload: page})
	if outcome.Comment != "After[jcr:content final]" || len(outcome.Edits) != 3 {
		t.Errorf("saw %q, with the edits %v", outcome.Comment, outcome.Edits)
	}
}

func TestAQuerySeesEarlierWrites(t *testing.T) {
	site := newSite(t)
	site.AddPage(page+"/other", sdktest.Values{"jcr:title": "Other"})
	outcome := site.MustRun(sdk.Step("find", "", func(ctx context.Context, job *sdk.Job, statement string) error {
		job.SetProp("jcr:title", "After")
		paths, err := job.Query(ctx, statement)
		job.SetVar("found", paths)
		return err
	}), sdktest.Call{Payload: page, Args: "SELECT * FROM [cq:Page] WHERE [jcr:content/jcr:title] = 'After'"})
	if got := outcome.Variables["found"].String(); got != `["`+page+`"]` {
		t.Errorf("found %s", got)
	}
}

func TestValuesKeepTheirTypes(t *testing.T) {
	site := newSite(t)
	values := map[string]any{"String": "é", "Long": 7, "Double": 2.0, "Boolean": true, "Date": time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)}
	site.MustRun(stepOf(func(job *sdk.Job) error {
		for name, value := range values {
			job.SetProp(name, value)
		}
		job.SetProp("none", []string(nil))
		job.SetProp("old", nil)
		return nil
	}), sdktest.Call{Payload: page})
	props := site.Props(page)
	for name, value := range values {
		if got := props[name]; got.Type.String() != name || fmt.Sprint(got.Native()) != fmt.Sprint(value) {
			t.Errorf("%v became %+v", value, got)
		}
	}
	if _, stays := props["old"]; stays || !props["none"].List {
		t.Errorf("got %v", props)
	}
}

func TestBinariesStreamBothWaysAtOnce(t *testing.T) {
	for _, size := range []int{0, 5, 512 << 10, 20<<20 + 1} {
		site, original := sdktest.New(t), strings.Repeat("0123456", size/7+1)[:size]
		site.AddAsset("/content/dam/a", "text/plain", strings.NewReader(original))
		site.AddFile("/content/copy", "text/plain", strings.NewReader("replaced"))
		site.MustRun(stepOf(func(job *sdk.Job) error {
			asset, err := job.PayloadNode()
			if err != nil {
				return err
			}
			binary, mediaType, _ := asset.File()
			source, err := job.Open(binary)
			if err != nil {
				return err
			}
			return errors.Join(job.WriteFile("/content/copy", mediaType, source), source.Close())
		}), sdktest.Call{Payload: "/content/dam/a"})
		if got := site.ReadFile("/content/copy"); got != original {
			t.Errorf("the copy of %d bytes differs, and has %d", size, len(got))
		}
	}
}

func TestWritingAFileReplacesNothingButBytes(t *testing.T) {
	const asset = "/content/dam/a"
	site := newSite(t)
	site.AddAsset(asset, "text/plain", strings.NewReader("old"))
	site.AddNode(asset+"/jcr:content/metadata", "nt:unstructured", sdktest.Values{"dc:title": "Mine"})
	write := stepOf(func(job *sdk.Job) error { return job.WriteFile(job.Payload(), "text/plain", strings.NewReader("new")) })

	site.MustRun(write, sdktest.Call{Payload: asset})
	if got := site.Node(asset); got.Type != "dam:Asset" || got.Title() != "Mine" || site.ReadFile(asset) != "new" {
		t.Errorf("the asset became %+v, and holds %q", got, site.ReadFile(asset))
	}
	for _, path := range []string{page, "/content/dam"} {
		if _, err := site.Run(write, sdktest.Call{Payload: path}); err == nil || !strings.Contains(err.Error(), "not a file") {
			t.Errorf("writing over %s gives %v", path, err)
		}
	}
}

func TestAStepSteersItsWorkflow(t *testing.T) {
	site := newSite(t)
	site.Settings["region"] = "eu"
	outcome := site.MustRun(stepOf(func(job *sdk.Job) error {
		job.SetVar("count", job.Var("count").Native().(int64)+1)
		job.Route(job.Setting("region"))
		job.Start("child", job.Payload(), map[string]any{"count": job.Var("count")})
		job.Terminate("handed over by " + job.Initiator())
		job.Log().With("a", 1).WithGroup("g").Warn("careful", "b", "x")
		job.Progress(7, "nearly")
		return nil
	}), sdktest.Call{Payload: page, Vars: sdktest.Values{"count": 1}})
	got := fmt.Sprintln(outcome.Variables, outcome.Route, outcome.Starts, outcome.Terminate, outcome.Comment, outcome.Log, outcome.Progress)
	if want := "map[count:2] eu [{child /content/site/page map[count:2]}] true handed over by admin [WARN careful a=1 g.b=x] [1]\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestAFailedAttemptWritesNothing(t *testing.T) {
	for want, c := range map[string]struct {
		permanent bool
		mistake   func(*sdk.Job)
	}{
		"panic: boom":        {false, func(*sdk.Job) { panic("boom") }},
		"without returning":  {false, func(*sdk.Job) { runtime.Goexit() }},
		"over the limit":     {true, func(job *sdk.Job) { job.SetVar("big", strings.Repeat("x", 17<<20)) }},
		"invalid UTF-8":      {true, func(job *sdk.Job) { job.Route("\xff") }},
		"property bad":       {true, func(job *sdk.Job) { job.SetProp("bad", map[string]int{"a": 1}) }},
		"variable bad":       {true, func(job *sdk.Job) { job.SetVar("bad", make(chan int)) }},
		"start with a slash": {true, func(job *sdk.Job) { job.Remove("relative") }},
		"/content/nowhere":   {true, func(job *sdk.Job) { job.Set("/content/nowhere", "a", 1) }},
		"not name a binary":  {true, func(job *sdk.Job) { job.SetProp("file", sdk.Binary{Hash: "photo.jpg"}) }},
		"close each when done": {false, func(job *sdk.Job) {
			binary, err := job.Store(io.MultiReader())
			for err == nil {
				_, err = job.Open(binary)
			}
			panic(err)
		}},
	} {
		site := newSite(t)
		_, err := site.Run(stepOf(func(job *sdk.Job) error {
			job.SetProp("jcr:title", "After")
			_, err := job.Props() // stages the write
			c.mistake(job)
			return err
		}), sdktest.Call{Payload: page})
		if !strings.Contains(fmt.Sprint(err), want) || sdktest.IsPermanent(err) != c.permanent || site.Props(page)["jcr:title"].Text() != "Before" {
			t.Errorf("want %q, got %v (permanent: %v) and %v", want, err, sdktest.IsPermanent(err), site.Props(page))
		}
	}
}

func TestACallThatCannotBeSentFailsForGood(t *testing.T) {
	for want, call := range map[string]sdktest.Call{
		"over the limit": {Vars: sdktest.Values{"big": strings.Repeat("x", 17<<20)}},
		"invalid UTF-8":  {Payload: "\xff"},
	} {
		if _, err := newSite(t).Run(stepOf(func(*sdk.Job) error { return nil }), call); !sdktest.IsPermanent(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestChoosersAndRulesOnlyRead(t *testing.T) {
	chooser := sdk.Chooser("c", "", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) (string, error) {
		job.SetProp("a", 1)
		return "legal", nil
	})
	rule := sdk.Rule("r", "", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) (bool, error) {
		job.SetVar("a", 1)
		return true, nil
	})
	for _, part := range []*sdk.Part{chooser, rule} {
		if _, err := newSite(t).Run(part, sdktest.Call{Payload: page}); !sdktest.IsPermanent(err) || !strings.Contains(err.Error(), "may only read") {
			t.Errorf("the %s gives %v", part.Info().Kind, err)
		}
	}
}
