package service_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
)

// importSite imports Markdown files as the site /content/blog.
func (w newsroom) importSite(files map[string]string, prune bool) error {
	var zipped bytes.Buffer
	archive, folder := zip.NewWriter(&zipped), fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	w.Must(archive.AddFS(folder))
	w.Must(archive.Close())
	_, err := api.Import.Upload(w.T.Context(), w.Admin, api.ImportRequest{Name: "blog/", To: "/content/blog", Prune: prune}, &zipped)
	return err
}

// publicFiles lists the publish folder.
func (w newsroom) publicFiles() string {
	var names []string
	w.Must(filepath.WalkDir(w.PublishDir, func(name string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, strings.TrimPrefix(name, w.PublishDir+"/content/"))
		}
		return err
	}))
	return strings.Join(names, " ")
}

func TestNoPublicationTakesTheFileOfAnother(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	twin := w.Page("/content/site/News", "Twin")
	wantText(t, w.tryToPublish(twin), "the same file as "+page)
	wantEqual(t, w.publicFiles(), "site/news.json")
}

func TestAnAccessListBesideAPagesContentStaysIn(t *testing.T) {
	const policy = `{"jcr:primaryType": "rep:ACL", "allow": {"rep:principalName": "board-members"}}`
	w := newNewsroom(t)
	_, err := api.Import.Upload(t.Context(), w.Admin, api.ImportRequest{Name: "policy.json", To: page + "/rep:policy"}, strings.NewReader(policy))
	w.Must(err)
	w.Start(w.Admin, "request_for_activation", page)
	if shown := fmt.Sprint(w.show(w.first).Manifest); strings.Contains(shown, "board-members") {
		t.Errorf("the task says that it goes live: %s", shown)
	}
	w.Complete(w.first, "Approve")
	w.runToEnd("publish_example", page+"/rep:policy/allow")
	wantEqual(t, w.publicFiles(), "site/news.json")
}

func TestAMarkdownPageIsShownAndPublishedByteForByte(t *testing.T) {
	const post, text = "/content/blog/posts/first", "---\ntitle: First\ncq:lastModifiedBy: ann\n---\nHello\n"
	w := newNewsroom(t)
	w.Must(w.importSite(map[string]string{"posts/first.md": text, "posts/logo.txt": "Logo"}, false))
	w.Start(w.Admin, "request_for_activation", post)
	wantText(t, fmt.Sprint(w.show(w.first).Manifest[0].Changes), "cq:lastModifiedBy")
	w.Complete(w.first, "Approve")
	w.runToEnd("publish_example", "/content/blog/posts")
	wantEqual(t, w.publicFiles(), "blog/posts/first.md blog/posts/logo.txt")
	published, _ := os.ReadFile(filepath.Join(w.PublishDir, post+".md"))
	wantEqual(t, string(published), text)
}

func TestAWithdrawalRemovesAMarkdownFileThatTheStoreHasNotHeardOf(t *testing.T) {
	w := newNewsroom(t)
	w.Must(w.importSite(map[string]string{"kept.md": "Kept"}, false))
	w.Must(os.MkdirAll(filepath.Join(w.PublishDir, "content/blog"), 0o700))
	for _, path := range []string{"/content/blog/kept", "/content/blog/lost"} {
		w.Must(os.WriteFile(filepath.Join(w.PublishDir, path+".md"), nil, 0o600))
	}
	id := w.Start(w.Admin, w.Sync(`{id: m, steps: [{wait: 1h}, {process: deactivate}]}`), w.Page("/content/blog/lost", "Lost")).ID
	servicetest.Call(w.Workspace, w.Admin, api.RemoveNode, api.RemoveRequest{Path: "/content/blog/lost"})
	w.runToEnd("unpublish_example", "/content/blog/kept")
	w.Advance(time.Hour)
	wantAt(t, w.Show(id), api.Completed)
	wantEqual(t, w.publicFiles(), "")
}

func TestAFolderThatLosesItsIndexKeepsItsFiles(t *testing.T) {
	const folder = "/content/blog/trip"
	w := newNewsroom(t)
	files := map[string]string{"a.md": "A", "b.md": "B", "trip/index.md": "Trip", "trip/map.txt": "Map"}
	w.Must(w.importSite(files, false))
	w.runToEnd("publish_example", folder)
	w.runToEnd("unpublish_example", folder)
	wantEqual(t, w.publicFiles(), "")

	w.runToEnd("publish_example", folder)
	delete(files, "trip/index.md")
	w.Must(w.importSite(files, true))
	w.runToEnd("unpublish_example", folder)
	wantEqual(t, w.publicFiles(), "blog/trip/map.txt")
}

func TestAnImportPrunesMostOfASiteOnlyWhenConfirmed(t *testing.T) {
	w := newNewsroom(t)
	files := map[string]string{}
	for i := range 30 {
		files[fmt.Sprint(i, ".md")] = "Text"
	}
	w.Must(w.importSite(files, false))
	wantText(t, fmt.Sprint(w.importSite(map[string]string{"0.md": "Text"}, true)), "--yes")
}

func TestAnAssetIsPublishedWithoutItsCommentsOrWhatLiesBelowIt(t *testing.T) {
	w := newNewsroom(t)
	asset := w.addFile("/content/dam/report.txt", "Report")
	servicetest.Call(w.Workspace, w.Admin, api.AddNode, api.AddRequest{Path: asset + "/jcr:content/comments", Properties: data.Map{"text": data.Text("Internal")}})
	servicetest.Call(w.Workspace, w.Admin, api.AddNode, api.AddRequest{Path: asset + "/subassets"})
	if published := w.Start(w.Admin, "publish_example", asset); published.Trouble() != nil {
		t.Error(published.Trouble())
	}
	wantEqual(t, w.publicFiles(), "dam/report.txt dam/report.txt.json")
	if described, _ := os.ReadFile(filepath.Join(w.PublishDir, asset+".json")); strings.Contains(string(described), "Internal") {
		t.Errorf("it is published as %s", described)
	}
}

func TestAListOfTimesIsNoStamp(t *testing.T) {
	w := newNewsroom(t)
	times := data.Map{"jcr:lastModified": data.Value(`["2027-01-01T00:00:00Z", "Unseen"]`)}
	servicetest.Call(w.Workspace, w.author, api.SetProperties, api.SetRequest{Path: page + "/jcr:content", Properties: times})
	if w.runToEnd("publish_example", page); strings.Contains(w.publishedFile(), "Unseen") {
		t.Errorf("it published %s", w.publishedFile())
	}
}

func TestATargetThatNeverHadAPageHasTakenItsWithdrawal(t *testing.T) {
	w := withTargets(t, map[string]http.HandlerFunc{"edge": http.NotFound})
	if err := w.Start(w.Admin, "unpublish_example", page).Trouble(); err != nil {
		t.Error(err)
	}
	wantText(t, fmt.Sprint(w.Start(w.Admin, "publish_example", page).Trouble()), "edge")
}

func TestAPositionIsPrivateOnlyInAnAsset(t *testing.T) {
	w := newNewsroom(t)
	asset := w.addFile("/content/dam/shop.txt", "Shop")
	for _, path := range []string{page, asset} {
		w.Edit(w.Admin, path, "exif:GPSLatitude", "52.5")
		w.runToEnd("publish_example", path)
		described, _ := os.ReadFile(filepath.Join(w.PublishDir, path+".json"))
		if strings.Contains(string(described), "52.5") != (path == page) {
			t.Errorf("%s is published as %s", path, described)
		}
	}
}
