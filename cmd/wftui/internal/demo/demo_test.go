package demo_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/wftui/wftui/cmd/wftui/internal/demo"
	"github.com/wftui/wftui/cmd/wftui/internal/workspace"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/plugins/assets"
	"github.com/wftui/wftui/plugins/example"
	"github.com/wftui/wftui/plugins/host"
	"github.com/wftui/wftui/plugins/script"
)

const asPlugin, asAssets, asAdapter = "serve-example-plugin", "serve-assets", "serve-script"

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, asPlugin) {
		example.Serve()
		return
	}
	if slices.Contains(os.Args, asAssets) {
		assets.Serve()
		return
	}
	if slices.Contains(os.Args, asAdapter) {
		script.Serve(os.Args[2])
		return
	}
	m.Run()
}

func TestSeed(t *testing.T) {
	client := seeded(t)
	for name, check := range map[string]func(*testing.T, api.Client){
		"every state is there":          everyState,
		"everyone has a task":           everyoneHasATask,
		"every kind of wait is there":   everyKindOfWait,
		"the plugin tagged the news":    newsIsTagged,
		"a script has marked a page":    pageIsMarked,
		"a review shows changed words":  reviewShowsWords,
		"an old review has escalated":   oldReviewEscalated,
		"a picture was processed":       pictureWasProcessed,
		"bulk runs of every kind":       runsOfEveryKind,
		"a yearly review is overdue":    reviewIsOverdue,
		"only AEM's model lacks a step": modelsAreWhole,
		"imports are there":             importsAreThere,
		"reminders were sent":           remindersWereSent,
	} {
		t.Run(name, func(t *testing.T) { check(t, client) })
	}
}

func everyState(t *testing.T, client api.Client) {
	status := call(t, client, api.GetStatus, api.None{})
	for _, state := range api.States {
		if status.Instances[state] == 0 {
			t.Errorf("no instance is %s", state)
		}
	}
	if status.Failed != 1 {
		t.Errorf("%d instances have failed, want 1", status.Failed)
	}
}

func everyoneHasATask(t *testing.T, client api.Client) {
	for _, user := range demo.Users() {
		oversees := user == "lead" || user == "auditor"
		if len(call(t, api.As(client, user), api.Inbox, api.InboxRequest{All: oversees}).Items) == 0 {
			t.Errorf("%s has an empty inbox", user)
		}
	}
}

func everyKindOfWait(t *testing.T, client api.Client) {
	found := map[api.WaitKind]bool{}
	for _, instance := range call(t, client, api.ListInstances, api.ListInstancesRequest{}).Items {
		for _, waiting := range instance.Waiting {
			found[waiting.Kind] = true
		}
	}
	for _, kind := range []api.WaitKind{api.WaitTask, api.WaitTimer, api.WaitExternal, api.WaitChild, api.WaitFailed} {
		if !found[kind] {
			t.Errorf("no instance waits at a %s", kind)
		}
	}
}

func newsIsTagged(t *testing.T, client api.Client) {
	page := call(t, client, api.GetNode, api.NodeRequest{Path: "/content/ferries/news/harbour-works/jcr:content", Published: true})
	if got, want := page.Properties["cq:tags"].String(), `["ferries:place/northquay","ferries:content-type/news"]`; got != want {
		t.Errorf("the published tags are %s, want %s", got, want)
	}
}

func pageIsMarked(t *testing.T, client api.Client) {
	page := call(t, client, api.GetNode, api.NodeRequest{Path: "/content/ferries/fares/groups/jcr:content"})
	if got := page.Properties["checkedBy"].String(); got != "author" {
		t.Errorf("the page was checked by %q, want author", got)
	}
}

func reviewShowsWords(t *testing.T, client api.Client) {
	words := call(t, client, api.PreviewNode, api.NodeRequest{Path: "/content/ferries/legal/privacy"}).Words
	if !slices.Contains(words, api.Span{Kind: "removed", Text: "24"}) || !slices.Contains(words, api.Span{Kind: "added", Text: "12"}) {
		t.Errorf("the changed words are %+v, want 24 replaced by 12", words)
	}
}

func oldReviewEscalated(t *testing.T, client api.Client) {
	oldest := call(t, client, api.Inbox, api.InboxRequest{All: true, Model: "publish-approval"}).Items[0]
	if age := time.Since(oldest.Created); oldest.Assignee != "legal-leads" || age < 14*24*time.Hour {
		t.Errorf("the oldest legal review is %s old and with %s, want weeks and legal-leads", age, oldest.Assignee)
	}
}

func remindersWereSent(t *testing.T, client api.Client) {
	if len(call(t, client, api.ListMail, api.ListMailRequest{Rule: "legal", State: api.MailSent}).Items) == 0 {
		t.Error("the rule legal has sent nothing")
	}
}

func reviewIsOverdue(t *testing.T, client api.Client) {
	tasks := call(t, client, api.Inbox, api.InboxRequest{All: true, Model: "yearly-review"}).Items
	if !slices.ContainsFunc(tasks, func(task api.Task) bool { return task.Overdue && task.Instructions != "" }) {
		t.Errorf("the yearly reviews are %+v", tasks)
	}
}

func runsOfEveryKind(t *testing.T, client api.Client) {
	runs := call(t, client, api.ListRuns, api.Paging{}).Items
	if len(runs) != 5 || runs[1].Undoes != runs[2].ID {
		t.Fatalf("the runs are %+v, want five, of which one has undone another", runs)
	}
	runs = slices.Delete(runs, 1, 3)
	if runs[2].Succeeded != 2 || runs[0].State != api.RunStopped || runs[0].Succeeded == 0 || runs[1].State != api.RunCompleted || runs[1].Failed == 0 {
		t.Errorf("the runs are %+v, want one stopped part of the way, one completed with failures and one without", runs)
	}
}

func pictureWasProcessed(t *testing.T, client api.Client) {
	renditions := call(t, client, api.GetNode, api.NodeRequest{Path: "/content/dam/ferries/sunset.png/jcr:content/renditions"}).Children
	for _, name := range []string{"cq5dam.web.1280.1280.jpeg", "teaser.jpeg", "cq5dam.watermark.png", "uploaded"} {
		if !slices.Contains(renditions, name) {
			t.Errorf("%s is not among %v", name, renditions)
		}
	}
}

func modelsAreWhole(t *testing.T, client api.Client) {
	for _, model := range call(t, api.As(client, "author"), api.ListModels, api.None{}) {
		if (len(model.Missing) > 0) != (model.ID == "notify-ports") {
			t.Errorf("%s lacks %v", model.ID, model.Missing)
		}
	}
}

// seeded returns the administrator's client for a demo that runs on the real clock.
func seeded(t *testing.T) api.Client {
	ws, err := workspace.Open(workspace.Options{Dir: t.TempDir(), ScriptAdapter: []string{os.Args[0], asAdapter}, Bundled: []host.Bundled{
		demo.Plugin(os.Args[0], asPlugin),
		{Name: assets.Name, Parts: assets.Parts(), Path: os.Args[0], Args: []string{asAssets}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	mailServer, err := demo.StartMailServer(ws)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(mailServer.Close)
	if err := demo.Seed(t.Context(), ws, time.Now()); err != nil {
		t.Fatal(err)
	}
	connection, err := ws.Connect(t.Context(), workspace.Console)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := connection.Close(); err != nil {
			t.Error(err)
		}
	})
	return connection
}

func call[Params, Result any](t *testing.T, client api.Client, op api.Op[Params, Result], params Params) Result {
	t.Helper()
	result, err := op.Call(t.Context(), client, params)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
