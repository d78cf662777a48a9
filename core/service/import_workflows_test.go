package service_test

import (
	"archive/zip"
	"bytes"
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/fixtures/need"
	"github.com/wftui/wftui/plugins/assets"
	"github.com/wftui/wftui/plugins/builtin"
	"github.com/wftui/wftui/plugins/inprocess"
	"github.com/wftui/wftui/plugins/sdk"
)

func importPackage(w *servicetest.Workspace, folder string) api.ImportResult {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	w.Must(archive.AddFS(os.DirFS(folder)))
	w.Must(archive.Close())
	result, err := api.Import.Upload(w.T.Context(), w.Admin, api.ImportRequest{Name: folder + "/", Replace: true, NoLaunchers: true}, &zipped)
	w.Must(err)
	return result
}

func TestRealPackagesImportWithEveryModelAndLauncher(t *testing.T) {
	packages := need.Samples(t, "aem/*")
	w := servicetest.NewWith(t, servicetest.Options{Handlers: append(inprocess.Handlers(assets.Parts()...), builtin.CallSteps(nil))})
	var models, launchers, ready int
	var differing []string
	for _, folder := range packages {
		result := importPackage(w, folder)
		models, launchers = models+result.Models, launchers+result.Launchers
		for _, m := range result.Workflows.Models {
			if m.Ready {
				ready++
			}
			exported := servicetest.Call(w, w.Admin, api.ExportModel, api.ModelRequest{ID: m.ID})
			if !servicetest.Call(w, w.Admin, api.SyncModel, exported).Unchanged {
				t.Errorf("%s does not sync back unchanged", m.ID)
			}
			if strings.Contains(strings.Join(m.Notes, "\n"), "two forms differ") {
				differing = append(differing, m.ID)
			}
		}
		if again := importPackage(w, folder); len(again.Workflows.Replaces) > 0 {
			t.Errorf("importing %s again replaces %v", folder, again.Workflows.Replaces)
		}
	}
	if len(packages) != 11 || models != 33 || ready != 12 || launchers != 21 || !slices.Equal(differing, []string{"dam/update_asset-aem", "update_asset_marketing", "wknd-page-approval"}) {
		t.Errorf("%d packages gave %d models, %d of them ready, and %d launchers, and the forms of %v differ", len(packages), models, ready, launchers, differing)
	}
}

func TestAdobesRequestForActivationPublishesAfterOneApproval(t *testing.T) {
	site, stock := need.Samples(t, "wknd")[0], need.Samples(t, "aem/*archetype11")[0]
	w := servicetest.New(t)
	importPackage(w, site)
	importPackage(w, stock)
	published := func() []string {
		files, err := fs.Glob(os.DirFS(w.PublishDir), "content/wknd/us/en*")
		w.Must(err)
		return files
	}
	wantAt(t, w.Start(w.Admin, "/etc/workflow/models/request_for_activation", "/content/wknd/us/en"), "RUNNING", "approve-content")
	if files := published(); len(files) > 0 {
		t.Errorf("%v were published before the approval", files)
	}
	wantAt(t, w.Complete(w.Admin, ""), "COMPLETED")
	if len(published()) == 0 {
		t.Error("the page was not published")
	}
}

func TestEachRouteOfTheWKNDApprovalRunsToItsEnd(t *testing.T) {
	folder := need.Samples(t, "aem/*aem-wknd")[0]
	w := servicetest.New(t, sdk.Step("com.adobe.aem.guides.wknd.core.workflows.SetPageApprovalProcess", "Stand in for Java",
		func(_ context.Context, job *sdk.Job, args struct {
			Status string `arg:"status,whole"`
		}) error {
			job.SetVar("status", args.Status)
			return nil
		}))
	reviewer, payload := w.User("reviewer", "wknd-group"), w.Page(page, "News")
	importPackage(w, folder)
	decide := func(route string) api.Instance {
		w.Complete(reviewer, "")
		return w.Complete(reviewer, route)
	}
	for route, status := range map[string]string{"Approve": "=Approved", "Reject": "=Rejected", "Request Changes": "=Changes_Requested"} {
		w.Start(w.Admin, "wknd-page-approval", payload)
		instance := decide(route)
		wantText(t, instance.Variables["status"].String(), status)
		if route == "Request Changes" {
			wantAt(t, w.Complete(w.Admin, ""), "RUNNING", "request-for-content-review")
			instance = decide("Approve")
		}
		wantAt(t, instance, "COMPLETED")
	}
}

func TestATeamsTimeoutHandlerRunsOnlyWhileItsTaskIsOverdue(t *testing.T) {
	const source = `<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" jcr:primaryType="cq:Page"><jcr:content jcr:title="Late"><flow jcr:title="">
		<review jcr:title="Review"><metaData PARTICIPANT="admin" timeoutHandler="com.example.Late" timeoutMillis="3600"/></review>
		<or orSplit="true" branches="2" branchName1="Approve" branchName2="Reject">
			<_x0031_ jcr:title=""><a jcr:title="Publish"><metaData PROCESS="com.day.cq.wcm.workflow.process.ActivatePageProcess"/></a></_x0031_>
			<_x0032_ jcr:title=""><a jcr:title="Revise"><metaData PARTICIPANT="admin"/></a></_x0032_>
		</or></flow></jcr:content></jcr:root>`
	file := api.ModelSource{Name: "late.xml", Source: source}
	bare := servicetest.New(t)
	if missing := servicetest.Call(bare, bare.Admin, api.SyncModel, file).Missing; !slices.Equal(missing, []string{"com.example.Late"}) {
		t.Errorf("it misses %v", missing)
	}
	w := servicetest.New(t, sdk.Step("com.example.Late", "Stand in for Java", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		job.SetVar("late", true)
		return nil
	}))
	servicetest.Call(w, w.Admin, api.SyncModel, file)
	payload := w.Page(page, "News")

	prompt := w.Start(w.Admin, "late", payload)
	w.Complete(w.Admin, "Reject")
	w.Advance(2 * time.Hour)
	wantAt(t, w.Show(prompt.ID), "RUNNING", "revise")
	if instance := w.Complete(w.Admin, ""); instance.Variables["late"] != nil {
		t.Error("the handler ran after its task was done")
	}

	overdue := w.Start(w.Admin, "late", payload)
	w.Advance(2 * time.Hour)
	wantText(t, w.Show(overdue.ID).Variables["late"].String(), "true")
	wantAt(t, w.Complete(w.Admin, "Approve"), "COMPLETED")
	if files, _ := fs.Glob(os.DirFS(w.PublishDir), payload[1:]+".json"); len(files) != 1 {
		t.Error("the approved page was not published")
	}
}
