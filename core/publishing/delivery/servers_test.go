package delivery_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/storage"
)

func TestARefillBringsAStaleFolderToWhatIsLive(t *testing.T) {
	const server = "returning"
	var db *storage.DB
	var stale delivery.Folder
	w := servicetest.NewWith(t, servicetest.Options{Configure: func(config *service.Config) {
		if db = config.DB; stale != "" {
			config.Server.Name, config.PublishDir = server, string(stale)
		}
	}})
	for _, name := range []string{"post.md", "renamed.md"} {
		_, err := api.Import.Upload(t.Context(), w.Admin, api.ImportRequest{Name: name, To: "/content"}, strings.NewReader("Text"))
		w.Must(err)
	}
	for _, path := range []string{w.Page("/content/gone", "Gone"), w.Page("/content/stays", "Stays"), "/content/post", "/content/renamed"} {
		w.Start(w.Admin, "publish_example", path)
	}
	away := t.TempDir()
	w.Must(os.CopyFS(away, os.DirFS(w.PublishDir)))
	w.Must(os.WriteFile(filepath.Join(away, "robots.txt"), nil, 0o600))
	wantEntries(t, delivery.Folder(away), "content content/gone.json content/post.md content/renamed.md content/stays.json robots.txt")

	w.Start(w.Admin, "unpublish_example", "/content/gone")
	w.Start(w.Admin, "unpublish_example", "/content/post")
	w.Edit(w.Admin, "/content/renamed", "site:file", "renamed.markdown")
	w.Start(w.Admin, "publish_example", "/content/renamed")
	w.Start(w.Admin, "publish_example", w.Page("/content/new", "New"))

	stale = delivery.Folder(away)
	w.Restart()
	w.Must(db.Update(t.Context(), func(tx *storage.Tx) error {
		for refill, more := delivery.NewRefill(server, stale), true; more; {
			refill, more = refill.Step(tx, w.Clock.Now())
		}
		return nil
	}))
	w.Advance(time.Minute)
	wantEntries(t, stale, "content content/new.json content/renamed.markdown content/stays.json robots.txt")
}
