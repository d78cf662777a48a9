package reclaim_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/blob"
	"github.com/wftui/wftui/storage/postgres"
	"github.com/wftui/wftui/storage/postgres/pgtest"
)

const day = 24 * time.Hour

func upload(w *servicetest.Workspace, path, text string) error {
	_, err := api.AddNode.Upload(w.T.Context(), w.Admin, api.AddRequest{Path: path, File: true}, strings.NewReader(text))
	return err
}

func holds(w *servicetest.Workspace, text string) bool {
	binary, _ := blob.Measure(strings.NewReader(text))
	file, err := w.Blobs.Open(binary)
	if err == nil {
		w.Must(file.Close())
	}
	return err == nil
}

func checkIsClean(w *servicetest.Workspace) {
	w.T.Helper()
	if flaws := servicetest.Call(w, w.Admin, api.CheckWorkspace, api.CheckWorkspaceRequest{}).Flaws; len(flaws) > 0 {
		w.T.Errorf("check finds %+v", flaws)
	}
}

func inRecords(w *servicetest.Workspace, text string) (tables []string) {
	w.Must(w.DB.View(func(r storage.Reader) error {
		for _, table := range storage.Portable(storage.Format) {
			for record := range table.Encoded(r) {
				if bytes.Contains(record, []byte(text)) {
					tables = append(tables, table.Name())
				}
			}
		}
		return nil
	}))
	return tables
}

func inFiles(w *servicetest.Workspace, text string) (files []string) {
	w.Must(filepath.WalkDir(w.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if all, _ := os.ReadFile(path); bytes.Contains(all, []byte(text)) { // a file may go meanwhile
			files = append(files, path)
		}
		return nil
	}))
	return files
}

func TestWhatIsErasedIsInNoRecordAndNoFile(t *testing.T) {
	const secret = "qzjxkvw7h3"
	w := servicetest.New(t)
	page := w.Page("/content/a/b", "Page")
	w.Edit(w.Admin, page, "text", secret)
	w.Must(upload(w, page+"/scan", "scan of "+secret))
	w.Must(upload(w, page+"/logo", "logo"))
	w.Must(upload(w, "/content/logo", "logo"))
	w.Start(w.Admin, "publish_example", page)
	w.Must(search.CatchUp(t.Context(), w.DB, 1))
	refused := func(why string) {
		t.Helper()
		_, err := api.EraseContent.Call(t.Context(), w.Admin, api.EraseRequest{Path: "/content/a"})
		if fault.CodeOf(err) != fault.Conflict || !strings.Contains(err.Error(), why) {
			t.Fatalf("erasing gives %v, want that it %s", err, why)
		}
	}
	refused("is not deleted")
	servicetest.Call(w, w.Admin, api.RemoveNode, api.RemoveRequest{Path: page + "/scan"})
	servicetest.Call(w, w.Admin, api.RemoveNode, api.RemoveRequest{Path: "/content/a"})
	refused("is still published")
	w.Start(w.Admin, "unpublish_example", page)
	if len(inRecords(w, secret)) == 0 || len(inFiles(w, secret)) < 2 {
		t.Fatal("the test cannot see the secret")
	}

	if done := servicetest.Call(w, w.Admin, api.EraseContent, api.EraseRequest{Path: "/content/a"}); done.Documents != 4 {
		t.Errorf("erased %+v, want 4 documents", done)
	}
	if left := slices.Concat(inRecords(w, secret), inFiles(w, secret)); len(left) > 0 || !holds(w, "logo") {
		t.Errorf("the secret is still in %v, or the shared logo is gone", left)
	}
	if rows := servicetest.Call(w, w.Admin, api.ListPublications, api.PublicationsRequest{Path: page}).Items; len(rows) != 6 {
		t.Errorf("the log has %d rows, want 6", len(rows))
	}
	if _, err := api.Rollback.Call(t.Context(), w.Admin, api.RollbackRequest{Path: page}); fault.CodeOf(err) != fault.NotFound {
		t.Errorf("a rollback gives %v", err)
	}
	checkIsClean(w)
}

func TestABinaryGoesOnceNothingCanNameIt(t *testing.T) {
	for name, open := range map[string]func(*testing.T) servicetest.Options{
		"badger":   func(*testing.T) servicetest.Options { return servicetest.Options{} },
		"postgres": onPostgres,
	} {
		t.Run(name, func(t *testing.T) {
			w := servicetest.NewWith(t, open(t))
			w.Must(upload(w, "/content/file", "first"))
			if err := upload(w, "/content/file", "refused"); err == nil {
				t.Fatal("the path was free twice")
			}
			servicetest.Call(w, w.Admin, api.RemoveNode, api.RemoveRequest{Path: "/content/file"})
			w.Must(w.Reclaim(t.Context()))
			if !holds(w, "refused") {
				t.Error("a binary went while a step could still have been about to commit it")
			}

			w.Clock.Advance(2 * day)
			reclaimMeanwhile := writerFunc(func(written []byte) (int, error) { return len(written), w.Reclaim(t.Context()) })
			w.Must(api.Backup.Download(t.Context(), w.Admin, api.BackupRequest{}, reclaimMeanwhile))
			if !holds(w, "refused") {
				t.Error("a binary went during a backup")
			}

			var listed []blob.Entry
			w.Must(w.Blobs.List(func(entry blob.Entry) error { listed = append(listed, entry); return nil }))
			w.Must(w.Reclaim(t.Context()))
			if holds(w, "refused") || !holds(w, "first") {
				t.Error("only the binary that no revision names should have gone")
			}

			w.Must(upload(w, "/content/again", "first"))
			for _, entry := range listed {
				w.Must(w.Blobs.Delete(entry))
			}
			checkIsClean(w)
		})
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(written []byte) (int, error) { return f(written) }

func TestRetentionThinsWhatWasNeverLiveOrReviewed(t *testing.T) {
	w := servicetest.NewWith(t, servicetest.Options{Configure: func(config *service.Config) { config.KeepHistory = 30 * day }})
	ann := w.User("ann")
	w.Grant("ann", access.Write, "/content")
	page := w.Page("/content/page", strings.Repeat("A long title makes differences worth storing. ", 20))
	edit := func(client api.Client, text string) {
		w.Clock.Advance(time.Minute)
		w.Edit(client, page, "text", text)
	}
	w.Must(upload(w, page+"/jcr:content/scan", "old scan"))
	servicetest.Call(w, w.Admin, api.RemoveNode, api.RemoveRequest{Path: page + "/jcr:content/scan"})
	edit(w.Admin, "published")
	w.Start(w.Admin, "publish_example", page)
	edit(ann, "ann's first")
	edit(ann, "ann's last")
	for i := range 300 {
		edit(w.Admin, fmt.Sprint("draft ", i))
	}
	w.Clock.Advance(40 * day)
	edit(w.Admin, "recent")
	edit(w.Admin, "present") // which the index has yet to read

	w.Must(w.Reclaim(t.Context()))
	var kept []string
	for _, version := range servicetest.Call(w, w.Admin, api.ListVersions, api.NodeRequest{Path: page}) {
		node := servicetest.Call(w, w.Admin, api.GetNode, api.NodeRequest{Path: page + "/jcr:content", Revision: version.Revision})
		kept = append(kept, node.Properties["text"].String())
	}
	if want := []string{"present", "recent", "draft 299", "ann's last", "published"}; !slices.Equal(kept, want) || holds(w, "old scan") {
		t.Errorf("kept %q, want %q without the old scan", kept, want)
	}
	if _, err := api.RestoreContent.Call(t.Context(), w.Admin, api.RestoreContentRequest{Path: page, At: "40d1h"}); fault.CodeOf(err) != fault.Conflict {
		t.Errorf("restoring to a time that was thinned out gives %v", err)
	}
	edit(ann, "later")
	checkIsClean(w)
}

func onPostgres(t *testing.T) servicetest.Options {
	var store *postgres.Store
	url := pgtest.Start(t).NewURL()
	return servicetest.Options{
		OpenDB: func(logger *slog.Logger) (_ *storage.DB, err error) {
			store, err = postgres.Open(url, logger)
			if err != nil {
				return nil, err
			}
			return storage.Join(store)
		},
		Configure: func(config *service.Config) {
			blobs, err := blob.OpenOn(store.Shelf(), t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			config.Blobs = blobs
		},
	}
}

func TestRetentionFreesAReplacedOriginalUnlessItWasLive(t *testing.T) {
	const asset = "/content/dam/plan.txt"
	w := servicetest.NewWith(t, servicetest.Options{Configure: func(config *service.Config) { config.KeepHistory = 30 * day }})
	servicetest.Call(w, w.Admin, api.SwitchLaunchers, api.SwitchLaunchersRequest{All: true}) // they would start the assets plugin
	replace := func(text string) {
		w.Clock.Advance(time.Minute)
		_, err := api.Import.Upload(t.Context(), w.Admin, api.ImportRequest{Name: "plan.txt", To: asset}, strings.NewReader(text))
		w.Must(err)
	}
	replace("published")
	w.Start(w.Admin, "publish_example", asset)
	replace("old draft")
	replace("recent draft")
	w.Clock.Advance(40 * day)
	replace("present")

	w.Must(w.Reclaim(t.Context()))
	for text, want := range map[string]bool{"published": true, "old draft": false, "recent draft": true, "present": true} {
		if holds(w, text) != want {
			t.Errorf("%q is kept: %t", text, !want)
		}
	}
	if versions := servicetest.Call(w, w.Admin, api.ListVersions, api.NodeRequest{Path: asset}); len(versions) != 3 {
		t.Errorf("the versions are %+v, want 3", versions)
	}
	checkIsClean(w)
}
