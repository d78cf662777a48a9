package service_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestAModelsSecretsAreForAdministrators(t *testing.T) {
	w := servicetest.New(t)
	reviewer := w.User("rita", "reviewers")
	w.Sync("id: inner\nsteps: [{participant: reviewers}]")
	w.Sync(`
id: outer
inputs: [note]
variables: {provider: "https://example.com/?key=SECRET", rounds: 0, note: none, verdict: open}
steps:
  - {container: inner}
  - {process: http, args: {url: "https://example.com/${vars.hook}", headers: {Authorization: 'Bearer ${vars["token"]}'}}}
`)
	servicetest.Call(w, w.Admin, api.Start, api.StartRequest{Model: "outer", Payload: w.Page("/content/a", "A"), Variables: data.Map{
		"hook": data.Text("SECRET"), "token": data.Text("SECRET"), "verdict": data.Text("fine"),
	}})
	for client, want := range map[*api.Client]string{&reviewer: "note rounds verdict", &w.Admin: "hook note provider rounds token verdict"} {
		task := servicetest.Call(w, *client, api.ShowTask, api.TaskRequest{ID: "2.1"})
		if got := strings.Join(slices.Sorted(maps.Keys(task.Variables)), " "); got != want {
			t.Errorf("the task shows %q, want %q", got, want)
		}
	}
	if found := servicetest.Call(w, reviewer, api.Inbox, api.InboxRequest{Search: "SECRET"}); len(found.Items) > 0 {
		t.Error("a search finds the secret")
	}
}
