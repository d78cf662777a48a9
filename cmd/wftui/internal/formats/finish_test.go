package formats

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/cmd/wftui/internal/workspace"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail/sink"
	"github.com/wftui/wftui/storage"
)

func TestEveryFormatOpensAndFinishes(t *testing.T) {
	for format := 1; format <= storage.Format; format++ {
		kept := filepath.Join("testdata", strconv.Itoa(format))
		if _, err := os.Stat(kept); err != nil && format == storage.Format {
			continue // the present format gets its workspace when it is released
		}
		t.Run(fmt.Sprint("the directory of format ", format), func(t *testing.T) {
			w := open(t)
			must(t, os.CopyFS(w.Dir, os.DirFS(filepath.Join(kept, "workspace"))))
			finish(t, w)
		})
		t.Run(fmt.Sprint("the backup of format ", format), func(t *testing.T) {
			w := open(t)
			restore(t, w, filepath.Join(kept, "backup.tar.zst"))
			finish(t, w)
		})
	}
}

func open(t *testing.T) *workspace.Workspace {
	w, err := workspace.Open(workspace.Options{Dir: t.TempDir(), Clock: clockwork.NewFakeClockAt(made)})
	must(t, err)
	return w
}

func restore(t *testing.T, w *workspace.Workspace, backup string) {
	connection, err := w.Connect(t.Context(), workspace.Command)
	must(t, err)
	run(t, connection, "restore", backup)
	must(t, connection.Close())
}

func finish(t *testing.T, w *workspace.Workspace) {
	mailbox, err := sink.Start(sink.Options{})
	must(t, err)
	defer mailbox.Close()
	working := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer working.Close()
	claim, err := w.TakeOver(t.Context())
	must(t, err)
	settings, err := w.Settings()
	must(t, err)
	settings.SMTP = mailbox.Settings()
	server, err := claim.Open(settings)
	must(t, err)
	defer server.Close()

	run(t, server, "check")
	checkLog(t, server)
	var kinds []api.WaitKind
	for _, instance := range running(t, server) {
		for _, place := range instance.Waiting {
			kinds = append(kinds, place.Kind)
		}
	}
	if slices.Sort(kinds); fmt.Sprint(slices.Compact(kinds)) != "[container external failed process retry task timer]" {
		t.Errorf("the instances wait for %v", kinds)
	}

	// What an administrator has to do, before ten days pass and people do theirs.
	for _, command := range []string{
		"content set /content/site/retried/jcr:content url=" + working.URL,
		"content set /content/site/failed/jcr:content url=" + working.URL,
		"instance retry --all --yes", "instance resume --all --yes", "plugin release initiator", "plugin release version", "bulk resume 2",
	} {
		run(t, server, strings.Fields(command)...)
	}
	w.Clock.(*clockwork.FakeClock).Advance(10 * text.Day)
	for deadline := time.Now().Add(time.Minute); !allDone(t, server); {
		if must(t, server.Service.CatchUp(t.Context())); time.Now().After(deadline) {
			t.Fatalf("work is left:\n%s%s", run(t, server, "instance", "list", "--state", "running"), run(t, server, "status"))
		}
		for _, instance := range running(t, server) {
			answer(t, server, instance)
		}
	}

	run(t, server, "check")
	checkOutcome(t, server, mailbox)
}

// checkLog requires that the log accounts for all that is live, also from before it was kept.
func checkLog(t *testing.T, client api.Client) {
	status, err := api.GetStatus.Call(t.Context(), client, api.None{})
	must(t, err)
	live, err := api.ListPublications.Call(t.Context(), client, api.PublicationsRequest{At: "0s"})
	must(t, err)
	if len(live.Items) != status.Published || status.Published == 0 {
		t.Errorf("the log has %d of the %d live documents", len(live.Items), status.Published)
	}
}

func running(t *testing.T, client api.Client) []api.Instance {
	page, err := api.ListInstances.Call(t.Context(), client, api.ListInstancesRequest{InstanceFilter: api.InstanceFilter{State: api.Running}})
	must(t, err)
	return page.Items
}

func allDone(t *testing.T, client api.Client) bool {
	status, err := api.GetStatus.Call(t.Context(), client, api.None{})
	must(t, err)
	runs, err := api.ListRuns.Call(t.Context(), client, api.Paging{})
	must(t, err)
	unfinished := func(run api.Run) bool { return run.Succeeded < run.Total }
	return status.Instances[api.Running] == 0 && len(status.Backlog) == 0 && !slices.ContainsFunc(runs.Items, unfinished)
}

// answer gives an instance one of the decisions or callbacks that it waits for.
func answer(t *testing.T, client *workspace.Owner, instance api.Instance) {
	for _, place := range instance.Waiting {
		switch {
		case place.Kind == api.WaitExternal:
			run(t, client, "callback", place.Token)
		case place.Kind == api.WaitTask && place.Holder == "legal":
			task, err := api.ShowTask.Call(t.Context(), client, api.TaskRequest{ID: place.Task})
			must(t, err)
			approver := service.Caller{User: []string{"ann", "bob"}[len(task.ApprovedBy)]}
			run(t, client.Client(approver), "task", "complete", place.Task, "--route", "Approve")
		case place.Kind == api.WaitTask && place.Due == nil:
			run(t, client, "task", "complete", place.Task, "--as", place.Holder)
		}
	}
}

func checkOutcome(t *testing.T, client api.Client, mailbox *sink.Server) {
	pages, err := api.ListChildren.Call(t.Context(), client, api.ListChildrenRequest{Path: "/content/site"})
	if must(t, err); len(pages.Items) != 16 {
		t.Errorf("the site has %d pages", len(pages.Items))
	}
	for _, page := range pages.Items {
		published, err := api.GetNode.Call(t.Context(), client, api.NodeRequest{Path: page.Path + "/jcr:content", Published: true})
		if count := published.Properties["count"].String(); count != "1" {
			t.Errorf("%s is published with the count %q: %v", page.Path, count, err)
		}
	}
	for command, want := range map[string]string{
		"content cat /content/terms.txt --published": "The terms.",
		"instance show 1": "Fine",
		"start review /content/site/review --key first": "Instance 1 is COMPLETED",
		"token list": "ann",
	} {
		if output := run(t, client, strings.Fields(command)...); !strings.Contains(output, want) {
			t.Errorf("wftui %s gave no %q:\n%s", command, want, output)
		}
	}
	var mail strings.Builder
	for _, arrival := range mailbox.Arrivals() {
		mail.Write(arrival.Raw)
	}
	for _, subject := range []string{"A job begins", "Still waiting"} { // one was queued, and one is a schedule's
		if arrived := strings.Count(mail.String(), "Subject: "+subject); arrived != 1 {
			t.Errorf("the email %q arrived %d times", subject, arrived)
		}
	}
}
