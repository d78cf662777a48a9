package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func startOn(w *servicetest.Workspace, model, payload string) api.Instance {
	w.T.Helper()
	return servicetest.Call(w, w.Admin, api.Start, api.StartRequest{Model: model, Payload: payload})
}

func lastDetail(instance api.Instance) string {
	return instance.History[len(instance.History)-1].Detail
}

func TestScriptsAndSlowExpressionsChooseBranches(t *testing.T) {
	for _, header := range []string{"", "transient: true\n"} {
		w := servicetest.New(t)
		w.Page(page, strings.Repeat("long ", 100_000)+"title")
		model := w.Sync(header + `id: m
steps:
  - or:
      - {script: 'props["jcr:title"] == "another"', steps: []}
      - {when: 'props["jcr:title"] endsWith "another"', steps: []}
      - {when: 'props["jcr:title"] endsWith "title"', steps: [{id: count, process: set, args: {count: "${(props.count ?? 0) + 1}"}}]}
  - {goto: count, script: 'props.count < 3'}`)
		want(t, header+"state", startOn(w, model, page).State, api.Completed)
		want(t, header+"count", w.Props(page)["count"].String(), "3")
	}
}

func TestASlowUntilIsWaitedFor(t *testing.T) {
	w := servicetest.New(t)
	model := w.Sync(`{id: m, steps: [{wait: {until: 'let hour = duration("1h"); now() + hour'}}]}`)
	instance := startOn(w, model, w.Page(page, "Page"))
	want(t, "wait", lastDetail(instance), "until "+w.Clock.Now().Add(time.Hour).UTC().Format(time.RFC3339))
}

func TestRunawayCodeFailsOnlyItsStep(t *testing.T) {
	w := servicetest.New(t)
	w.Page(page, "The ultimate guide to ski touring around Mont Blanc in the winter season!")
	for i, c := range []struct{ step, failure string }{
		{`{or: [{script: '/^(\w+\s?)+(?!.)$/.test(props["jcr:title"])'}]}`, "the script failed: it "},
		{`{or: [{script: '"x".repeat(8e9) != ""'}]}`, "the script failed"},
		{`{wait: {until: 'len(uniq(1..200000))'}}`, "ran for more than"},
		{`{id: spin, goto: spin, when: 'props["jcr:title"] != ""'}`, "limit of 10000 rounds"},
	} {
		instance := startOn(w, w.Sync(fmt.Sprintf("{id: m%d, steps: [%s]}", i, c.step)), page)
		if got := lastDetail(instance); !strings.Contains(got, c.failure) {
			t.Errorf("%s ended with %q, want %q", c.step, got, c.failure)
		}
	}
	want(t, "a sound script afterwards", startOn(w, w.Sync(`{id: sound, steps: [{or: [{script: "true"}]}]}`), page).State, api.Completed)
}
