package builtin_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/builtin"
	"github.com/wftui/wftui/plugins/inprocess"
	"github.com/wftui/wftui/plugins/sdk"
	"github.com/wftui/wftui/plugins/sdktest"
)

const page = "/content/site/page"

type values = sdktest.Values

func part(name string) *sdk.Part {
	parts := builtin.Declared()
	return parts[slices.IndexFunc(parts, func(h *sdk.Part) bool { return h.Info().Name == name })]
}

func newSite(t *testing.T) *sdktest.Site {
	site := sdktest.New(t)
	site.AddPage(page, values{"jcr:title": "Title", "draft": true})
	return site
}

func TestNoopNeedsNoHost(t *testing.T) {
	if _, err := inprocess.Handler(part("noop")).Run(t.Context(), &step.Call{Payload: page, Args: data.Text("anything")}, nil); err != nil {
		t.Error(err)
	}
}

func BenchmarkNoop(b *testing.B) {
	noop, call := inprocess.Handler(part("noop")), &step.Call{Payload: page}
	for b.Loop() {
		if _, err := noop.Run(b.Context(), call, nil); err != nil {
			b.Fatal(err)
		}
	}
}

func TestSet(t *testing.T) {
	site := newSite(t)
	site.AddNode("/content/plain", "nt:unstructured", nil)
	for payload, want := range map[string]string{page: "map[jcr:title:Title n:2]", "/content/plain": "map[n:2]"} {
		site.MustRun(part("set"), sdktest.Call{Payload: payload, Args: values{"n": 2, "draft": nil}})
		if got := fmt.Sprint(site.Props(payload).Native()); got != want {
			t.Errorf("%s has %s, want %s", payload, got, want)
		}
	}
}

func TestPublishingAndDeleting(t *testing.T) {
	site, call := newSite(t), sdktest.Call{Payload: page}
	if site.MustRun(part("activate"), call); site.Published(page) == nil {
		t.Error("activate published nothing")
	}
	if site.MustRun(part("deactivate"), call); site.Published(page) != nil {
		t.Error("deactivate left the page published")
	}
	if edits := site.MustRun(part("version"), sdktest.Call{Payload: page, Args: "launch"}).Edits; len(edits) != 1 || edits[0].Label != "launch" {
		t.Errorf("version gives %v", edits)
	}
	if site.MustRun(part("delete"), call); site.Node(page) != nil {
		t.Error("delete left the page")
	}
}

func TestContentStepsFailForGoodWithoutContent(t *testing.T) {
	site := newSite(t)
	for name, args := range map[string]any{"set": "a=b", "activate": nil, "deactivate": nil, "version": nil, "delete": nil} {
		for payload, want := range map[string]string{"https://example.com/a": "not a content path", "/content/gone": "does not exist"} {
			if name == "deactivate" && payload == "/content/gone" {
				site.MustRun(part(name), sdktest.Call{Payload: payload}) // it may still be published
			} else if _, err := site.Run(part(name), sdktest.Call{Payload: payload, Args: args}); !step.IsPermanent(err) || !strings.Contains(err.Error(), want) {
				t.Errorf("%s on %s gives %v", name, payload, err)
			}
		}
	}
}

func TestRequire(t *testing.T) {
	site := newSite(t)
	call := sdktest.Call{Payload: page, Vars: values{"n": 2}, Now: time.Date(2031, 6, 1, 0, 0, 0, 0, time.UTC)}
	call.Args = `props["jcr:title"] == "Title" && vars.n > 1 && now().Year() == 2031`
	site.MustRun(part("require"), call)
	for want, args := range map[string]any{"does not hold: vars.n > 2": "vars.n > 2", "still a draft": values{"when": "!props.draft", "message": "still a draft"}} {
		call.Args = args
		if _, err := site.Run(part("require"), call); !step.IsPermanent(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v", args, err)
		}
	}
	if site.CheckArgs(part("require"), "vars.n >") == nil {
		t.Error("a broken expression passes the check")
	}
}

func TestStepsThatTouchNoContent(t *testing.T) {
	site := sdktest.New(t)
	variables := site.MustRun(part("set-variables"), sdktest.Call{Args: values{"tags": []int{1, 2}}}).Variables
	mails := site.MustRun(part("email"), sdktest.Call{Args: values{"to": "legal, ops@example.com", "subject": "Hello", "body": "Text"}}).Mails
	assignee := site.MustRun(part("initiator"), sdktest.Call{Initiator: "author"}).Assignee
	if got := fmt.Sprint(variables, mails, assignee); got != "map[tags:[1,2]] [{[legal ops@example.com] [] Hello Text}]author" {
		t.Errorf("got %s", got)
	}
}
